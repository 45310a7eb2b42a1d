package io.skewctl.cli.command;

import io.skewctl.core.report.InputException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that is read only after the snapshot, which may be slow to load. */
final class LateInput {

    private LateInput() {}

    /** Refuses a wrong path now, in the words that reading it would. It opens nothing, since a pipe is read once. */
    static void check(Path file) {
        if (Files.notExists(file)) {
            throw new InputException(file + ": no such file or directory");
        }
        if (Files.isDirectory(file)) {
            throw new InputException(file + ": is a directory, not a file");
        }
    }
}
