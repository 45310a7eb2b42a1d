package io.skewctl.core.preflight;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.PreflightOptions;
import io.skewctl.core.Skewctl;
import io.skewctl.core.model.Annotations;
import io.skewctl.core.model.Platform;
import io.skewctl.core.report.Allow;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Preflight;
import io.skewctl.core.report.Severity;
import io.skewctl.core.report.UpgradeMethod;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.NodeBuilder;
import io.skewctl.core.testing.Planning;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlatformVerdictsTest {
    private static final String OWN_BUDGET = "kubevirt-disruption-budget-b7d2f";

    private static Preflight preflight(ClusterBuilder cluster) {
        return Planning.load(cluster).preflight(new PreflightOptions());
    }

    private static NodeBuilder openShift(NodeBuilder node, String annotation, String value) {
        return node.label("node.openshift.io/os_id", "rhcos")
                .merge("metadata: {annotations: {" + annotation + ": " + value + "}}");
    }

    private static ClusterBuilder withMachine(ClusterBuilder cluster, String budget) {
        cluster.ownedBy(
                "kubevirt.io/v1",
                "VirtualMachineInstance",
                "vms/billing",
                p -> p.on("a").request("cpu", "3").spec("volumes: [{name: private, emptyDir: {}}]"));
        return budget.isEmpty()
                ? cluster
                : cluster.budget("vms/" + budget, "{minAvailable: 1, selector: {matchLabels: {app: billing}}}");
    }

    private static ClusterBuilder singleNode() {
        return new ClusterBuilder().node("a", n -> n.role("master").label("node.openshift.io/os_id", "rhcos"));
    }

    @Test
    void singleNodeOpenShiftRebootsWithoutADrain() {
        Preflight report = preflight(withMachine(singleNode(), OWN_BUDGET)
                .deployment("shop/web", p -> p.on("a", 2).spec("volumes: [{name: data, emptyDir: {}}]"))
                .budget("shop/web", "maxUnavailable: 0")
                .barePods("shop/debug", p -> p.on("a"))
                .job("shop/etl", p -> p.on("a").controller("backoffLimit: 0")));

        assertThat(report.completes()).isTrue();
        assertThat(report.downtime())
                .containsExactly("shop/Deployment/web", "vms/VirtualMachineInstance.kubevirt.io/billing");
        assertThat(report.evictions()).isZero();
        assertThat(report.lost()).containsExactly("shop/Job/etl");
        assertThat(report.localData()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"SingleReplica, true", "HighlyAvailable, false"})
    void theControlPlaneTopologyDecidesForWorkersToo(String topology, boolean completes) {
        ClusterBuilder cluster = new ClusterBuilder()
                .node("a", n -> openShift(n.role("master"), Annotations.CONTROL_PLANE_TOPOLOGY, topology))
                .node("b", n -> openShift(n.role("worker"), Annotations.CONTROL_PLANE_TOPOLOGY, topology))
                .deployment("shop/web", p -> p.on("b"))
                .budget("shop/web", "minAvailable: 1");

        assertThat(preflight(cluster).completes()).isEqualTo(completes);
    }

    @ParameterizedTest
    @CsvSource({"main-7f9c4, HYPERSHIFT, 1, 0", "main, HYPERSHIFT_IN_PLACE, 0, 1"})
    void aHyperShiftPoolIsReplacedUnlessItIsInPlace(String owner, UpgradeMethod method, int surge, int unavailable) {
        ClusterBuilder cluster = new ClusterBuilder()
                .node(
                        "a",
                        n -> openShift(n, Annotations.CLUSTER_API_OWNER, owner).label(Platform.HYPERSHIFT_POOL, "main"))
                .deployment("openshift-ingress/router", p -> p.on("a"));

        assertThat(preflight(cluster).pools())
                .containsExactly(new Preflight.Pool("main", method, 1, surge, unavailable));
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "10, 1", "11, 2"})
    void aksSurgesByATenthRoundedUp(int nodes, int surge) {
        ClusterBuilder cluster = new ClusterBuilder().deployment("shop/web", p -> p.on("n0"));
        for (int i = 0; i < nodes; i++) {
            cluster.node("n" + i, n -> n.label("kubernetes.azure.com/agentpool", "main"));
        }

        assertThat(preflight(cluster).pools().get(0).maxSurge()).isEqualTo(surge);
    }

    @Test
    void aMigratedMachineLosesNothing() {
        Preflight report = preflight(withMachine(new ClusterBuilder().nodes("a", "b"), OWN_BUDGET));

        assertThat(report.completes()).isTrue();
        assertThat(report.downtime()).isEmpty();
        assertThat(report.possibleDowntime()).isEmpty();
        assertThat(report.localData()).isEmpty();
        assertThat(report.header().warnings()).anyMatch(warning -> warning.contains("LiveMigratable"));
    }

    private static ClusterBuilder withInstance(String budget, String strategy, String migratable) {
        return withMachine(new ClusterBuilder().nodes("a", "b"), budget).object("""
                {apiVersion: kubevirt.io/v1, kind: VirtualMachineInstance, metadata: {namespace: vms, name: billing},
                 spec: {evictionStrategy: '%s', volumes: [{name: init, cloudInitNoCloud: {userData: hunter2}}]},
                 status: {conditions: [{type: LiveMigratable, status: '%s'}]}}""".formatted(strategy, migratable));
    }

    @ParameterizedTest
    @CsvSource({
        "'', LiveMigrate, True, '', false",
        "'', LiveMigrate, False, NotMigratable, true",
        "'', LiveMigrateIfPossible, True, '', false",
        "'', LiveMigrateIfPossible, False, '', true",
        "'', None, True, '', true",
        "mine, LiveMigrate, True, '', false",
        OWN_BUDGET + ", LiveMigrate, True, '', false",
        OWN_BUDGET + ", LiveMigrate, False, NotMigratable, true",
        OWN_BUDGET + ", '', False, PodDisruptionBudget, true",
        OWN_BUDGET + ", External, False, '', false"
    })
    void theInstanceSaysWhetherAMachineMigratesStopsOrStallsTheDrain(
            String budget, String strategy, String migratable, String stall, boolean down) {
        Preflight report = preflight(withInstance(budget, strategy, migratable));

        assertThat(report.stalls().stream().map(Preflight.Stall::code).collect(Collectors.joining()))
                .isEqualTo(stall);
        assertThat(report.downtime()).hasSize(down ? 1 : 0);
        assertThat(report.header().warnings().toString().contains("assumed to migrate"))
                .isEqualTo(strategy.equals("External"));
    }

    @Test
    void aMachineThatCannotMigrateIsABlockingBudgetAndKeepsItsSecrets() {
        Skewctl cluster = Planning.load(withInstance(OWN_BUDGET, "LiveMigrate", "False"));

        assertThat(cluster.analyze().findings())
                .filteredOn(finding -> finding.rule().equals("blocking-pdb"))
                .singleElement()
                .satisfies(finding -> assertThat(finding.fix()).contains("Stop the machine first"));
        assertThat(cluster.toSnapshot()).contains("LiveMigratable").doesNotContain("hunter2");
    }

    @Test
    void aMachineWithNoRoomToMigrateStallsUntilThereIsASurge() {
        Preflight report =
                preflight(withMachine(new ClusterBuilder().node("a").node("b", n -> n.cpu("1")), OWN_BUDGET));

        assertThat(report.stalls())
                .singleElement()
                .satisfies(stall -> assertThat(stall.reason()).contains("no node to migrate to"));
        assertThat(report.smallestSurge()).isEqualTo(1);
    }

    @Test
    void someoneElsesBudgetOnAMachineStalls() {
        assertThat(preflight(withMachine(new ClusterBuilder().nodes("a", "b"), "mine"))
                        .completes())
                .isFalse();
    }

    @Test
    void analyzeLeavesTheBudgetToKubeVirt() {
        assertThat(Planning.load(withMachine(new ClusterBuilder().nodes("a", "b"), OWN_BUDGET))
                        .analyze()
                        .findings())
                .filteredOn(finding -> finding.rule().equals("blocking-pdb"))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.severity()).isEqualTo(Severity.INFO);
                    assertThat(finding.fix()).isEqualTo("Nothing: leave the budget to KubeVirt.");
                    assertThat(finding.remedies()).isEmpty();
                });
    }

    @ParameterizedTest
    @CsvSource({"0, true", "6, false"})
    void aJobWithoutRetriesIsLostAndNotRestarted(int limit, boolean lost) {
        Preflight report = preflight(new ClusterBuilder()
                .nodes("a", "b")
                .job("shop/etl", p -> p.on("a").controller("backoffLimit: " + limit)));

        assertThat(lost ? report.lost() : report.restartedJobs()).containsExactly("shop/Job/etl");
        assertThat(lost ? report.restartedJobs() : report.lost()).isEmpty();
    }

    private static Plan drain(ClusterBuilder cluster, Allow... allow) {
        return Planning.load(cluster).plan(new PlanOptions().drain(List.of("a")).allow(List.of(allow)));
    }

    @Test
    void aPlanLeavesTheMachineToKubeVirt() {
        Plan plan = drain(
                withMachine(new ClusterBuilder().nodes("a", "b"), OWN_BUDGET), Allow.OPERATORS, Allow.LOCAL_STORAGE);

        assertThat(Planning.evictions(plan)).isEmpty();
        assertThat(plan.blocked()).anyMatch(blocked -> blocked.reason().contains("KubeVirt keeps it so, and migrates"));
    }

    @ParameterizedTest
    @CsvSource({"0, 1, false", "1, 1, true", "1, 2, false", "2, 2, true"})
    void aPlanFailsNoJobUnlessItMayLoseWork(int limit, int pods, boolean drains) {
        ClusterBuilder cluster = new ClusterBuilder()
                .nodes("a", "b")
                .job("shop/etl", p -> p.on("a", pods).controller("backoffLimit: " + limit));

        assertThat(drain(cluster, Allow.JOBS).drain()).hasSize(drains ? 1 : 0);
        assertThat(drain(cluster, Allow.JOBS, Allow.BARE).drain()).containsExactly("a");
    }

    @Test
    void aJobThatFailsOnlyInSomeOrdersIsAWarning() {
        Preflight report = preflight(new ClusterBuilder()
                .nodes("a", "b")
                .job("shop/etl", p -> p.on("a").controller("backoffLimit: 1")));

        assertThat(report.lost()).isEmpty();
        assertThat(report.header().warnings()).anyMatch(warning -> warning.endsWith("fails for good: shop/Job/etl."));
    }
}
