package io.skewctl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a copy of mvnw that is pinned to a stand-in Maven on a loopback server. */
class MvnwTest {
    @TempDir
    Path root;

    private final AtomicInteger downloads = new AtomicInteger();
    private HttpServer server;
    private String checksum;

    @BeforeEach
    void serveMaven() throws Exception {
        Script.write(root.resolve("apache-maven-9.9.9/bin/mvn"), "echo downloaded \"$@\"");
        Path archive = root.resolve("maven.tar.gz");
        Script.run(Map.of(), "", "tar", "-czf", archive.toString(), "-C", root.toString(), "apache-maven-9.9.9");
        byte[] bytes = Files.readAllBytes(archive);
        checksum = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(bytes));

        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/maven.tar.gz", exchange -> {
            downloads.incrementAndGet();
            exchange.sendResponseHeaders(200, bytes.length);
            exchange.getResponseBody().write(bytes);
            exchange.close();
        });
        server.start();
        Script.copy("mvnw", root);
        Script.copy(".mvn/Download.java", root);
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.8.1", "3.10.0", "4.0.0-rc-4"})
    void prefersAnInstalledMaven(String version) throws Exception {
        assertThat(mvnw(version, checksum).out()).isEqualTo("installed verify\n");
        assertThat(downloads).hasValue(0);
    }

    @Test
    void downloadsOnceWhenTheInstalledMavenIsTooOld() throws Exception {
        assertThat(mvnw("3.6.3", checksum).out()).isEqualTo("downloaded verify\n");
        assertThat(mvnw("3.6.3", checksum).out()).isEqualTo("downloaded verify\n");
        assertThat(downloads).hasValue(1);
    }

    @Test
    void keepsNothingOfADownloadWithTheWrongChecksum() throws Exception {
        Script run = mvnw("3.6.3", "0".repeat(128));

        assertThat(run.status()).isNotZero();
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("has SHA-512 " + checksum);
        assertThat(root.resolve("cache/skewctl")).isEmptyDirectory();
    }

    private Script mvnw(String installed, String pinned) throws Exception {
        Script.write(root.resolve("bin/mvn"), """
                case "$*" in *--version) echo "Apache Maven %s (abc)" ;; *) echo installed "$@" ;; esac
                """.formatted(installed));
        InetSocketAddress address = server.getAddress();
        URI url = new URI(
                "http", null, address.getAddress().getHostAddress(), address.getPort(), "/maven.tar.gz", null, null);
        Files.writeString(
                root.resolve(".mvn/maven.properties"), "version=9.9.9\nurl=" + url + "\nsha512=" + pinned + "\n");
        Map<String, String> environment = Map.of(
                "PATH", root.resolve("bin") + ":" + System.getenv("PATH"),
                "JAVA_HOME", System.getProperty("java.home"),
                "XDG_CACHE_HOME", root.resolve("cache").toString());
        return Script.run(environment, "", root.resolve("mvnw").toString(), "verify");
    }
}
