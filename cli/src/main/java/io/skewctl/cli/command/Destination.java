package io.skewctl.cli.command;

import io.skewctl.cli.output.OutputFile;
import io.skewctl.cli.terminal.Console;
import io.skewctl.cli.terminal.Screen;
import io.skewctl.cli.terminal.Terminal;
import io.skewctl.core.report.InputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command's result goes: stdout, or {@code --output-file}. */
final class Destination {
    @Option(
            names = "--output-file",
            paramLabel = "FILE",
            description = "Write the result here, whole or not at all, instead of to stdout.")
    private @Nullable Path outputFile;

    private final Console console;

    Destination(Console console) {
        this.console = console;
    }

    Screen screen() {
        Terminal terminal = console.terminal();
        return outputFile == null ? terminal.screen() : Screen.plain(terminal.isUnicode());
    }

    /** Refuses a bad destination, such as one of the inputs, before any work is done. */
    Consumer<String> open(List<Path> inputs) {
        return outputFile == null ? this::print : OutputFile.check(outputFile, inputs)::write;
    }

    private void print(String result) {
        try {
            console.print(result);
        } catch (IOException e) {
            // A reader that stops early, as `head` does, has all it wants.
            if (!"Broken pipe".equals(e.getMessage())) {
                throw new InputException("cannot write to stdout: " + e.getMessage(), e);
            }
        }
    }
}
