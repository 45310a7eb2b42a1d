package io.skewctl.core.fuzz;

import io.skewctl.core.report.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** What the targets share. */
final class Fuzzing {
    private static final Path FILE = scratchFile();

    private Fuzzing() {}

    static void tolerateRefusal(Runnable reading) {
        try {
            reading.run();
        } catch (InputException refusal) {
            if (refusal.getMessage().isBlank()) {
                throw new AssertionError("a refusal must say why", refusal);
            }
        }
    }

    static void readAsFile(byte[] input, Consumer<Path> reader) throws IOException {
        Files.write(FILE, input);
        tolerateRefusal(() -> reader.accept(FILE));
    }

    private static Path scratchFile() {
        try {
            Path file = Files.createTempFile("skewctl-fuzz", "");
            file.toFile().deleteOnExit();
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
