package io.skewctl.cli.text;

import io.skewctl.cli.terminal.Line;
import io.skewctl.cli.terminal.Page;
import io.skewctl.cli.terminal.Style;
import io.skewctl.core.report.Blocked;
import java.util.List;

/** What stood in a plan's way, grouped by the filter or protection at fault. */
public final class BlockedText {
    private static final int MAX_PER_CODE = 3;

    private BlockedText() {}

    static void write(List<Blocked> blocked, Page page) {
        if (!blocked.isEmpty()) {
            page.heading("Blocked");
        }
        for (List<Blocked> group : Groups.by(blocked, Blocked::code)) {
            Excerpt<Blocked> excerpt = Excerpt.fitting(group, MAX_PER_CODE, page);
            for (List<Blocked> alike : Groups.by(excerpt.shown(), Blocked::reason)) {
                alike.forEach(entry -> page.item(Line.of("  ! ", Style.CAUTION), subject(entry)));
                page.paragraph(
                        4,
                        Line.of(group.get(0).code() + ": ", Style.CAUTION)
                                .add(alike.get(0).reason()));
            }
            excerpt.mentionRest("obstacle", 2, page);
        }
    }

    public static Line subject(Blocked entry) {
        String pod = entry.pod();
        if (pod == null) {
            return Line.of(entry.node(), Style.STRONG);
        }
        String others = entry.podCount() > 1 ? " and " + (entry.podCount() - 1) + " like it" : "";
        return Line.of(pod, Style.STRONG).add(others + " on " + entry.node());
    }
}
