package io.skewctl.cli.terminal;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** A command's whole view of its process, so that a test can stand in for it. It writes UTF-8 whatever the locale. */
public record Console(InputStream in, OutputStream out, PrintStream err, Terminal terminal, Path workingDirectory) {

    public static Console system() {
        // Not System.out, which would hide a full disk.
        return new Console(
                System.in, new FileOutputStream(FileDescriptor.out), System.err, new SystemTerminal(), Path.of(""));
    }

    /** Writes a rendered result to stdout. */
    public void print(String result) throws IOException {
        out.write(result.getBytes(StandardCharsets.UTF_8));
        out.flush();
    }

    public void note(String message) {
        tell("note", message);
    }

    public void warn(String message) {
        tell("warning", message);
    }

    public void error(String message) {
        tell("error", message);
    }

    /** Messages are not wrapped, because many hold a command to paste. */
    private void tell(String level, String message) {
        String text = level + ": " + Controls.escapeLines(message.stripTrailing()) + "\n";
        err.writeBytes(text.getBytes(StandardCharsets.UTF_8));
        err.flush();
    }
}
