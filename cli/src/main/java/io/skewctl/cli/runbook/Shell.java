package io.skewctl.cli.runbook;

import io.skewctl.cli.terminal.Controls;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps text from a snapshot as text in a shell script. */
final class Shell {
    private static final int WIDTH = 116;
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9][\\w./:=,-]*");

    private Shell() {}

    /** One line, with each word quoted if it needs to be. */
    static String command(List<String> words) {
        return words.stream().map(Shell::word).collect(Collectors.joining(" "));
    }

    static String word(String text) {
        return PLAIN.matcher(text).matches()
                ? text
                : "'" + Controls.escape(text).replace("'", "'\\''") + "'";
    }

    /** The lines of a comment, wrapped at spaces. */
    static List<String> comment(String text) {
        List<String> lines = new ArrayList<>();
        StringBuilder line = new StringBuilder("#");
        for (String word : Controls.escape(text).split(" ", -1)) {
            if (line.length() > 1 && line.length() + word.length() >= WIDTH) {
                lines.add(line.toString());
                line = new StringBuilder("#  ");
            }
            line.append(' ').append(word);
        }
        lines.add(line.toString().stripTrailing());
        return lines;
    }
}
