package io.skewctl.cli.terminal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** A borderless table with capital headings, as kubectl prints. The first column gives way when it is too wide. */
public final class Table {
    public static final int GUTTER = 2;
    private static final int MIN_FIRST_COLUMN = 12;

    private final int[] widths;
    /** Each row draws itself once the widths are known. */
    private final List<Consumer<Page>> rows = new ArrayList<>();

    public Table(List<String> headings) {
        widths = new int[headings.size()];
        row(headings.stream().map(heading -> Line.of(heading, Style.FAINT)).toList());
    }

    public void row(List<Line> cells) {
        for (int column = 0; column < cells.size(); column++) {
            widths[column] = Math.max(widths[column], cells.get(column).width());
        }
        rows.add(page -> page.line(join(cells, page.screen())));
    }

    /** Puts something between rows that ignores the columns, such as the title of a group. */
    public void across(Consumer<Page> content) {
        rows.add(content);
    }

    /** The width that the table needs to show every cell whole. */
    public int width() {
        return Arrays.stream(widths)
                        .filter(width -> width > 0)
                        .map(width -> width + GUTTER)
                        .sum()
                - GUTTER;
    }

    public void addTo(Page page) {
        rows.forEach(row -> row.accept(page));
    }

    private Line join(List<Line> cells, Screen screen) {
        int excess = Math.max(0, width() - screen.width());
        int first = Math.max(widths[0] - excess, Math.min(widths[0], MIN_FIRST_COLUMN));
        Line line = cells.get(0).shortenTo(first, screen.ellipsis()).padTo(first);
        for (int column = 1; column < cells.size(); column++) {
            if (widths[column] > 0) {
                line = line.add(Line.spaces(GUTTER)).add(cells.get(column).padTo(widths[column]));
            }
        }
        return line;
    }
}
