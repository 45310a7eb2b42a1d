package io.skewctl.cli.text;

import io.skewctl.cli.terminal.Line;
import io.skewctl.cli.terminal.Page;
import io.skewctl.cli.terminal.Style;
import io.skewctl.core.report.Check;

/** The gate's verdict, then whatever failed it. */
public final class CheckText {
    private CheckText() {}

    public static void write(Check check, Page page) {
        String bar = " (--fail-on " + Words.name(check.failOn()) + ").";
        Line verdict = check.passed()
                ? Line.of("PASSED:", Style.GOOD).add(" no finding fails the gate" + bar, Style.STRONG)
                : Line.of("FAILED:", Style.BAD).add(" " + FindingsText.tally(check.failures()) + bar, Style.STRONG);
        page.paragraph(0, verdict);
        Assumptions.write(check.header(), page);
        FindingsText.overview(check.failures(), page.gap());
        if (!check.tolerated().isEmpty()) {
            page.heading("Below the gate: " + FindingsText.tally(check.tolerated()));
            FindingsText.overview(check.tolerated(), page);
        }
        FindingsText.details(check.failures(), page);
    }
}
