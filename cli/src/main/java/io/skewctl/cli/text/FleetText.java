package io.skewctl.cli.text;

import io.skewctl.cli.terminal.Line;
import io.skewctl.cli.terminal.Page;
import io.skewctl.cli.terminal.Style;
import io.skewctl.core.report.Fleet;
import io.skewctl.core.report.Prose;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A fleet: the verdict, a row for each cluster, and what they have in common. */
public final class FleetText {
    public static final String METHOD = BillText.LIST_PRICES + " They are for a month, and ~ marks an estimate."
            + " The saving is that of `skewctl plan --goal consolidate`. ? is what a snapshot cannot prove,"
            + " and + means at least.";
    private static final String UNKNOWN = "?";
    private static final int MAX_NAMES = 5;
    private static final int MAX_SHARED = 20;

    private FleetText() {}

    public static void write(Fleet fleet, Page page) {
        page.paragraph(0, verdict(fleet)).paragraph(0, Line.of(totals(fleet)));
        rows(fleet).write(Integer.MAX_VALUE, page, FleetText::style);
        page.gap();
        notes(fleet, page.limit(MAX_NAMES)).forEach(note -> page.item(note.label(), Line.of(note.text())));
        if (fleet.gone() != null) {
            page.heading("Since the baseline");
            changes(fleet, page.limit(MAX_NAMES))
                    .forEach(change -> page.paragraph(2, change.label().add(change.text())));
        }
        if (!fleet.sharedFindings().isEmpty()) {
            page.heading("In several clusters");
            Excerpt<Fleet.SharedFinding> shared = Excerpt.fitting(fleet.sharedFindings(), MAX_SHARED, page);
            shared.shown()
                    .forEach(finding -> page.item(
                            FindingsText.severityColumn(finding.severity()),
                            Line.of(finding.id() + ": " + Prose.list(finding.clusters(), page.limit(MAX_NAMES)))));
            shared.mentionRest("finding", 0, page);
        }
        page.gap().paragraph(0, Line.of(METHOD, Style.FAINT));
    }

    public static List<String> names(Fleet fleet, Predicate<Fleet.Cluster> wanted) {
        return fleet.clusters().stream().filter(wanted).map(Fleet.Cluster::name).toList();
    }

    public static boolean fails(Fleet.Cluster row) {
        return row.failing() != null && !row.failing().isEmpty();
    }

    public static boolean isPartial(Fleet.Cluster row) {
        return Objects.equals(row.partial(), true);
    }

    /** The clusters of the baseline that a gate had no snapshot of. */
    public static List<String> unjudged(Fleet fleet) {
        return fleet.failOn() == null ? List.of() : Objects.requireNonNullElse(fleet.gone(), List.of());
    }

    /** Without the advice on capturing, which would be the same for every file. */
    public static String error(Fleet.Cluster row) {
        return String.valueOf(row.error()).split(" Capture a snapshot|\n", 2)[0];
    }

    public static Line verdict(Fleet fleet) {
        int failing = names(fleet, FleetText::fails).size();
        int critical = names(
                        fleet, row -> row.findings() != null && row.findings().critical() > 0)
                .size();
        int warned = names(
                        fleet,
                        row -> row.findings() != null
                                && row.findings().critical() == 0
                                && row.findings().warning() > 0)
                .size();
        int stalled = names(fleet, row -> Objects.equals(row.upgradeCompletes(), false))
                .size();
        int unread = names(fleet, row -> row.error() != null).size();
        int partial = names(fleet, FleetText::isPartial).size();
        int missing = unjudged(fleet).size();
        List<String> parts = Stream.of(
                        failing + Prose.agree(failing, " fails", " fail") + " the gate",
                        critical + Prose.agree(critical, " has", " have") + " critical findings",
                        warned + Prose.agree(warned, " has", " have") + " warnings",
                        stalled + " would stall in an upgrade",
                        unread + " cannot be read",
                        missing + Prose.agree(missing, " has", " have") + " no snapshot",
                        partial + Prose.agree(partial, " is", " are") + " only partly captured")
                .filter(part -> !part.startsWith("0 "))
                .toList();
        String all = Prose.count(fleet.clusters().size() + (long) missing, "cluster");
        if (parts.isEmpty()) {
            return Line.of("No placement problems", Style.GOOD).add(" in " + all + ".", Style.STRONG);
        }
        Line label = failing + critical > 0
                ? Line.of("Act now:", Style.BAD)
                : Line.of(warned + stalled > 0 ? "Needs attention:" : "Inconclusive:", Style.CAUTION);
        return label.add(" of " + all + ", " + Prose.all(parts) + ".", Style.STRONG);
    }

    public static String totals(Fleet fleet) {
        long nodes = 0;
        double cost = 0;
        double saving = 0;
        for (Fleet.Cluster row : fleet.clusters()) {
            nodes += Objects.requireNonNullElse(row.nodes(), 0);
            cost += Objects.requireNonNullElse(row.hourlyCost(), 0.0);
            saving += Objects.requireNonNullElse(row.hourlySaving(), 0.0);
        }
        if (nodes == 0) {
            return "No nodes were read.";
        }
        boolean estimated = fleet.clusters().stream().anyMatch(row -> Objects.equals(row.costEstimated(), true));
        return "The snapshots hold " + Prose.count(nodes, "node") + ", at " + (estimated ? "an estimated " : "")
                + BillText.monthly(cost) + " a month."
                + (saving > 0 ? " Plans could save " + BillText.monthly(saving) + " of that." : "");
    }

    /** In the order of the fleet's clusters. */
    public static Rows rows(Fleet fleet) {
        return new Rows(
                "cluster",
                List.of(
                        "Cluster",
                        "Version",
                        "Nodes",
                        "Cost",
                        "Idle",
                        "Saving",
                        "Critical",
                        "Warning",
                        "Info",
                        "Upgrade"),
                fleet.clusters().stream().map(FleetText::row).toList());
    }

    /** Also marks the counts of findings that need someone. */
    public static Style style(String heading, String cell) {
        if (cell.matches("[1-9].*") && (heading.equals("Critical") || heading.equals("Warning"))) {
            return heading.equals("Critical") ? Style.BAD : Style.CAUTION;
        }
        return style(cell);
    }

    private static Style style(String cell) {
        return cell.equals("stalls") || cell.equals("unreadable") ? Style.BAD : Style.PLAIN;
    }

    private static List<String> row(Fleet.Cluster row) {
        Fleet.Counts counts = row.findings();
        Double cost = row.hourlyCost();
        if (counts == null || cost == null) {
            return Stream.concat(Stream.of(row.name(), "unreadable"), Collections.nCopies(8, UNKNOWN).stream())
                    .toList();
        }
        String about = Objects.equals(row.costEstimated(), true) ? "~" : "";
        String orMore = isPartial(row) ? "+" : "";
        return List.of(
                row.name() + (isPartial(row) ? " (partial)" : ""),
                row.version() == null ? UNKNOWN : row.version().replaceFirst("^v?([\\d.]+).*", "$1"),
                row.nodes() + orMoreNodes(row),
                about + BillText.monthly(cost) + orMoreNodes(row),
                row.hourlyIdleCost() == null ? UNKNOWN : BillText.share(row.hourlyIdleCost(), cost),
                row.hourlySaving() == null
                        ? UNKNOWN
                        : (row.hourlySaving() > 0 ? about : "") + BillText.monthly(row.hourlySaving()),
                counts.critical() + orMore,
                counts.warning() + orMore,
                counts.info() + orMore,
                upgrade(row.upgradeCompletes()));
    }

    /** Nodes that were not captured would add to the count and the cost. */
    private static String orMoreNodes(Fleet.Cluster row) {
        Fleet.Details details = row.details();
        return details != null
                        && "partial"
                                .equals(details.analysis().header().coverage().get("Node"))
                ? "+"
                : "";
    }

    private static String upgrade(@Nullable Boolean completes) {
        return completes == null ? UNKNOWN : completes ? "finishes" : "stalls";
    }

    /** Why clusters cannot be read, or fail the gate. */
    public static List<Consequence> notes(Fleet fleet, int maxNames) {
        List<Consequence> notes = new ArrayList<>();
        for (Fleet.Cluster row : fleet.clusters()) {
            if (row.error() != null) {
                notes.add(new Consequence(Line.of("Unreadable: ", Style.BAD), error(row)));
            } else if (row.failing() != null && fails(row)) {
                notes.add(new Consequence(
                        Line.of("Fails: ", Style.BAD),
                        row.name() + ", by " + Prose.list(row.failing(), maxNames) + "."));
            }
        }
        return notes;
    }

    /** Empty without a baseline. */
    public static List<Consequence> changes(Fleet fleet, int maxNames) {
        List<String> gone = fleet.gone();
        if (gone == null) {
            return List.of();
        }
        List<Consequence> all = new ArrayList<>(Consequence.naming("No snapshot now", Style.CAUTION, gone, maxNames));
        all.addAll(Consequence.naming(
                "Not in the baseline",
                Style.CAUTION,
                names(fleet, row -> row.changes() != null && row.changes().before() == null),
                maxNames));
        for (Fleet.Cluster row : fleet.clusters()) {
            List<String> parts = changes(row, maxNames);
            if (!parts.isEmpty()) {
                all.add(new Consequence(
                        Line.of("Changed: ", Style.STRONG), row.name() + ": " + String.join("; ", parts) + "."));
            }
        }
        return all.isEmpty() ? List.of(new Consequence(Line.of("Changed: ", Style.STRONG), "nothing.")) : all;
    }

    private static List<String> changes(Fleet.Cluster row, int maxNames) {
        Fleet.Changes changes = row.changes();
        Fleet.Before before = changes == null ? null : changes.before();
        if (changes == null || before == null) {
            return List.of();
        }
        return Stream.of(
                        change(
                                "version",
                                Objects.requireNonNullElse(before.version(), UNKNOWN),
                                Objects.requireNonNullElse(row.version(), UNKNOWN)),
                        change("nodes", String.valueOf(before.nodes()), row.nodes() + orMoreNodes(row)),
                        change(
                                "cost",
                                BillText.monthly(before.hourlyCost()),
                                BillText.monthly(Objects.requireNonNullElse(row.hourlyCost(), 0.0)) + orMoreNodes(row)),
                        change("upgrade", upgrade(before.upgradeCompletes()), upgrade(row.upgradeCompletes())),
                        listed("new", changes.added(), maxNames),
                        listed("worse", changes.worse(), maxNames),
                        listed("fixed", changes.fixed(), maxNames))
                .filter(part -> !part.isEmpty())
                .toList();
    }

    private static String change(String what, String before, String after) {
        return before.equals(after) ? "" : what + " " + after + " (was " + before + ")";
    }

    private static String listed(String what, List<String> ids, int maxNames) {
        return ids.isEmpty() ? "" : what + " " + Prose.list(ids, maxNames);
    }
}
