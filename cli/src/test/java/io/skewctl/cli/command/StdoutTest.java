package io.skewctl.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.cli.FakeTerminal;
import io.skewctl.cli.Run;
import io.skewctl.cli.terminal.Console;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a result when the shell has redirected it, or nobody takes it. */
class StdoutTest {

    private static final String SNAPSHOT = """
            {"kind": "List", "items": [
              {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n1"},
               "status": {"allocatable": {"cpu": "4", "memory": "8Gi", "pods": "20"}}},
              {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web", "namespace": "shop"},
               "spec": {"nodeName": "n1", "containers": [{"name": "web"}]}}]}
            """;

    @TempDir
    Path directory;

    private String result;

    @BeforeEach
    void saveFiles() throws IOException {
        Path dump = Files.writeString(directory.resolve("dump.json"), SNAPSHOT);
        Files.writeString(directory.resolve("log"), "before\n");
        result = Run.of("redact", dump.toString()).out();
        assertThat(result).contains("n1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{ redact /dev/stdout; echo after; } >> log",
                "{ echo before; redact /dev/stdout; echo after; } > log",
                "{ redact /dev/fd/7; echo after >&7; } 7>> log"
            })
    void anOutputFileThatTheShellOpenedIsAddedTo(String script) throws Exception {
        assertThat(shell(script)).isZero();
        assertThat(directory.resolve("log")).hasContent("before\n" + result + "after\n");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFileThatIsOpenForReadingIsLeftAlone() throws Exception {
        assertThat(shell("redact /dev/fd/7 7< log 2> err")).isEqualTo(2);
        assertThat(directory.resolve("err")).content().contains("/dev/fd/7: it is not open for writing");
        assertThat(directory.resolve("log")).hasContent("before\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--help", "--version", "plan --help", "redact"})
    void aFullDiskIsNoBug(String line) throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();

        Run run = run(closed, line.split(" ", -1));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).endsWith("error: cannot write to stdout: Stream closed\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--help", "redact"})
    void aReaderThatHasLeftIsNoError(String command) throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
            assertThat(run(out, command)).isEqualTo(new Run(0, "", ""));
        }
    }

    private Run run(OutputStream out, String... args) {
        InputStream in = new ByteArrayInputStream(SNAPSHOT.getBytes(StandardCharsets.UTF_8));
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Cli.run(new Console(in, out, new PrintStream(err), FakeTerminal.PIPE, directory), args);
        return new Run(status, "", err.toString(StandardCharsets.UTF_8));
    }

    private int shell(String script) throws IOException, InterruptedException {
        String redact = "redact() { \"$JAVA\" io.skewctl.cli.Main redact dump.json --output-file \"$1\"; }\n";
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", redact + script).directory(directory.toFile());
        shell.environment()
                .put(
                        "JAVA",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString());
        shell.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        return shell.start().waitFor();
    }
}
