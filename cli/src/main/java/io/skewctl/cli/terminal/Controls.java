package io.skewctl.cli.terminal;

import java.util.Locale;
import java.util.StringJoiner;

/** The one place that disarms untrusted text. Every result, warning and error passes through here. */
public final class Controls {
    private Controls() {}

    /**
     * Spells out whatever could move the cursor, recolour the screen or reorder text, line ends included. The spelling
     * is JSON's and YAML's, so a quoted string in either keeps its value.
     */
    public static String escape(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (isControl(c)) {
                safe.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    /** As {@link #escape}, but keeps line feeds. */
    public static String escapeLines(String text) {
        StringJoiner safe = new StringJoiner("\n");
        for (String line : text.split("\n", -1)) {
            safe.add(escape(line));
        }
        return safe.toString();
    }

    private static boolean isControl(char c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> true;
            default -> false;
        };
    }
}
