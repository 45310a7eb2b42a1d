package io.skewctl.cli.terminal;

/** Text being laid out for a screen, from top to bottom. */
public final class Page {
    /** Longer lines of prose are hard to read, however wide the window. */
    private static final int MAX_PROSE_WIDTH = 120;

    private static final int MIN_PROSE_WIDTH = 20;

    private final Screen screen;
    private final boolean showsAll;
    private final StringBuilder text = new StringBuilder();
    private boolean gapPending;

    /** {@code showsAll} turns off the shortening of long lists. */
    public Page(Screen screen, boolean showsAll) {
        this.screen = screen;
        this.showsAll = showsAll;
    }

    public Screen screen() {
        return screen;
    }

    public boolean showsAll() {
        return showsAll;
    }

    /** Adds a line as it is, without wrapping. */
    public Page line(Line line) {
        if (gapPending) {
            text.append('\n');
            gapPending = false;
        }
        text.append(line.render(screen.color())).append('\n');
        return this;
    }

    /** Asks for one blank line before whatever comes next. */
    public Page gap() {
        gapPending = !text.isEmpty();
        return this;
    }

    public Page heading(String title) {
        return gap().paragraph(0, Line.of(title, Style.STRONG));
    }

    public Page paragraph(int indent, Line body) {
        return item(Line.spaces(indent), body);
    }

    /** Wraps the body beside a label, so that every line of it starts in the same column. */
    public Page item(Line label, Line body) {
        return wrap(label, Line.spaces(label.width()), body);
    }

    /** Adds YAML or shell under its title as a comment. It is neither wrapped nor indented, so that it can be pasted. */
    public Page snippet(String title, String code) {
        Line comment = Line.of("# ", Style.FAINT);
        gap().wrap(comment, comment, Line.of(title, Style.FAINT));
        for (String line : code.stripTrailing().split("\n", -1)) {
            line(Line.of(line, Style.CODE));
        }
        return gap();
    }

    /** How many items of a list to show. */
    public int limit(int usual) {
        return showsAll ? Integer.MAX_VALUE : usual;
    }

    /** Says what was left out, such as {@code 12 more nodes}. */
    public Page omitted(int indent, String what) {
        return paragraph(indent, Line.of(screen.ellipsis() + " " + what + " (see --all)", Style.FAINT));
    }

    private Page wrap(Line firstPrefix, Line laterPrefix, Line body) {
        int room = Math.max(MIN_PROSE_WIDTH, Math.min(screen.width(), MAX_PROSE_WIDTH) - firstPrefix.width());
        Line prefix = firstPrefix;
        for (Line part : body.wrap(room)) {
            line(prefix.add(part));
            prefix = laterPrefix;
        }
        return this;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
