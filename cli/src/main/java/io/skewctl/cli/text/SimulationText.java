package io.skewctl.cli.text;

import static java.util.Objects.requireNonNullElse;

import io.skewctl.cli.terminal.Line;
import io.skewctl.cli.terminal.Page;
import io.skewctl.cli.terminal.Style;
import io.skewctl.core.report.Change;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Prose;
import io.skewctl.core.report.SimulationReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A simulation as text: the verdict, the cure, and then the details. */
public final class SimulationText {
    private static final int MOST_FAILURES = 5;
    private static final int MOST_ROWS = 12;
    private static final int MOST_NAMES = 5;

    private SimulationText() {}

    public static void write(SimulationReport report, Page page) {
        page.paragraph(0, verdict(report));
        cures(report, page.limit(MOST_FAILURES)).forEach(each -> page.item(each.label(), Line.of(each.text())));
        consequences(report, page.limit(MOST_NAMES)).forEach(each -> page.item(each.label(), Line.of(each.text())));
        rows(report.workloads()).write(MOST_ROWS, page, cell -> switch (cell) {
            case "done" -> Style.GOOD;
            case "short", "stuck" -> Style.BAD;
            default -> Style.PLAIN;
        });
        if (!report.before().equals(report.after()) || page.showsAll()) {
            NodesText.beforeAndAfter(report.before(), report.after(), page.gap());
        }
        RightsizingText.write(report.rightsizing(), page);
        page.gap().paragraph(0, Line.of(method(report), Style.FAINT));
        Assumptions.write(report.header(), page);
    }

    /** The cure of the verdict's workload, and then the other failures with theirs. Neighbours with one cure share it. */
    public static List<Consequence> cures(SimulationReport report, int most) {
        if (FailureTotals.isLarge(report)) {
            return FailureTotals.byCause(report, most);
        }
        List<Consequence> all = new ArrayList<>();
        List<SimulationReport.Workload> failed =
                failed(report).stream().limit(most).toList();
        for (int i = 0; i < failed.size(); i++) {
            SimulationReport.Workload workload = failed.get(i);
            if (i > 0 || !report.settled()) {
                all.add(new Consequence(label(workload), sentence(workload)));
            }
            String fix = workload.fix();
            if (fix != null
                    && (i + 1 == failed.size() || !fix.equals(failed.get(i + 1).fix()))) {
                all.add(new Consequence(Line.of("Fix: ", Style.STRONG), fix));
            }
        }
        return all;
    }

    private static Line label(SimulationReport.Workload failed) {
        return Line.of(failed.outcome() == SimulationReport.Outcome.STUCK ? "Stuck: " : "Short: ", Style.BAD);
    }

    /** As they were typed. */
    public static String changes(SimulationReport report) {
        return report.changes().stream().map(Change::toString).collect(Collectors.joining(" "));
    }

    public static Rows rows(List<SimulationReport.Workload> workloads) {
        return new Rows(
                "workload",
                List.of("Workload", "Outcome", "Ready", "Pending", "Fewest Ready", "Cause"),
                workloads.stream()
                        .map(row -> List.of(
                                row.workload(),
                                Prose.name(row.outcome()),
                                row.ready() + "/" + row.wanted(),
                                Integer.toString(row.pending()),
                                Integer.toString(row.fewestReady()),
                                requireNonNullElse(row.code(), "")))
                        .toList());
    }

    static List<SimulationReport.Workload> failed(SimulationReport report) {
        return report.workloads().stream()
                .filter(workload -> workload.outcome() != SimulationReport.Outcome.DONE)
                .toList();
    }

    public static Line verdict(SimulationReport report) {
        return outcome(report).add(notSimulated(report.notSimulated().size()), Style.CAUTION);
    }

    /** A sentence to add to a verdict, or nothing. */
    static String notSimulated(long objects) {
        return objects == 0
                ? ""
                : " " + Prose.count(objects, "object") + Prose.agree(objects, " was", " were") + " not simulated.";
    }

    static List<String> counts(Map<String, Integer> byKind) {
        return byKind.entrySet().stream()
                .map(kind -> kind.getValue() + " " + kind.getKey())
                .toList();
    }

    private static Line outcome(SimulationReport report) {
        List<SimulationReport.Workload> failed = failed(report);
        if (!report.settled()) {
            return Line.of("Never at rest: ", Style.BAD)
                    .add(
                            report.scaling().nodesRelaunched() > 0
                                    ? "the autoscaler keeps deleting nodes and launching them again."
                                    : "controllers keep creating pods.",
                            Style.STRONG);
        }
        if (FailureTotals.isLarge(report)) {
            return label(failed.get(0)).add(FailureTotals.sentence(report), Style.STRONG);
        }
        if (!failed.isEmpty()) {
            return label(failed.get(0))
                    .add(sentence(failed.get(0)), Style.STRONG)
                    .add(
                            failed.size() == 1
                                    ? ""
                                    : " " + Prose.count(failed.size() - 1, "more workload")
                                            + (failed.size() == 2 ? " falls" : " fall") + " short.");
        }
        List<SimulationReport.Workload> all = report.workloads();
        String what = all.isEmpty()
                ? "no workload changes or loses a pod."
                : all.size() == 1
                        ? all.get(0).workload() + " ends with " + all.get(0).ready() + " of "
                                + Prose.count(all.get(0).wanted(), "pod") + " Ready."
                        : (all.size() == 2 ? "both" : "all " + all.size())
                                + " workloads end with the pods that they want.";
        return (report.preempted().isEmpty()
                        ? report.notSimulated().isEmpty()
                                ? Line.of("Done: ", Style.GOOD)
                                : Line.of("Done in part: ", Style.CAUTION)
                        : Line.of("Done, by preemption: ", Style.CAUTION))
                .add(what, Style.STRONG);
    }

    public static String sentence(SimulationReport.Workload workload) {
        String verb =
                workload.alternatives().stream().anyMatch(other -> other.outcome() == SimulationReport.Outcome.DONE)
                        ? " may, as ties fall,"
                        : "";
        String state = workload.outcome() == SimulationReport.Outcome.STUCK
                ? "The rollout of " + workload.workload() + verb + (verb.isEmpty() ? " stalls" : " stall") + " at "
                        + requireNonNullElse(workload.updated(), 0) + " of " + workload.wanted()
                : workload.workload() + verb + (verb.isEmpty() ? " ends" : " end") + " with " + workload.ready()
                        + " of " + Prose.count(workload.wanted(), "pod") + " Ready";
        return state + ": " + workload.reason() + ".";
    }

    public static List<Consequence> consequences(SimulationReport report, int maxNames) {
        List<Consequence> all = new ArrayList<>();
        all.addAll(ScalingText.consequences(report.scaling(), maxNames));
        SimulationReport.NodesNeeded needed = report.nodesNeeded();
        SimulationReport.PartialRoom partial = report.partialRoom();
        if (needed != null) {
            all.add(new Consequence(Line.of("Room: ", Style.STRONG), room(needed, "hold the Pending pods")));
        } else if (partial != null) {
            int pending = partial.placed()
                    + partial.blocked().stream()
                            .mapToInt(SimulationReport.BlockedPods::pending)
                            .sum();
            all.add(new Consequence(
                    Line.of("Room: ", Style.STRONG),
                    room(partial.nodes(), "place " + partial.placed() + " of the " + pending + " Pending pods")));
            all.add(new Consequence(
                    Line.of("Whatever the number: ", Style.STRONG), FailureTotals.blocked(partial.blocked())));
        } else if (report.header().autoscalers().isEmpty()
                && report.workloads().stream().anyMatch(workload -> workload.pending() > 0)) {
            all.add(new Consequence(
                    Line.of("Room: ", Style.STRONG),
                    "no worker pool was found in which up to 1,000 more nodes would hold all the Pending pods."));
        }
        all.addAll(Consequence.naming(
                "Downtime",
                Style.BAD,
                report.workloads().stream()
                        .filter(SimulationReport.Workload::downtime)
                        .map(SimulationReport.Workload::workload)
                        .toList(),
                maxNames));
        all.addAll(Consequence.naming("Preempted", Style.BAD, report.preempted(), maxNames));
        report.hazards().stream()
                .limit(maxNames)
                .forEach(hazard -> all.add(new Consequence(
                        Line.of("Risk: ", Style.CAUTION),
                        Prose.sentences(hazard.message(), hazard.cause(), hazard.fix()))));
        all.addAll(Consequence.naming(
                "More risks",
                Style.CAUTION,
                report.hazards().stream().skip(maxNames).map(Finding::id).toList(),
                maxNames));
        report.notSimulated().stream()
                .limit(maxNames)
                .forEach(each -> all.add(new Consequence(
                        Line.of("Not simulated: ", Style.CAUTION),
                        each.object() + ", because " + each.reason() + ".")));
        all.addAll(Consequence.naming(
                "Also not simulated",
                Style.CAUTION,
                report.notSimulated().stream()
                        .skip(maxNames)
                        .map(SimulationReport.NotSimulated::object)
                        .toList(),
                maxNames));
        all.addAll(Consequence.of(report.effects(), maxNames));
        all.addAll(Consequence.naming("Skipped", Style.FAINT, counts(report.skipped()), maxNames));
        return all;
    }

    private static String room(SimulationReport.NodesNeeded nodes, String effect) {
        return Prose.count(nodes.count(), "more node")
                + (nodes.instanceType() == null ? "" : " (" + nodes.instanceType() + ")")
                + " in the pool " + nodes.pool() + " would " + effect + ", for "
                + (nodes.priceEstimated() ? "about " : "")
                + String.format(Locale.ROOT, "$%,.0f", nodes.monthlyCost()) + " a month. Try --add-nodes "
                + String.join(" --add-nodes ", nodes.like()) + ".";
    }

    public static String method(SimulationReport report) {
        return (report.assurance() == Plan.Assurance.PROVED
                        ? "Proved for every way that ties and races can fall."
                        : report.replays() == 1
                                ? "Played once."
                                : "The worst of " + report.replays() + " runs with different ties and races.")
                + " New pods are taken to become Ready"
                + (report.header().autoscalers().isEmpty() ? ", and no node autoscaler acts." : ".");
    }
}
