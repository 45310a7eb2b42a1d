package io.skewctl.cli.html;

import io.skewctl.cli.text.UsageTable;

/** How full a node is, in the steps that the heat map colours. The upper two are those of the text format. */
public enum Band {
    LOW(0),
    MEDIUM(50),
    HIGH(UsageTable.CAUTION_PERCENT),
    FULL(UsageTable.BAD_PERCENT);

    private final int from;

    Band(int from) {
        this.from = from;
    }

    static Band of(long percent) {
        return percent >= FULL.from ? FULL : percent >= HIGH.from ? HIGH : percent >= MEDIUM.from ? MEDIUM : LOW;
    }

    public String range() {
        return switch (this) {
            case LOW -> "under " + MEDIUM.from + "%";
            case MEDIUM -> from + "–" + (HIGH.from - 1) + "%";
            case HIGH -> from + "–" + (FULL.from - 1) + "%";
            case FULL -> from + "% or more";
        };
    }
}
