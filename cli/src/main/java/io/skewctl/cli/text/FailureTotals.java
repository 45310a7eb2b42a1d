package io.skewctl.cli.text;

import io.skewctl.cli.terminal.Line;
import io.skewctl.cli.terminal.Style;
import io.skewctl.core.report.Prose;
import io.skewctl.core.report.SimulationReport;
import io.skewctl.core.report.SimulationReport.BlockedPods;
import io.skewctl.core.report.SimulationReport.Cause;
import io.skewctl.core.report.SimulationReport.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** A failure of too many workloads to tell one by one: its totals, and its causes. */
final class FailureTotals {
    private static final int MOST_ONE_BY_ONE = 3;

    private FailureTotals() {}

    static boolean isLarge(SimulationReport report) {
        return workloads(report) > MOST_ONE_BY_ONE;
    }

    private static int workloads(SimulationReport report) {
        return sum(report.causes(), cause -> cause.workloads().size());
    }

    static String sentence(SimulationReport report) {
        int pending = sum(report.causes(), Cause::pending);
        int others = SimulationText.failed(report).size() - workloads(report);
        return Prose.count(workloads(report), "workload") + " lack "
                + Prose.count(sum(report.causes(), Cause::missing), "pod")
                + (pending == 0 ? "." : String.format(Locale.ROOT, ", with %,d Pending.", pending))
                + (others == 0 ? "" : " As ties fall, " + others + " more may fall short.");
    }

    /** Each cause has one workload as its example, with that one's fix. */
    static List<Consequence> byCause(SimulationReport report, int most) {
        List<Consequence> all = new ArrayList<>();
        for (Cause cause : report.causes().stream().limit(most).toList()) {
            Optional<Workload> example = report.workloads().stream()
                    .filter(row -> cause.code().equals(row.code()))
                    .max(Comparator.comparing((Workload row) -> row.fix() != null)
                            .thenComparingInt(Workload::pending));
            int workloads = cause.workloads().size();
            all.add(new Consequence(
                    Line.of(cause.code() + ": ", Style.BAD),
                    Prose.count(workloads, "workload") + Prose.agree(workloads, " lacks ", " lack ")
                            + Prose.count(cause.missing(), "pod") + "."
                            + example.map(row ->
                                            (workloads == 1 ? " " : " For example: ") + SimulationText.sentence(row))
                                    .orElse("")));
            example.map(Workload::fix).ifPresent(fix -> all.add(new Consequence(Line.of("Fix: ", Style.STRONG), fix)));
        }
        all.addAll(Consequence.naming(
                "Other causes",
                Style.BAD,
                report.causes().stream().skip(most).map(Cause::code).toList(),
                most));
        return all;
    }

    /** Such as {@code 5 are blocked by the zone spread of shop/Deployment/web.} */
    static String blocked(List<BlockedPods> blocked) {
        return blocked.stream()
                .collect(Collectors.groupingBy(BlockedPods::cause, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparingInt(alike -> -sum(alike, BlockedPods::pending)))
                .map(alike -> {
                    int pods = sum(alike, BlockedPods::pending);
                    return pods + Prose.agree(pods, " is", " are") + " blocked by the "
                            + alike.get(0).cause() + " of " + Prose.list(alike, BlockedPods::workload);
                })
                .collect(Collectors.joining("; ", "", "."));
    }

    private static <T> int sum(List<T> items, ToIntFunction<T> pods) {
        return items.stream().mapToInt(pods).sum();
    }
}
