package io.skewctl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of the launcher with stand-ins for Maven and Java. */
class LauncherTest {
    private static final String BUILD = "cat; echo compiling; echo build >> builds; touch cli/target/skewctl.jar";

    @TempDir
    Path directory;

    private Path root;
    private Path link;

    @BeforeEach
    void checkOut() throws IOException {
        root = directory.resolve("my checkout");
        Script.copy("skewctl", root);
        Script.copy("pom.xml", root);
        Script.copy("cli/pom.xml", root);
        Files.createDirectories(root.resolve("cli/src/main"));
        Script.write(root.resolve("mvnw"), BUILD);
        link = Files.createSymbolicLink(directory.resolve("link"), Path.of("my checkout/skewctl"));
        installJava("17.0.2", 0);
    }

    @Test
    void buildsOnStderrAndLeavesStdinAndArgumentsAlone() throws Exception {
        Script run = launch("piped");

        assertThat(run.status()).isZero();
        assertThat(run.out())
                .endsWith("[analyze][a *]piped")
                .contains("[-Xmx1g][-Xss2m]")
                .doesNotContain("compiling");
        assertThat(run.err()).contains("compiling");
    }

    @Test
    void buildsAgainOnlyWhenASourceIsNewer() throws Exception {
        launch("");
        assertThat(launch("").err()).isEmpty();

        Files.setLastModifiedTime(root.resolve("cli/target/skewctl.jar"), FileTime.fromMillis(0));
        assertThat(launch("").err()).contains("compiling");
    }

    @Test
    void twoAtOnceBuildOnce() throws Exception {
        Script.write(root.resolve("mvnw"), "sleep 1; " + BUILD);
        FutureTask<Script> other = new FutureTask<>(() -> launch(""));
        new Thread(other).start();

        assertThat(launch("").status()).isZero();
        assertThat(other.get().status()).isZero();
        assertThat(root.resolve("builds")).hasContent("build");
    }

    @Test
    void recoversFromABuildThatWasKilled() throws Exception {
        Script.write(root.resolve("mvnw"), "touch cli/target/skewctl.jar");
        launch("");
        String deadProcess =
                Script.run(Map.of(), "", "sh", "-c", "echo $$").out().strip();
        Files.createSymbolicLink(root.resolve("cli/target/launcher.lock"), Path.of(deadProcess));

        assertThat(launch("").err()).contains("Building");
    }

    @Test
    void aFailedBuildExitsThree() throws Exception {
        Script.write(root.resolve("mvnw"), "exit 1");

        assertFails("the build failed");
    }

    @Test
    void aMissingJavaExitsThree() throws Exception {
        Files.delete(directory.resolve("jdk/bin/java"));

        assertFails("Install a JDK");
    }

    @Test
    void anOldJavaExitsThreeEvenWhenTheJarIsBuilt() throws Exception {
        launch("");
        installJava("1.8.0_292", 1);

        assertFails("is Java 8");
    }

    @Test
    void aJvmThatRefusesItsOptionsExitsThree() throws Exception {
        installJava("21", 1);

        assertFails("SKEWCTL_JAVA_OPTS");
    }

    @Test
    void aReleaseRunsWithoutABuildAndKeepsItsJar() throws Exception {
        Path release = directory.resolve("release");
        Path jar =
                Files.createFile(Files.createDirectories(release.resolve("lib")).resolve("skewctl.jar"));
        link = Script.copy("skewctl", release.resolve("bin"));
        String deadProcess =
                Script.run(Map.of(), "", "sh", "-c", "echo $$").out().strip();
        Files.createSymbolicLink(release.resolve("lib/launcher.lock"), Path.of(deadProcess));

        Script run = launch("");

        assertThat(run.out()).contains("[-jar][" + jar.toRealPath() + "][analyze]");
        assertThat(run.err()).doesNotContain("Building");
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void doesNotWaitOnItsOwnStdoutWhenThatIsAFile() throws Exception {
        Path out = directory.resolve("out.txt");

        Script run = Script.run(
                Map.of("JAVA_HOME", directory.resolve("jdk").toString()),
                "",
                "sh",
                "-c",
                "\"$0\" analyze --output-file /dev/stdout > \"$1\"",
                link.toString(),
                out.toString());

        assertThat(run.status()).isZero();
        assertThat(out).content().contains("[--output-file][/dev/stdout]");
    }

    @Test
    void onlyASmallSnapshotRunsWithoutTheOptimisingCompiler() throws Exception {
        String small =
                Files.write(directory.resolve("small.json"), new byte[100]).toString();
        String large = Files.write(directory.resolve("large.json"), new byte[21_000_000])
                .toString();
        String flag = "TieredStopAtLevel";

        assertThat(launchWith("", "analyze", small).out()).contains(flag);
        assertThat(launchWith("", "analyze", small, large).out()).doesNotContain(flag);
        assertThat(launchWith("", "analyze", small, directory.toString()).out()).doesNotContain(flag);
        assertThat(launchWith("", "analyze", "--policy", small).out()).doesNotContain(flag);
        assertThat(launchWith("", "plan", small).out()).contains(flag);
    }

    private void assertFails(String cause) throws Exception {
        Script run = launch("");
        assertThat(run.status()).isEqualTo(3);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains(cause);
    }

    private void installJava(String version, int status) throws IOException {
        Script.write(directory.resolve("jdk/bin/java"), """
                [ "$1" != -version ] || echo 'openjdk version "%s" 2024-01-16' >&2
                printf '[%%s]' "$@"
                cat
                exit %d
                """.formatted(version, status));
    }

    private Script launch(String stdin) throws Exception {
        return launchWith(stdin, "analyze", "a *");
    }

    private Script launchWith(String stdin, String... args) throws Exception {
        Map<String, String> environment =
                Map.of("JAVA_HOME", directory.resolve("jdk").toString(), "SKEWCTL_JAVA_OPTS", "-Xmx1g -Xss2m");
        return Script.run(
                environment,
                stdin,
                Stream.concat(Stream.of(link.toString()), Stream.of(args)).toArray(String[]::new));
    }
}
