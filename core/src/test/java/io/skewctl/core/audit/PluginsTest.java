package io.skewctl.core.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.model.Node;
import io.skewctl.core.report.Audit;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.NodeBuilder;
import io.skewctl.core.testing.Specs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginsTest {
    @TempDir
    Path directory;

    private final ClusterBuilder cluster = new ClusterBuilder();

    @Test
    void lowUtilizationTakesTheLeastImportantPodsWhateverTheirSize() throws IOException {
        cluster.nodes("n1", "n2")
                .deployment("a/big", p -> p.requests("1", "1Gi").on("n1", 3))
                .deployment("a/idle", p -> p.on("n1"))
                .deployment("a/top", p -> p.priority(9).on("n1"));

        assertThat(run("LowNodeUtilization", "thresholds: {cpu: 20}, targetThresholds: {cpu: 60}"))
                .containsExactly("idle-0 no-gain", "big-0 helps");
        assertThat(run("LowNodeUtilization", "thresholds: {cpu: 20}, targetThresholds: {cpu: 60}, numberOfNodes: 1"))
                .isEmpty();
    }

    @Test
    void lowUtilizationMeasuresDeviationsFromTheMean() throws IOException {
        cluster.nodes("n1", "n2")
                .deployment("a/web", p -> p.requests("500m", "1Gi").on("n1", 6));

        assertThat(run(
                        "LowNodeUtilization",
                        "useDeviationThresholds: true, thresholds: {cpu: 15}, targetThresholds: {cpu: 15}"))
                .containsExactly("web-0 helps", "web-1 helps");
    }

    @Test
    void highUtilizationLoopsUnderASchedulerThatSpreads() throws IOException {
        cluster.nodes("n1", "n2")
                .deployment("a/small", p -> p.requests("100m", "1Gi").on("n1"))
                .deployment("a/big", p -> p.requests("2", "8Gi").on("n2"));
        Audit audit =
                Audits.audit(directory, cluster, Audits.policy("HighNodeUtilization", "thresholds: {cpu: 20}", "", ""));

        assertThat(Audits.verdicts(audit)).containsExactly("small-0 returns");
        assertThat(audit.converges()).isFalse();
        assertThat(audit.runs().cycleRuns()).isEqualTo(1);
        assertThat(audit.loops()).singleElement().satisfies(loop -> {
            assertThat(loop.cause()).contains("NodeResourcesFit");
            assertThat(loop.fix()).contains("MostAllocated");
        });
    }

    @Test
    void duplicatesCountsOnANodeThatIsFull() throws IOException {
        cluster.node("n1")
                .node("n2", n -> n.cpu("100m"))
                .deployment("a/web", p -> p.requests("500m", "1Gi").on("n1", 4));

        assertThat(run("RemoveDuplicates", "")).containsExactly("web-2 returns", "web-3 returns");
        assertThat(run("RemoveDuplicates", "excludeOwnerKinds: [ReplicaSet]")).isEmpty();
    }

    @Test
    void spreadMovesJustEnoughAndSoftConstraintsOnlyIfAsked() throws IOException {
        cluster.nodes("n1", "n2", "n3")
                .deployment(
                        "a/hard",
                        p -> p.spec(Specs.spread("hard", Node.HOSTNAME, 1)).on("n1", 6))
                .deployment(
                        "a/soft",
                        p -> p.spec(Specs.spread("soft", Node.HOSTNAME, 1, "ScheduleAnyway"))
                                .on("n1", 2));

        assertThat(run("RemovePodsViolatingTopologySpreadConstraint", ""))
                .containsExactly("hard-0 helps", "hard-1 helps", "hard-2 helps", "hard-3 helps");
        assertThat(run("RemovePodsViolatingTopologySpreadConstraint", "constraints: [ScheduleAnyway]"))
                .containsExactly("soft-0 helps");
    }

    @Test
    void taintsDrainACordonedNodeAndIgnoreNoExecute() throws IOException {
        cluster.node("n1", NodeBuilder::cordoned)
                .node("n2", n -> n.taint("x", "", "NoExecute"))
                .node("n3")
                .deployment("a/web", p -> p.on("n1", "n2"));

        assertThat(run("RemovePodsViolatingNodeTaints", "")).containsExactly("web-0 helps");
        assertThat(run("RemovePodsViolatingNodeTaints", "excludedTaints: [node.kubernetes.io/unschedulable]"))
                .isEmpty();
    }

    @Test
    void affinityPassesOverANodeSelectorAndChasesANodeThatIsFull() throws IOException {
        String ssd = "{matchExpressions: [{key: disk, operator: Exists}]}";
        String required = "requiredDuringSchedulingIgnoredDuringExecution";
        String preferred = "preferredDuringSchedulingIgnoredDuringExecution";
        cluster.node("n1")
                .node("n2", n -> n.label("disk", "ssd").cpu("1"))
                .deployment(
                        "a/selects", p -> p.spec("nodeSelector: {disk: ssd}").on("n1"))
                .deployment(
                        "a/needs",
                        p -> p.spec("affinity: {nodeAffinity: {" + required + ": {nodeSelectorTerms: [" + ssd + "]}}}")
                                .on("n1"))
                .deployment(
                        "a/likes",
                        p -> p.requests("2", "1Gi")
                                .spec("affinity: {nodeAffinity: {" + preferred + ": [{weight: 1, preference: " + ssd
                                        + "}]}}")
                                .on("n1"));

        assertThat(run("RemovePodsViolatingNodeAffinity", "nodeAffinityType: [" + required + ", " + preferred + "]"))
                .containsExactly("needs-0 helps", "likes-0 returns");
    }

    @Test
    void antiAffinityLeavesOneOfTheRivals() throws IOException {
        cluster.nodes("n1", "n2").deployment("a/db", p -> p.on("n1", 3).spec("""
                affinity:
                  podAntiAffinity:
                    requiredDuringSchedulingIgnoredDuringExecution:
                    - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}
                """));

        assertThat(run("RemovePodsViolatingInterPodAntiAffinity", "")).containsExactly("db-0 helps", "db-1 pending");
    }

    @Test
    void restartsAreSummedAndMayComeBack() throws IOException {
        cluster.node("n1", NodeBuilder::cordoned)
                .node("n2")
                .deployment(
                        "a/web",
                        p -> p.on("n1")
                                .merge(
                                        "status: {containerStatuses: [{restartCount: 4}], initContainerStatuses: [{restartCount: 6}]}"));
        String plugin = "RemovePodsHavingTooManyRestarts";
        Audit audit = Audits.audit(
                directory,
                cluster,
                Audits.policy(plugin, "podRestartThreshold: 10, includingInitContainers: true", "", ""));

        assertThat(Audits.verdicts(audit)).containsExactly("web-0 helps");
        assertThat(audit.converges()).isNull();
        assertThat(run(plugin, "podRestartThreshold: 10")).isEmpty();
        assertThat(run(plugin, "podRestartThreshold: 1, states: [CrashLoopBackOff]"))
                .isEmpty();
    }

    @Test
    void failedPodsMatchEveryListGiven() throws IOException {
        cluster.nodes("n1", "n2")
                .deployment("a/web", p -> p.on("n1"))
                .job(
                        "a/oom",
                        p -> p.on("n1")
                                .merge(
                                        "status: {phase: Failed, containerStatuses: [{state: {terminated: {reason: OOMKilled, exitCode: 137}}}]}"));

        assertThat(run("RemoveFailedPods", "reasons: [OOMKilled], exitCodes: [137]"))
                .containsExactly("oom-0 helps");
        assertThat(run("RemoveFailedPods", "reasons: [OOMKilled], exitCodes: [1]"))
                .isEmpty();
        assertThat(run("RemoveFailedPods", "minPodLifetimeSeconds: 7201")).isEmpty();
    }

    @Test
    void aLifetimeRecursByDesignUnlessOnlySickPodsMeetIt() throws IOException {
        cluster.nodes("n1", "n2")
                .deployment(
                        "a/web",
                        p -> p.on("n1")
                                .merge(
                                        "status: {conditions: [{type: Ready, status: 'False', lastTransitionTime: '2025-01-01T01:00:00Z'}]}"));
        Audit young =
                Audits.audit(directory, cluster, Audits.policy("PodLifeTime", "maxPodLifeTimeSeconds: 7200", "", ""));
        String unready = "conditions: [{type: Ready, status: 'False', minTimeSinceLastTransitionSeconds: ";

        assertThat(young.evictions()).isEmpty();
        assertThat(young.converges()).isFalse();
        assertThat(young.loops()).extracting(Audit.Loop::byDesign).containsExactly(true);
        assertThat(run("PodLifeTime", "maxPodLifeTimeSeconds: 7199")).hasSize(1);
        assertThat(run("PodLifeTime", unready + "3600}]")).hasSize(1);
        assertThat(run("PodLifeTime", unready + "3601}]")).isEmpty();
    }

    private List<String> run(String plugin, String args) throws IOException {
        return Audits.verdicts(Audits.audit(directory, cluster, Audits.policy(plugin, args, "", "")));
    }
}
