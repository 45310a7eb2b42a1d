package io.skewctl.core.plan;

import static io.skewctl.core.testing.Planning.blocked;
import static io.skewctl.core.testing.Planning.evictions;
import static io.skewctl.core.testing.Planning.load;
import static io.skewctl.core.testing.Planning.plan;
import static io.skewctl.core.testing.Planning.script;
import static io.skewctl.core.testing.Specs.spread;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.model.Node;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.NodeBuilder;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class BalanceTest {
    private static final String MOST_ALLOCATED =
            "profiles: [{pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]}]";

    /** Zone b is at 75% and zone a at 19%, and web's maxSkew pins it to the zone that it is in. */
    private static ClusterBuilder hotZone(int webPerSmallNode) {
        return new ClusterBuilder()
                .node("a1", n -> n.zone("a").cpu("32").memory("128Gi"))
                .node("b1", n -> n.zone("b").cpu("8").memory("32Gi"))
                .deployment(
                        "shop/web",
                        p -> p.requests("1", "1Gi")
                                .spec(spread("web", Node.ZONE, 1))
                                .on("a1", webPerSmallNode)
                                .on("b1", webPerSmallNode));
    }

    @Test
    void levelsPodsWithoutRequestsInWavesOfAQuarter() {
        Plan plan = plan(
                new ClusterBuilder()
                        .nodes("n1", "n2", "n3")
                        .deployment("shop/idle", p -> p.on("n1", 54).on("n2", 3).on("n3", 3)),
                "");

        assertThat(plan.after())
                .extracting(node -> node.requested().get("pods"))
                .containsExactly(22L, 19L, 19L);
        assertThat(evictions(plan).stream().collect(Collectors.groupingBy(Step::wave, Collectors.counting())))
                .isEqualTo(Map.of(1, 15L, 2, 15L, 3, 2L));
        assertThat(evictions(plan).get(0).undone()).contains("LimitRange");
        assertThat(plan.summary().assurance()).isEqualTo(Plan.Assurance.PROVED);
    }

    @Test
    void namesOwnerlessPodsAsTheObstacle() {
        Plan plan = plan(new ClusterBuilder().nodes("n1", "n2").barePods("shop/idle", p -> p.on("n1", 40)), "");

        assertThat(plan.steps()).isEmpty();
        assertThat(plan.blocked()).singleElement().satisfies(entry -> {
            assertThat(entry.code()).isEqualTo("NoController");
            assertThat(entry.podCount()).isEqualTo(40);
        });
    }

    @Test
    void movesNothingWhenMaxSkewKeepsThePodsInTheirZone() {
        Plan plan = plan(hotZone(6), "");

        assertThat(plan.steps()).isEmpty();
        assertThat(blocked(plan)).containsExactly("b1 PodTopologySpread");
    }

    @Test
    void movesSomethingElseWhenMaxSkewPinsTheFirstChoice() {
        Plan plan = plan(
                hotZone(4)
                        .deployment(
                                "shop/api",
                                p -> p.requests("1", "1Gi")
                                        .priority(100)
                                        .on("b1", 2)
                                        .on("a1", 1)),
                "");

        assertThat(evictions(plan)).extracting(Step.Evict::workload).containsExactly("Deployment shop/api");
    }

    @Test
    void leavesABinPackedClusterAlone() {
        ClusterBuilder packed = new ClusterBuilder()
                .nodes("n1", "n2")
                .deployment(
                        "shop/web", p -> p.requests("900m", "1Gi").on("n1", 4).on("n2"));

        assertThat(load(packed, "", MOST_ALLOCATED).plan(new PlanOptions()).steps())
                .isEmpty();
        assertThat(evictions(plan(packed, ""))).hasSize(1);
    }

    @Test
    void cordonsTheSourceOnlyIfThePodWouldComeBack() {
        ClusterBuilder cluster = new ClusterBuilder()
                .node("n1", n -> n.label("disk", "ssd"))
                .node("n2")
                .deployment(
                        "shop/web", p -> p.requests("100m", "100Mi").on("n1", 2).spec("""
                        affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
                          {weight: 100, preference: {matchExpressions: [{key: disk, operator: Exists}]}}]}}
                        """));

        assertThat(script(plan(cluster, ""))).containsExactly("1 cordon n1", "1 shop/web-1 n1>n2", "1 uncordon n1");
        assertThat(blocked(plan(cluster, "steer: none"))).containsExactly("n1 WouldReturn");
    }

    @Test
    void mendsASpreadThatARolloutLeftSkewed() {
        Plan plan = plan(
                new ClusterBuilder()
                        .nodes("n1", "n2", "n3")
                        .deployment(
                                "shop/web",
                                p -> p.spec(spread("web", Node.HOSTNAME, 1))
                                        .on("n1", 3)
                                        .on("n2", 2)),
                "steer: none");

        assertThat(script(plan)).containsExactly("1 shop/web-0 n1>n3");
        assertThat(evictions(plan).get(0).certainty()).isEqualTo(Step.Certainty.EXACT);
    }

    @Test
    void leavesThePlatformsLayoutOnTaintedControlPlaneNodes() {
        Consumer<NodeBuilder> master = n -> n.role("master").taint("node-role.kubernetes.io/master", "", "NoSchedule");
        ClusterBuilder cluster = new ClusterBuilder()
                .node("m1", master)
                .node("m2", master)
                .deployment(
                        "openshift-operators/op",
                        p -> p.spec("tolerations: [{operator: Exists}]").on("m1", 40));

        assertThat(plan(cluster, "").steps()).isEmpty();
    }

    @Test
    void aBrakeCutsThePlanShortAndSaysSo() {
        Plan plan = plan(
                new ClusterBuilder()
                        .nodes("n1", "n2")
                        .deployment("shop/idle", p -> p.on("n1", 50).on("n2")),
                "limits: {maxEvictions: 4}");

        assertThat(plan.summary().evictions()).isEqualTo(4);
        assertThat(plan.summary().cutShort()).isTrue();
        assertThat(blocked(plan)).containsExactly("n1 Limit");
    }

    @Test
    void aLimitRangeGivesTheReplacementRequestsThatDoNotFit() {
        Plan plan = plan(
                new ClusterBuilder()
                        .node("n1", n -> n.cpu("8"))
                        .node("n2")
                        .deployment("shop/web", p -> p.on("n1", 2))
                        .object(
                                "{apiVersion: v1, kind: LimitRange, metadata: {name: l, namespace: shop}, spec: {limits: [{type: Container, defaultRequest: {cpu: 5}}]}}"),
                "");

        assertThat(plan.steps()).isEmpty();
        assertThat(plan.blocked().get(0).reason()).contains("n2: needs 5000m cpu, 4000m free");
    }

    @Test
    void downtimeIsMarkedUnlessThePolicyForbidsIt() {
        ClusterBuilder cluster = new ClusterBuilder()
                .nodes("n1", "n2")
                .barePods("shop/fixed", p -> p.requests("2", "1Gi").on("n1"))
                .deployment("shop/solo", p -> p.requests("1500m", "1Gi").on("n1"));

        assertThat(evictions(plan(cluster, "")))
                .extracting(Step.Evict::downtime)
                .containsExactly(true);
        assertThat(blocked(plan(cluster, "protections: {singleReplicas: true}")))
                .containsExactly("n1 NoController", "n1 SingleReplica");
    }

    @Test
    void maxCordonedHoldsThroughoutABalancingPlan() {
        ClusterBuilder crowded = new ClusterBuilder()
                .nodes("n1", "n2", "n3", "n4", "n5", "n6")
                .deployment("shop/idle", p -> p.on("n1", 40).on("n2", 40));

        Plan plan = load(crowded).plan(new PlanOptions().maxCordoned(1));

        assertThat(plan.summary().maxCordoned()).isEqualTo(1);
        assertThat(plan.after()).allMatch(node -> node.requested().get("pods") <= 16);
    }

    @Test
    void exactSteeringClosesANodeThatWouldWinAndNotHelp() {
        // The image pulls the pod to n2, which it would make hot.
        ClusterBuilder pulled = new ClusterBuilder()
                .node("n1")
                .node("n2", n -> n.image("big:1", 9L << 30))
                .nodes("n3", "n4")
                .barePods("shop/fixed", p -> p.requests("2500m", "1Gi").on("n1", "n2"))
                .deployment(
                        "shop/web",
                        p -> p.container("image: big:1").requests("1", "1Gi").on("n1"));

        assertThat(blocked(plan(pulled, ""))).contains("n1 NoGain");
        assertThat(script(plan(pulled, "steer: exact")))
                .containsExactly("1 cordon n2", "1 shop/web-0 n1>n3", "1 uncordon n2");
    }
}
