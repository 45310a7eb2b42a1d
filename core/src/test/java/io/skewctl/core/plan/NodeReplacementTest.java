package io.skewctl.core.plan;

import static io.skewctl.core.testing.Planning.blocked;
import static io.skewctl.core.testing.Planning.load;
import static io.skewctl.core.testing.Planning.nodes;
import static io.skewctl.core.testing.Planning.plan;
import static io.skewctl.core.testing.Planning.script;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.model.Node;
import io.skewctl.core.report.Costs;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.NodeBuilder;
import io.skewctl.core.testing.Planning;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeReplacementTest {
    private static final String CATALOG = """
            instanceType,cpu,memoryGiB,pricePerHour,maxPods,arch
            m7g.2xlarge,8,32,0.3264,58,arm64
            r7g.2xlarge,8,64,0.4284,58,arm64
            r5.2xlarge,8,64,0.30,58,amd64
            """;
    /** Most of these clusters are two nodes that can become one. */
    private static final String CONSOLIDATE = "goals: [consolidate]\nprotections: {redundancy: false}\n";

    private static void karpenter(NodeBuilder node, String capacityType) {
        node.cpu("7910m")
                .memory("29317Mi")
                .pods(58)
                .zone("a")
                .taint("dedicated", "x", "NoSchedule")
                .label(Node.KARPENTER_POOL, "x")
                .label(Node.INSTANCE_TYPE, "m7g.2xlarge")
                .label(Node.ARCH, "arm64")
                .label("karpenter.sh/capacity-type", capacityType);
    }

    /** Two nodes with one large pod each. {@code pool} adds keys to the NodePool's spec, and {@code requirements} to its template. */
    private static ClusterBuilder twoHalfUsedNodes(String pool, String requirements) {
        return new ClusterBuilder()
                .node("x1", n -> karpenter(n, "on-demand"))
                .node("x2", n -> karpenter(n, "on-demand"))
                .deployment(
                        "shop/big",
                        p -> p.requests("3", "25G")
                                .spec("tolerations: [{key: dedicated, operator: Exists}]")
                                .on("x1", "x2"))
                .daemonSet(
                        "kube-system/agent",
                        p -> p.requests("100m", "100Mi")
                                .spec("tolerations: [{operator: Exists}]")
                                .on("x1", "x2"))
                .daemonSet("kube-system/elsewhere", p -> p.requests("7", "1Gi"))
                .object("{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: x}, spec: {" + pool
                        + " template: {spec: {"
                        + "taints: [{key: dedicated, value: x, effect: NoSchedule}], requirements: [" + requirements
                        + "]}}}}");
    }

    private static Plan consolidate(ClusterBuilder cluster, String policy) {
        return load(cluster, CONSOLIDATE + policy, "", CATALOG).plan(new PlanOptions());
    }

    @Test
    void planningAgainAddsTheApprovedNodeAndNoOther(@TempDir Path saved) throws IOException {
        ClusterBuilder cluster = twoHalfUsedNodes("", "");
        Plan approved = consolidate(cluster, "");
        Path file = Planning.save(approved, saved);
        String cheaper = CATALOG + "r6g.2xlarge,8,64,0.1,58,arm64\n";

        assertThat(types(load(cluster, "", "", CATALOG).replan(file, 0, false))).containsExactly("r7g.2xlarge");
        assertThat(types(load(cluster, "", "", cheaper).replan(file, 0, false))).isEmpty();
    }

    @Test
    void planningAgainHasTheSizesAndPricesOfThePlansCatalog(@TempDir Path saved) throws IOException {
        ClusterBuilder cluster = twoHalfUsedNodes("", "");
        Plan approved = load(cluster, CONSOLIDATE, "", CATALOG + "own.large,8,64,0.2,40,arm64\n")
                .plan(new PlanOptions());

        Plan again = load(cluster, "", "", "").replan(Planning.save(approved, saved), 0, false);

        assertThat(types(again)).containsExactly("own.large");
        assertThat(again.steps()).isEqualTo(approved.steps());
        assertThat(again.summary().hourlyCostAfter()).isEqualTo(0.2);
        assertThat(again.madeWith().catalog()).isEqualTo(approved.madeWith().catalog());
        assertThat(again.madeWith().catalog().toString()).doesNotContain("r5.2xlarge");
    }

    private static List<String> types(Plan plan) {
        return plan.steps().stream()
                .filter(Step.Provision.class::isInstance)
                .map(step -> ((Step.Provision) step).instanceType())
                .toList();
    }

    private static Costs.Pool pool(Plan plan, String name) {
        return plan.costs().pools().stream()
                .filter(pool -> pool.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void twoNodesBecomeOneOfTheSameArchitectureWithinThePoolsBudget() {
        Plan plan = consolidate(twoHalfUsedNodes("", ""), "");

        assertThat(script(plan))
                .containsExactly(
                        "1 provision new-1",
                        "2 cordon x1",
                        "2 cordon x2",
                        "2 shop/big-0 x1>new-1",
                        "3 remove x1",
                        "4 shop/big-1 x2>new-1",
                        "5 remove x2");
        Step.Provision added = (Step.Provision) plan.steps().get(0);
        assertThat(added.instanceType()).isEqualTo("r7g.2xlarge");
        assertThat(added.daemons()).containsExactly("kube-system/agent-0");
        assertThat(added.allocatableEstimated()).isTrue();
        assertThat(added.manifest().status().allocatable())
                .containsEntry("cpu", "7910m")
                .containsEntry("memory", Long.toString(59568L << 20));
        assertThat(plan.costs().hourlySaving()).isEqualTo(0.2244);
        assertThat(plan.costs().monthlySaving()).isEqualTo(163.81);
        assertThat(plan.costs().estimated()).isFalse();
        assertThat(plan.summary().hourlyCostLowerBound()).isBetween(0.3, 0.4284);
    }

    @Test
    void changesArchitectureOnlyIfThePolicySaysSo() {
        assertThat(types(consolidate(twoHalfUsedNodes("", ""), "consolidate: {changeArchitecture: true}")))
                .containsExactly("r5.2xlarge");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            NodeResourcesFit | "" | {key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m]}
            NodeResourcesFit | "" | {key: karpenter.k8s.aws/instance-hypervisor, operator: NotIn, values: [nitro]}
            NodeResourcesFit | "" | {key: karpenter.k8s.aws/instance-network-bandwidth, operator: NotIn, values: ['750']}
            NodeResourcesFit | limits: {cpu: 20},                                                     | ""
            NodePool         | disruption: {budgets: [{nodes: '0'}]},                                 | ""
            NodePool         | disruption: {budgets: [{nodes: '9', schedule: often, duration: 1h}]},  | ""
            NodePool         | disruption: {consolidationPolicy: WhenEmpty},                          | ""
            NodePool         | disruption: {consolidateAfter: Never},                                 | ""
            """)
    void obeysTheNodePool(String code, String pool, String requirements) {
        Plan plan = consolidate(twoHalfUsedNodes(pool, requirements), "");

        assertThat(plan.steps()).isEmpty();
        assertThat(blocked(plan)).containsExactly("x1 " + code, "x2 " + code);
    }

    @ParameterizedTest
    @CsvSource({
        "@daily, 1h, 2030-01-07T00:30:00Z, true",
        "@daily, 1h, 2030-01-07T01:30:00Z, false",
        "0 9 * * mon-fri, 8h, 2030-01-07T16:59:00Z, true",
        "0 9 * * mon-fri, 8h, 2030-01-07T08:59:00Z, false",
        "0 9 * * mon-fri, 8h, 2030-01-06T12:00:00Z, false"
    })
    void aBudgetCountsOnlyInsideItsWindow(String schedule, String duration, String now, boolean inside) {
        String pool =
                "disruption: {budgets: [{nodes: '0', schedule: '" + schedule + "', duration: " + duration + "}]},";
        // A snapshot's time is the latest that it mentions. 7 January 2030 is a Monday.
        ClusterBuilder cluster = twoHalfUsedNodes(pool, "")
                .staticPods(
                        "kube-system/newest",
                        p -> p.merge("metadata: {creationTimestamp: '" + now + "'}")
                                .on("x1"));

        Plan plan = consolidate(cluster, "");

        assertThat(blocked(plan)).isEqualTo(inside ? List.of("x1 NodePool", "x2 NodePool") : List.of());
        assertThat(types(plan)).isEqualTo(inside ? List.of() : List.of("r7g.2xlarge"));
    }

    @Test
    void brakesLeaveTheGroupOut() {
        assertThat(blocked(consolidate(twoHalfUsedNodes("", ""), "consolidate: {minSavings: 0.25}")))
                .containsExactly("x1 MinSavings", "x2 MinSavings");
        assertThat(consolidate(twoHalfUsedNodes("", ""), "consolidate: {headroom: 25}")
                        .steps())
                .isEmpty();
        assertThat(consolidate(twoHalfUsedNodes("", ""), "consolidate: {headroom: 15}")
                        .costs()
                        .pools()
                        .get(0)
                        .memoryHeadroomPercent())
                .isEqualTo(19.8);
    }

    @Test
    void spotIsNeverSilentlyPricedAsOnDemand() {
        Plan plan = consolidate(twoHalfUsedNodes("", "").node("x3", n -> karpenter(n, "spot")), "");

        assertThat(plan.costs().estimated()).isTrue();
        assertThat(pool(plan, "x").estimated()).isTrue();
        assertThat(plan.header().warnings()).anyMatch(warning -> warning.contains("no spot price for m7g.2xlarge"));
    }

    @Test
    void aNodeThatTheCatalogLacksIsNotFree() {
        Plan plan = consolidate(twoHalfUsedNodes("", "").node("odd"), "");

        assertThat(plan.costs().estimated()).isTrue();
        assertThat(pool(plan, "x").estimated()).isFalse();
        assertThat(pool(plan, "default").estimated()).isTrue();
        assertThat(pool(plan, "default").hourlyCostBefore()).isEqualTo(0.196);
    }

    @Test
    void pricesWhatABudgetKeeps() {
        ClusterBuilder cluster = new ClusterBuilder()
                .nodes("home", "n1", "n2", "n3")
                .barePods("shop/anchor", p -> p.requests("1", "1Gi").on("home"))
                .deployment("shop/db", p -> p.requests("1500m", "1Gi").on("n1", "n2", "n3"))
                .budget("shop/db", "maxUnavailable: 0");

        // The pods would fit on two nodes, so lifting the budget frees two of its three.
        assertThat(plan(cluster, CONSOLIDATE).costs().blockers().get(0))
                .isEqualTo(new Costs.Blocker("PodDisruptionBudget", "shop/db", List.of("n1", "n2"), 0.392, 286.16));
    }

    @Test
    void amongEqualCostsFewerEvictionsWin() {
        ClusterBuilder cluster = new ClusterBuilder()
                .nodes("many", "one")
                .deployment("shop/small", p -> p.requests("100m", "100Mi").on("many", 8))
                .deployment("shop/large", p -> p.requests("2", "1Gi").on("one"));

        assertThat(nodes(plan(cluster, CONSOLIDATE), "evict")).containsExactly("one");
    }

    @ParameterizedTest
    @CsvSource({"2, 4, 1", "1, 4, 0", "2, 3, 0"})
    void gpusAndPodSlotsCount(String gpus, int slots, int removed) {
        ClusterBuilder cluster = new ClusterBuilder()
                .node("g1", n -> n.resource("nvidia.com/gpu", gpus).pods(slots))
                .node("g2", n -> n.resource("nvidia.com/gpu", gpus).pods(slots))
                .deployment("shop/train", p -> p.request("nvidia.com/gpu", "1").on("g1", "g2"))
                .deployment("shop/idle", p -> p.on("g1", "g2"));

        // One node would need two GPUs and four slots.
        assertThat(nodes(plan(cluster, CONSOLIDATE + "steer: exact"), "remove")).hasSize(removed);
    }

    @Test
    void aLittleLessMemoryDoesNotMakeATypeCheaperThanItself() {
        ClusterBuilder cluster = twoHalfUsedNodes(
                        "", "{key: node.kubernetes.io/instance-type, operator: In, values: [m7g.2xlarge]}")
                .node("x3", n -> {
                    karpenter(n, "on-demand");
                    n.memory("29100Mi");
                })
                .barePods("shop/fixed", p -> p.requests("7", "28000Mi").on("x3"));

        assertThat(plan(cluster, CONSOLIDATE + "consolidate: {rates: {cpu: 0.04}}")
                        .steps())
                .isEmpty();
    }

    /** Eight nodes, each just under half full, so that four new ones hold the pods with nothing to spare. */
    private static void addTightZone(ClusterBuilder cluster, String zone, int seed) {
        Random random = new Random(seed);
        for (int node = 0; node < 8; node++) {
            String name = zone + node;
            cluster.node(name, n -> {
                karpenter(n, "on-demand");
                n.zone(zone);
            });
            for (int left = 3950, pod = 0; left > 0; pod++) {
                int cpu = left < 900 ? left : 300 + random.nextInt(300);
                left -= cpu;
                cluster.deployment(
                        "shop/" + name + "-" + pod,
                        p -> p.requests(cpu + "m", "100Mi")
                                .spec("tolerations: [{key: dedicated, operator: Exists}]")
                                .spec("nodeSelector: {topology.kubernetes.io/zone: " + zone + "}")
                                .on(name));
            }
        }
    }

    private static Double costWithCheaperTypes(ClusterBuilder cluster, String limits) {
        String catalog = """
                instanceType,cpu,memoryGiB,pricePerHour,maxPods,arch
                m7g.2xlarge,8,32,0.3264,58,arm64
                m6g.large,2,8,0.05,58,arm64
                m6g.2xlarge,8,32,0.2,58,arm64
                """;
        cluster.object("{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: x}, spec: {limits: {" + limits
                + "}, template: {spec: {taints: [{key: dedicated, value: x, effect: NoSchedule}]}}}}");
        return load(cluster, CONSOLIDATE, "", catalog)
                .plan(new PlanOptions())
                .summary()
                .hourlyCostAfter();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void newNodesThatProveTooTightGetALittleMoreRoom(int seed) {
        ClusterBuilder cluster = new ClusterBuilder();
        addTightZone(cluster, "a", seed);

        // Four large nodes and a small one. Keeping an old node for the last few pods would cost 1.13.
        assertThat(costWithCheaperTypes(cluster, "")).isLessThanOrEqualTo(0.85);
    }

    @Test
    void aGroupsAlternativesCountAgainstTheLimitOnlyOnce() {
        ClusterBuilder cluster = new ClusterBuilder();
        addTightZone(cluster, "a", 1);
        addTightZone(cluster, "b", 1);

        // The old nodes have 127 cores. The first zone's largest alternative takes 40 more, and the second zone needs
        // 34.
        assertThat(costWithCheaperTypes(cluster, "cpu: 201")).isLessThanOrEqualTo(2 * 0.85);
    }

    @Test
    void redundancyTurnsTwoNodesIntoTwoSmallerOnes() {
        String catalog = CATALOG + "r7g.xlarge,4,32,0.25,58,arm64\n";

        assertThat(types(load(twoHalfUsedNodes("", ""), "goals: [consolidate]", "", CATALOG)
                        .plan(new PlanOptions())))
                .isEmpty();
        assertThat(types(load(twoHalfUsedNodes("", ""), "goals: [consolidate]", "", catalog)
                        .plan(new PlanOptions())))
                .containsExactly("r7g.xlarge", "r7g.xlarge");
    }
}
