package io.skewctl.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.cli.command.Cli;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Slow work is work that waits for the ticker to act, so nothing here depends on how fast the machine is. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProgressTest {

    private static final String CLEAR = "\r\u001b[K";
    private static final String LINES_THEN_CLEAR =
            "(?s)(" + Pattern.quote(CLEAR) + "[\\w ]+\\.{3} \\d+ s)+" + Pattern.quote(CLEAR);

    private final CompletableFuture<Thread> asker = new CompletableFuture<>();
    private final CompletableFuture<Void> drawn = new CompletableFuture<>();

    /** Takes both stdout and stderr, as a terminal does. */
    private final ByteArrayOutputStream window = new ByteArrayOutputStream() {
        @Override
        public void flush() {
            drawn.complete(null);
        }
    };

    @Test
    void shortWorkShowsNothing() {
        Progress.start(console(true, InputStream.nullInputStream()), "Reading", Duration.ofDays(1))
                .close();

        assertThat(shown()).isEmpty();
        assertThat(asker).isNotDone();
    }

    @Test
    void longWorkShowsNothingWhenStderrIsNoTerminal() throws InterruptedException {
        Progress progress = Progress.start(console(false, InputStream.nullInputStream()), "Reading", Duration.ZERO);
        asker.join().join();
        progress.close();

        assertThat(shown()).isEmpty();
    }

    @Test
    void theLineIsClearedBeforeWarningsAndTheResult() throws IOException {
        assertThat(analyzeSlowly(Files.readAllBytes(Path.of("../samples/compact.json"))))
                .isZero();

        assertThat(shown())
                .startsWith(CLEAR + "Reading the snapshot... 1 s")
                .matches(LINES_THEN_CLEAR + "[^\r]*Assumes kube-scheduler[^\r]*");
    }

    @Test
    void theLineIsClearedBeforeAnError() {
        assertThat(analyzeSlowly("{\"items\": [".getBytes(StandardCharsets.UTF_8)))
                .isEqualTo(2);

        assertThat(shown()).matches(LINES_THEN_CLEAR + "error: stdin[^\r]*");
    }

    /** The snapshot arrives once the line has been drawn. */
    private int analyzeSlowly(byte[] snapshot) {
        InputStream slow = new FilterInputStream(new ByteArrayInputStream(snapshot)) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                drawn.join();
                return super.read(buffer, offset, length);
            }
        };
        return Cli.run(console(true, slow), "analyze", "-");
    }

    private Console console(boolean stderrIsTerminal, InputStream stdin) {
        Terminal terminal = new Terminal() {
            @Override
            public boolean isInteractive() {
                return false;
            }

            @Override
            public Screen screen() {
                return Screen.plain(false);
            }

            @Override
            public boolean isUnicode() {
                return false;
            }

            @Override
            public boolean showsProgress() {
                asker.complete(Thread.currentThread());
                return stderrIsTerminal;
            }
        };
        return new Console(stdin, window, new PrintStream(window), terminal, Path.of("."));
    }

    private String shown() {
        return window.toString(StandardCharsets.UTF_8);
    }
}
