package io.skewctl.core.bench;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Blocked;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.SimulationReport;
import io.skewctl.core.testing.Planning;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The default plan beside the end of {@code simulate --scale-down}, on {@link MixedClusters}. */
final class MixedComparison {
    private static final int[] NODES = {
        20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 32, 34, 36, 38, 40, 42, 44, 46, 48, 50, 55, 60, 65, 70, 80, 100,
        150, 200, 300
    };

    private MixedComparison() {}

    record Result(int nodes, Plan plan, double scaledDown, int evictionsOfKarpenter) {
        double before() {
            return requireNonNull(plan.summary().hourlyCostBefore());
        }

        double planned() {
            return requireNonNull(plan.summary().hourlyCostAfter());
        }

        double bound() {
            return requireNonNull(plan.summary().hourlyCostLowerBound());
        }

        boolean isDearer() {
            return planned() > scaledDown + 1e-6;
        }
    }

    static void print(String catalog) {
        List<Result> results = new ArrayList<>();
        for (int seed = 0; seed < NODES.length; seed++) {
            results.add(compare(seed, catalog));
        }
        Bench.printHeadings(results.size() + " mixed clusters", "`plan`", "`--scale-down`");
        Bench.printRow(
                "Dearer than the other",
                String.valueOf(results.stream().filter(Result::isDearer).count()),
                String.valueOf(results.stream()
                        .filter(result -> result.scaledDown() > result.planned() + 1e-6)
                        .count()));
        Bench.printRow(
                "Median saving",
                percent(median(results, result -> 1 - result.planned() / result.before())),
                percent(median(results, result -> 1 - result.scaledDown() / result.before())));
        Bench.printRow(
                "Median gap to the lower bound",
                percent(median(results, result -> result.planned() / result.bound() - 1)),
                percent(median(results, result -> result.scaledDown() / result.bound() - 1)));
        Bench.printRow(
                "Evictions in all",
                String.valueOf(results.stream()
                        .mapToInt(result -> result.plan().summary().evictions())
                        .sum()),
                String.valueOf(
                        results.stream().mapToInt(Result::evictionsOfKarpenter).sum()));
        System.out.println();
        results.stream()
                .filter(Result::isDearer)
                .forEach(result -> System.out.printf(
                        Locale.ROOT,
                        "With %d nodes the plan ends at $%.3f against $%.3f, and names %s.%n%n",
                        result.nodes(),
                        result.planned(),
                        result.scaledDown(),
                        result.plan().blocked().stream()
                                .map(Blocked::code)
                                .distinct()
                                .toList()));
    }

    static Result compare(int seed, String catalog) {
        Skewctl cluster = Planning.load(MixedClusters.of(seed, NODES[seed]), "goals: [consolidate]", "", catalog);
        SimulationReport rest = Planning.simulate(cluster, "", "scale-down").report();
        return new Result(
                NODES[seed],
                cluster.plan(new PlanOptions()),
                rest.scaling().hourlyCostAfter(),
                rest.scaling().autoscalerEvictions());
    }

    private static double median(List<Result> results, ToDoubleFunction<Result> figure) {
        double[] sorted = results.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
