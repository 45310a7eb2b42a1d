package io.skewctl.cli.terminal;

import java.util.Locale;

/** The one place that disarms untrusted text. Every result, warning and error passes through here. */
public final class Controls {
    private Controls() {}

    /**
     * Spells out whatever could move the cursor, recolour the screen or reorder text, line ends included. The spelling
     * is JSON's and YAML's, so a quoted string in either keeps its value.
     */
    public static String escape(String text) {
        return escape(text, false);
    }

    /** As {@link #escape(String)}, but keeps line feeds. */
    public static String escapeLines(String text) {
        return escape(text, true);
    }

    private static String escape(String text, boolean keepsLineFeeds) {
        StringBuilder safe = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if ((c < ' ' || c > '~') && !(keepsLineFeeds && c == '\n') && isControl(c)) {
                safe.append(text, copied, i).append(String.format(Locale.ROOT, "\\u%04x", (int) c));
                copied = i + 1;
            }
        }
        return copied == 0 ? text : safe.append(text, copied, text.length()).toString();
    }

    private static boolean isControl(char c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> true;
            default -> false;
        };
    }
}
