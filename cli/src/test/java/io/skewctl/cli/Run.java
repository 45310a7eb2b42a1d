package io.skewctl.cli;

import io.skewctl.cli.command.Cli;
import io.skewctl.cli.terminal.Console;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** A command line that was run in this process, with no terminal. */
public record Run(int status, String out, String err) {
    public static Run of(String... args) {
        return piped("", args);
    }

    public static Run piped(String stdin, String... args) {
        return in(Path.of("."), stdin, args);
    }

    public static Run in(Path directory, String stdin, String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();

        int status = Cli.run(
                new Console(
                        new ByteArrayInputStream(stdin.getBytes(StandardCharsets.UTF_8)),
                        out,
                        new PrintStream(err),
                        FakeTerminal.PIPE,
                        directory),
                args);
        return new Run(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }
}
