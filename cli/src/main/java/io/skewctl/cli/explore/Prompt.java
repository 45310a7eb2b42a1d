package io.skewctl.cli.explore;

import io.skewctl.cli.terminal.JLineLog;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jline.reader.Completer;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads command lines from a keyboard or a pipe, and hands each to a listener as words. */
public final class Prompt {
    /** Takes the words of a line, of which there is at least one. */
    public interface Listener {
        /** Returns whether to read on. */
        boolean accept(List<String> words);
    }

    private Prompt() {}

    /** Edits lines on the terminal, until the listener has had enough or Ctrl-D is pressed. */
    public static void converse(Completer completer, Listener listener) throws IOException {
        JLineLog.silence();
        try (Terminal terminal = TerminalBuilder.builder()
                .provider("jni")
                .graphemeCluster(false)
                .dumb(true)
                .build()) {
            LineReader reader = LineReaderBuilder.builder()
                    .appName("skewctl")
                    .terminal(terminal)
                    .completer(completer)
                    .parser(new DefaultParser())
                    .variable(LineReader.HISTORY_FILE, historyFile())
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .option(LineReader.Option.INSERT_TAB, false)
                    .build();
            String line = read(reader);
            while (line != null && hand(line, listener)) {
                line = read(reader);
            }
        }
    }

    /** Reads lines without a prompt or a history, until the listener has had enough or they end. */
    public static void follow(InputStream script, Listener listener) throws IOException {
        BufferedReader reader = new BufferedReader(new UnicodeReader(script));
        String line = reader.readLine();
        while (line != null && hand(line, listener)) {
            line = reader.readLine();
        }
    }

    private static boolean hand(String line, Listener listener) {
        String command = line.strip();
        if (command.isEmpty() || command.startsWith("#")) {
            return true;
        }
        List<String> words = new DefaultParser()
                .parse(command, 0, Parser.ParseContext.ACCEPT_LINE)
                .words();
        return words.isEmpty() || listener.accept(words);
    }

    private static @Nullable String read(LineReader reader) {
        try {
            return reader.readLine("skewctl> ");
        } catch (UserInterruptException abandoned) {
            return "";
        } catch (EndOfFileException end) {
            return null;
        }
    }

    private static Path historyFile() {
        String state = Objects.requireNonNullElse(System.getenv("XDG_STATE_HOME"), "");
        Path directory = state.isEmpty() ? Path.of(System.getProperty("user.home"), ".local", "state") : Path.of(state);
        return directory.resolve("skewctl/history");
    }
}
