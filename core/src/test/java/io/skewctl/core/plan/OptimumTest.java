package io.skewctl.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.model.Node;
import io.skewctl.core.report.Plan;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.Planning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Consolidation against the exact optimum, found by brute force on small random clusters. */
class OptimumTest {
    private static final int SEEDS = Integer.getInteger("seeds", 40);
    private static final List<Type> TYPES =
            List.of(new Type("s", 4, 8, 0.17), new Type("m", 8, 32, 0.38), new Type("r", 4, 32, 0.25));

    private static final int UNLIMITED = Integer.MAX_VALUE;

    private record Type(String name, int cpu, int memory, double price) {}

    private record Size(int cpu, int memory) {}

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theBoundIsTrueAndThePlanIsWithinANodeOfTheOptimum(boolean replaces) {
        String catalog = TYPES.stream()
                .map(type -> type.name() + "," + type.cpu() + "," + type.memory() + "," + type.price())
                .collect(Collectors.joining("\n", "instanceType,cpu,memoryGiB,pricePerHour\n", ""));
        int optimal = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed * 7919L);
            ClusterBuilder cluster = new ClusterBuilder();
            List<Size> pods = new ArrayList<>();
            int[] stock = new int[TYPES.size()];
            for (int i = 0; i < 6; i++) {
                // One of each first, so that every type has a live node to take its allocatable from.
                int kind = i < TYPES.size() ? i : random.nextInt(TYPES.size());
                stock[kind]++;
                addNode(cluster, "n" + i, TYPES.get(kind), random, pods);
            }
            Arrays.setAll(stock, kind -> replaces ? UNLIMITED : stock[kind]);
            double optimum = cheapest(pods, stock, (1 << pods.size()) - 1, new HashMap<>());

            Plan.Summary summary = Planning.load(
                            cluster,
                            "goals: [consolidate]\nsteer: exact\nconsolidate: {replace: " + replaces + "}",
                            "",
                            catalog)
                    .plan(new PlanOptions())
                    .summary();

            assertThat(summary.hourlyCostLowerBound()).as("seed %d", seed).isLessThanOrEqualTo(optimum + 1e-6);
            assertThat(summary.hourlyCostAfter())
                    .as("seed %d", seed)
                    .isBetween(optimum - 1e-6, optimum + TYPES.get(0).price() + 1e-6);
            optimal += summary.hourlyCostAfter() < optimum + 1e-6 ? 1 : 0;
        }
        assertThat(optimal).as("plans that are optimal").isGreaterThan(SEEDS * 3 / 4);
    }

    private static void addNode(ClusterBuilder cluster, String name, Type type, Random random, List<Size> pods) {
        cluster.node(
                name, n -> n.cpu("" + type.cpu()).memory(type.memory() + "Gi").label(Node.INSTANCE_TYPE, type.name()));
        for (int i = 0, count = 1 + random.nextInt(2); i < count; i++) {
            Size size = new Size(
                    1 + random.nextInt(type.cpu() / count * 3 / 4 + 1), 1 + random.nextInt(type.memory() / count));
            pods.add(size);
            cluster.deployment(
                    "shop/p" + pods.size(),
                    p -> p.requests("" + size.cpu(), size.memory() + "Gi").on(name));
        }
    }

    /** The first pod that is left goes on some node with some of the others. */
    private static double cheapest(List<Size> pods, int[] stock, int left, Map<String, Double> known) {
        String key = left + Arrays.toString(stock);
        if (left == 0 || known.containsKey(key)) {
            return known.getOrDefault(key, 0.0);
        }
        double best = Double.POSITIVE_INFINITY;
        for (int together = left; together > 0; together = (together - 1) & left) {
            for (int kind = 0; kind < stock.length && (together & Integer.lowestOneBit(left)) != 0; kind++) {
                if (stock[kind] > 0 && fits(pods, together, TYPES.get(kind))) {
                    int used = stock[kind] == UNLIMITED ? 0 : 1;
                    stock[kind] -= used;
                    best = Math.min(best, TYPES.get(kind).price() + cheapest(pods, stock, left & ~together, known));
                    stock[kind] += used;
                }
            }
        }
        known.put(key, best);
        return best;
    }

    private static boolean fits(List<Size> pods, int together, Type type) {
        int cpu = 0;
        int memory = 0;
        for (int i = 0; i < pods.size(); i++) {
            cpu += (together >> i & 1) * pods.get(i).cpu();
            memory += (together >> i & 1) * pods.get(i).memory();
        }
        return cpu <= type.cpu() && memory <= type.memory();
    }
}
