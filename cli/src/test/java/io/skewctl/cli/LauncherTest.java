package io.skewctl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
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
    private static final String BUILD =
            "cat; echo compiling; echo build >> builds; touch cli/target/skewctl.jar cli/target/classes.txt";

    @TempDir
    Path directory;

    private Path root;
    private Path link;

    @BeforeEach
    void checkOut() throws IOException {
        root = directory.resolve("my checkout");
        Script.copy("skewctl", root);
        Script.copy("cli/src/release/bin/skewctl", root);
        Script.copy("pom.xml", root);
        Script.copy("cli/pom.xml", root);
        Files.createDirectories(root.resolve("cli/src/main"));
        Script.write(root.resolve("mvnw"), BUILD);
        link = Files.createSymbolicLink(directory.resolve("link"), Path.of("my checkout/skewctl"));
        installJava(0);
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

        Files.setLastModifiedTime(root.resolve("cli/target/classes.txt"), FileTime.fromMillis(0));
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

        launch("");
        String deadProcess =
                Script.run(Map.of(), "", "sh", "-c", "echo $$").out().strip();
        Files.createSymbolicLink(root.resolve("cli/target/build.lock"), Path.of(deadProcess));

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

        assertFails("Install Java 17 or later");
    }

    @Test
    void anOldJavaExitsThreeEvenWhenTheJarIsBuilt() throws Exception {
        launch("");
        installJava(1);

        assertFails("needs Java 17 or later");
    }

    @Test
    void aJvmThatRefusesItsOptionsExitsThree() throws Exception {
        installJava(1);

        assertFails("SKEWCTL_JAVA_OPTS");
    }

    @Test
    void aReleaseRunsWithoutABuild() throws Exception {
        Path jar = installRelease().resolve("skewctl.jar");

        Script run = launch("");

        assertThat(run.out()).contains("[-jar][" + jar.toRealPath() + "][analyze]");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void aReleaseWithARuntimeUsesItWhateverJavaHomeSays() throws Exception {
        Script.write(installRelease().resolve("runtime/bin/java"), "echo own runtime");

        assertThat(launch("").out()).isEqualTo("own runtime\n");
    }

    @Test
    void aGateStartsJavaOnceAndItsNoIsOne() throws Exception {
        Path starts = directory.resolve("starts");
        Script.write(directory.resolve("jdk/bin/java"), "echo start >> '" + starts + "'; exit 10");
        launchWith("", "--version");
        Files.delete(starts);

        assertThat(launchWith("", "check", "dump.json").status()).isOne();
        assertThat(starts).hasContent("start");
    }

    /** Returns its {@code lib}. */
    private Path installRelease() throws IOException {
        Path release = directory.resolve("my release");
        Path lib = Files.createDirectories(release.resolve("lib"));
        Files.createFile(lib.resolve("skewctl.jar"));
        link = Files.copy(
                Path.of("src/release/bin/skewctl"),
                Files.createDirectories(release.resolve("bin")).resolve("skewctl"),
                StandardCopyOption.COPY_ATTRIBUTES);
        return lib;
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

    private void assertFails(String cause) throws Exception {
        Script run = launch("");
        assertThat(run.status()).isEqualTo(3);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains(cause);
    }

    private void installJava(int status) throws IOException {
        Script.write(directory.resolve("jdk/bin/java"), """
                [ %1$d -eq 0 ] || exit %1$d
                printf '[%%s]' "$@"
                cat
                """.formatted(status));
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
