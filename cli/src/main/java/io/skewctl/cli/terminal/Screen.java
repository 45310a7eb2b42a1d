package io.skewctl.cli.terminal;

/**
 * What the destination of some text can show.
 *
 * @param unicode whether to draw with characters outside ASCII
 */
public record Screen(int width, boolean color, boolean unicode) {
    /** Fixed, so that a pipe or a file gets the same bytes whatever window the command ran in. */
    private static final int PLAIN_WIDTH = 100;

    /** For a pipe or a file. */
    public static Screen plain(boolean unicode) {
        return new Screen(PLAIN_WIDTH, false, unicode);
    }

    public String arrow() {
        return unicode ? "→" : "->";
    }

    public String ellipsis() {
        return unicode ? "…" : "...";
    }

    /** A bar of {@code length} cells that is empty only at 0 percent, and full only at 100. */
    public Line bar(double percent, int length, Style style) {
        int filled = (int) Math.round(percent * length / 100);
        filled = Math.min(Math.max(filled, percent > 0 ? 1 : 0), percent < 100 ? length - 1 : length);
        return Line.of((unicode ? "█" : "#").repeat(filled), style)
                .add((unicode ? "░" : ".").repeat(length - filled), Style.FAINT);
    }
}
