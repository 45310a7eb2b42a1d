package io.skewctl.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.skewctl.core.report.Costs;
import io.skewctl.core.report.Plan;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.Planning;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LargePodsTest {
    /** Each three sizes fill a node of 100 exactly, and the pods lie two to a node. */
    private static ClusterBuilder triplets(int count, long seed) {
        Random random = new Random(seed);
        List<Integer> sizes = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int one = 26 + random.nextInt(12);
            int two = 26 + random.nextInt(12);
            sizes.addAll(List.of(one, two, 100 - one - two));
        }
        Collections.shuffle(sizes, random);
        ClusterBuilder cluster = new ClusterBuilder();
        for (int i = 0; i < sizes.size(); i++) {
            String node = "n" + i / 2;
            String cpu = sizes.get(i).toString();
            if (i % 2 == 0) {
                cluster.node(node, n -> n.cpu("100"));
            }
            cluster.deployment("shop/app" + i, p -> p.request("cpu", cpu).on(node));
        }
        return cluster;
    }

    @ParameterizedTest
    @CsvSource({"exact, 8", "sources, 9"})
    void aPerfectPackingIsFoundOrNearly(String steer, int most) {
        assertThat(Planning.plan(triplets(8, 1), "goals: [consolidate]\nsteer: " + steer)
                        .summary()
                        .nodesAfter())
                .isBetween(8, most);
    }

    @ParameterizedTest
    @CsvSource({"2100m, 6", "1400m, 3"})
    void theBoundCountsWholePods(String cpu, int nodes) {
        ClusterBuilder cluster = new ClusterBuilder();
        IntStream.range(0, 6)
                .forEach(i -> cluster.node("n" + i)
                        .deployment("shop/app" + i, p -> p.request("cpu", cpu).on("n" + i)));
        Plan plan = Planning.plan(cluster, "goals: [consolidate]");

        assertThat(plan.summary().nodesAfter()).isEqualTo(nodes);
        assertThat(plan.costs().gapPercent()).isZero();
    }

    /** Only two nodes have room for a large pod, so both large ones must go before any other. */
    @Test
    void podsOfAlmostOneSizeShareWavesWhereLargerOnesMustGoFirst() {
        ClusterBuilder cluster =
                new ClusterBuilder().node("s1", n -> n.cpu("16")).node("s2", n -> n.cpu("16"));
        for (int i = 0; i < 6; i++) {
            String node = "t" + i;
            String taken = i < 2 ? "12100m" : "13800m";
            cluster.node(node, n -> n.cpu("16"))
                    .barePods("other/" + node, p -> p.request("cpu", taken).on(node));
        }
        for (String cpu : List.of("3800m", "2110m", "2100m")) {
            cluster.deployment("shop/app" + cpu, p -> p.request("cpu", cpu).on("s1", "s2"))
                    .budget("shop/app" + cpu, "maxUnavailable: 1");
        }
        Plan plan = Planning.plan(cluster, "goals: [consolidate]");

        assertThat(Planning.nodes(plan, "remove")).containsExactlyInAnyOrder("s1", "s2");
        assertThat(Planning.evictions(plan))
                .extracting(step -> step.wave() + " " + step.pod().substring(8, 13))
                .containsExactly("1 3800m", "2 3800m", "2 2110m", "2 2100m", "3 2110m", "3 2100m");
    }

    /** The emptiest node has the most pods, and the node with the fewest is in another group. */
    private static ClusterBuilder uneven() {
        return new ClusterBuilder()
                .nodes("home", "many", "two")
                .barePods("shop/anchor", p -> p.on("home"))
                .deployment("shop/many", p -> p.request("cpu", "1m").on("many", 7))
                .deployment("shop/first", p -> p.request("cpu", "1").on("two"))
                .deployment("shop/second", p -> p.request("cpu", "1").on("two"))
                .node("x1", n -> n.taint("x", "", "NoSchedule").label("x", "y"))
                .node("x2", n -> n.taint("x", "", "NoSchedule").label("x", "y"))
                .barePods("shop/fixed", p -> p.on("x1"))
                .deployment(
                        "shop/one",
                        p -> p.on("x2").spec("{nodeSelector: {x: 'y'}, tolerations: [{key: x, operator: Exists}]}"));
    }

    @Test
    void aLimitTakesTheBestPortionOfEveryGroup() {
        Plan plan = Planning.plan(uneven(), "{goals: [consolidate], limits: {maxEvictions: 7}}");

        assertThat(Planning.nodes(plan, "remove")).containsExactlyInAnyOrder("two", "x2");
        assertThat(plan.summary().cutShort()).isTrue();
    }

    @Test
    void theBestTenthAndHalfAreReported() {
        Plan plan = Planning.plan(uneven(), "{goals: [consolidate], limits: {maxEvictions: 10}}");

        assertThat(plan.costs().portions())
                .extracting(Costs.Portion::percent, Costs.Portion::evictions, Costs.Portion::nodesRemoved)
                .containsExactly(tuple(10, 1, 1), tuple(50, 3, 2));
        assertThat(plan.summary().cutShort()).isFalse();
    }
}
