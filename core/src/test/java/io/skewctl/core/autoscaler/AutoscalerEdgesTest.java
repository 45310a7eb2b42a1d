package io.skewctl.core.autoscaler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewctl.core.Simulated;
import io.skewctl.core.Skewctl;
import io.skewctl.core.load.Inputs;
import io.skewctl.core.model.Node;
import io.skewctl.core.report.Scaling;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.Planning;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes that the real programs would not launch, or would not keep. */
class AutoscalerEdgesTest {
    private static final String CATALOG =
            "instanceType,cpu,memoryGiB,pricePerHour,maxPods\nsmall,4,16,0.2,110\ndear,4,16,0.9,110\n";
    private static final String SMALL = "{key: node.kubernetes.io/instance-type, operator: In, values: [small]}";
    private static final String DEAR = SMALL.replace("small", "dear");
    private final ClusterBuilder cluster = new ClusterBuilder();

    private static String nodePool(String name, String spec, String labels, String requirements, String template) {
        return """
                {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: %s}, spec: {%s template: {
                  metadata: {labels: {%s}}, spec: {%s requirements: [
                    {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}, %s]}}}}""".formatted(name, spec, labels, template, requirements);
    }

    /** With a pod of shop/NAME that leaves 1 CPU. */
    private void fullNode(String name, String zone, String key, String value) {
        cluster.node(
                name,
                n -> n.cpu("4")
                        .memory("16Gi")
                        .zone(zone)
                        .label(Node.INSTANCE_TYPE, "small")
                        .label(Node.KARPENTER_POOL, "main")
                        .label(key, value));
        cluster.deployment("shop/" + name, p -> p.requests("3", "1Gi").on(name));
    }

    private void karpenter(String spec, String template) {
        fullNode("a", "z1", "kubernetes.io/os", "linux");
        fullNode("b", "z2", "kubernetes.io/os", "linux");
        cluster.object(nodePool("main", spec, "", SMALL, template));
    }

    private void launchingIn(String zone) {
        cluster.object("""
                {apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: main-x, labels: {
                  karpenter.sh/nodepool: main, node.kubernetes.io/instance-type: small, topology.kubernetes.io/zone: %s}},
                 status: {conditions: [{type: Launched, status: "True"}],
                  capacity: {cpu: "4", memory: 16Gi, pods: "110"}, allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}}""".formatted(zone));
    }

    private Simulated simulate(String manifests, String... changes) {
        return Planning.simulate(Planning.load(cluster, "", "", CATALOG), manifests, changes);
    }

    private Scaling scaling(String manifests, String... changes) {
        return simulate(manifests, changes).report().scaling();
    }

    private static String deployment(String spec) {
        return """
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: new}, spec: {selector: {matchLabels: {app: new}},
                  template: {metadata: {labels: {app: new}}, spec: {%s,
                    containers: [{name: c, image: c, resources: {requests: {cpu: 2}}}]}}}}""".formatted(spec);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [a]}]",
                "matchFields: [{key: metadata.name, operator: NotIn, values: [a]}]"
            })
    void karpenterIgnoresAPodThatNamesNodes(String term) {
        karpenter("", "");
        Simulated result = simulate(
                deployment(
                        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{"
                                + term + "}]}}}"),
                "apply -");

        assertThat(result.report().scaling().nodesAdded()).isEmpty();
        assertThat(result.report().workloads().get(0).reason()).contains("Karpenter ignores");
    }

    @Test
    void aPodThatKubeSchedulerKeepsOffItsNewNodeGetsNoSecond() {
        // Without the limit, a failure would take minutes.
        karpenter("limits: {cpu: 100},", "");
        cluster.object("""
                {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv}, spec: {accessModes: [ReadWriteOncePod],
                  capacity: {storage: 1Gi}, claimRef: {namespace: shop, name: data}, csi: {driver: d, volumeHandle: h}}}
                ---
                {apiVersion: v1, kind: PersistentVolumeClaim, status: {phase: Bound},
                  metadata: {namespace: shop, name: data, annotations: {pv.kubernetes.io/bind-completed: "yes"}},
                  spec: {accessModes: [ReadWriteOncePod], volumeName: pv}}""");
        cluster.deployment(
                "shop/db",
                p -> p.requests("1", "1Gi")
                        .spec("volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]")
                        .on("a"));
        cluster.deployment("shop/filler", p -> p.requests("1", "1Gi").on("b"));

        assertThat(scaling("", "scale shop/db=2").nodesAdded()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"node-restriction.kubernetes.io/team, pay", "kubernetes.io/os, windows"})
    void anEmptyPoolDoesNotTakeOnTheLabelsOfAnother(String key, String value) {
        fullNode("a", "z1", key, value);
        cluster.object(nodePool("main", "limits: {cpu: 4},", key + ": " + value, SMALL, "nodeClassRef: {name: one},"));
        cluster.object(nodePool("other", "", "", SMALL, "nodeClassRef: {name: two},"));

        assertThat(scaling(deployment("nodeSelector: {" + key + ": " + value + "}"), "apply -")
                        .nodesAdded())
                .isEmpty();
    }

    private static String nodeClass(String name) {
        return "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: " + name + "}, spec: {}}";
    }

    private static String classRef(String name) {
        return "nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: " + name + "},";
    }

    @ParameterizedTest
    @CsvSource({
        "default, other, default, '', 1",
        "default, other, typo, '', 0",
        "default, main, typo, '', 0",
        "default, other, fresh, fresh, 1",
        "'', other, unseen, '', 1",
        "'', other, unseen, fresh, 1"
    })
    void anAppliedPoolLaunchesNothingWithoutItsNodeClass(
            String captured, String pool, String named, String applied, int launched) {
        karpenter("limits: {cpu: 8},", classRef("default"));
        if (!captured.isEmpty()) {
            cluster.object(nodeClass(captured));
        }
        String manifests = nodePool(pool, "", "", SMALL, classRef(named)) + "\n---\n" + deployment("priority: 0")
                + (applied.isEmpty() ? "" : "\n---\n" + nodeClass(applied));

        Simulated result = simulate("---\n" + manifests, "apply -");

        assertThat(result.report().scaling().nodesAdded()).hasSize(launched);
        assertThat(result.report().header().warnings().toString().contains("without its EC2NodeClass typo"))
                .isEqualTo(launched == 0);
    }

    @ParameterizedTest
    @CsvSource({"'', 0", "'replicas: 2,', 1", "'disruption: {consolidationPolicy: Balanced},', 1"})
    void anAppliedPoolIsSimulatedUnlessItIsStaticOrBalanced(String spec, int reported) {
        karpenter("", "");

        Simulated result = simulate(nodePool("other", spec, "", SMALL, classRef("default")), "apply -");

        assertThat(result.report().notSimulated()).hasSize(reported);
    }

    @Test
    void aPoolThatLackedItsNodeClassLaunchesOnceThatIsApplied() {
        karpenter("limits: {cpu: 8},", classRef("default"));
        cluster.object(nodeClass("default"));
        Skewctl lacking = simulate(nodePool("other", "", "", SMALL, classRef("fresh")), "apply -")
                .cluster();

        assertThat(Planning.simulate(lacking, "", "scale shop/a=2")
                        .report()
                        .scaling()
                        .nodesAdded())
                .isEmpty();
        assertThat(Planning.simulate(lacking, nodeClass("fresh"), "apply -", "scale shop/a=2")
                        .report()
                        .scaling()
                        .nodesAdded())
                .hasSize(1);
    }

    @Test
    void aNodeOnItsWayKeepsItsClaimsNameAndComesOnce() {
        karpenter("limits: {cpu: 12},", "");
        launchingIn("z1");
        Simulated first = simulate("", "scale shop/a=2");
        String saved = first.cluster().toSnapshot();

        assertThat(first.report().scaling().nodesAdded())
                .extracting(Scaling.Added::name)
                .containsExactly("main-x");
        assertThat(Inputs.load(saved).settings().autoscaling().karpenter().launching())
                .isEmpty();
        assertThat(Planning.simulate(first.cluster(), "", "scale shop/a=3")
                        .report()
                        .scaling()
                        .nodesAdded())
                .isEmpty();
    }

    @Test
    void aNodeOnItsWayToAZoneThatIsDownNeverComes() {
        karpenter("", "");
        launchingIn("z1");

        assertThat(scaling("", "fail-nodes a").nodesAdded())
                .extracting(Scaling.Added::zone)
                .containsExactly("z2");
    }

    @Test
    void aGracePeriodLetsDriftPassBudgetsAndOptOuts() {
        karpenter("", "terminationGracePeriod: 1h,");
        cluster.budget("shop/a", "minAvailable: 1");
        cluster.deployment(
                "shop/job",
                p -> p.annotation("karpenter.sh/do-not-disrupt", "true").on("b"));

        assertThat(scaling(nodePool("main", "", "", DEAR, "terminationGracePeriod: 1h,"), "apply -", "scale-down")
                        .nodesRemoved())
                .containsExactly("a", "b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {", {key: team, operator: In, values: [pay]}|''", "''|expireAfter: 24h,"})
    void aNewRequirementOrTemplateFieldMakesNodesDrift(String requirement, String template) {
        karpenter("", "");

        assertThat(scaling(nodePool("main", "", "", SMALL + requirement, template), "apply -", "scale-down")
                        .nodesRemoved())
                .containsExactly("a", "b");
    }

    @Test
    void aLongDriftToADearerTypeComesToRest() {
        for (int i = 0; i < 45; i++) {
            fullNode("n" + i, "z1", "kubernetes.io/os", "linux");
        }
        cluster.object(nodePool("main", "", "", SMALL, ""));
        Simulated result = simulate(nodePool("main", "", "", DEAR, ""), "apply -", "scale-down");

        assertThat(result.report().scaling().nodesRemoved()).hasSize(45);
        assertThat(result.report().header().warnings()).noneMatch(warning -> warning.contains("never came to rest"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "limit: {cpu: 1},|''|''|limit",
                "weight: 101,|''|''|weight",
                "disruption: {consolidationPolicy: Always},|''|''|consolidationPolicy",
                "disruption: {consolidateAfter: 1d},|''|''|consolidateAfter",
                "disruption: {budgets: [{nodes: \"0\", reasons: [Drift]}]},|''|''|reasons",
                "disruption: {budgets: [{nodes: \"0\", schedule: \"@daily\"}]},|''|''|duration",
                "''|, {key: team, operator: In, values: []}|''|values",
                "''|, {key: team, operator: In, values: [a], minValues: 2}|''|minValues",
                "''|, {key: kubernetes.io/hostname, operator: Exists}|''|key",
                "''|''|taint: [{key: a, effect: NoSchedule}],|taint",
                "''|''|taints: [{key: a, effect: Never}],|effect"
            })
    void aNodePoolThatTheApiServerRefusesIsBadInput(String spec, String requirement, String template, String field) {
        karpenter("", "");

        assertThatThrownBy(() -> simulate(nodePool("main", spec, "", SMALL + requirement, template), "apply -"))
                .hasMessageContaining(field);
    }

    @Test
    void aGroupsTemplateHasItsMembersStaticPods() {
        cluster.node(
                "a",
                n -> n.cpu("4")
                        .memory("16Gi")
                        .label(Node.INSTANCE_TYPE, "small")
                        .label("eks.amazonaws.com/nodegroup", "main"));
        cluster.staticPods("kube-system/proxy", p -> p.requests("2500m", "1Gi").on("a"));
        cluster.deployment("shop/tiny", p -> p.requests("1m", "1Mi").on("a"));
        String policy = "autoscaler: {groups: [{name: main, nodes: pool=main, min: 1, max: 3}]}";

        assertThat(Planning.simulate(
                                Planning.load(cluster, policy, "", CATALOG),
                                deployment("hostNetwork: false"),
                                "apply -")
                        .report()
                        .scaling()
                        .nodesAdded())
                .isEmpty();
    }

    @Test
    void aNodePoolAppliedToAClusterOfGroupsTakesWhatAFullGroupCannot() {
        cluster.node(
                "a",
                n -> n.cpu("4")
                        .memory("16Gi")
                        .zone("z1")
                        .label(Node.INSTANCE_TYPE, "small")
                        .label("eks.amazonaws.com/nodegroup", "old"));
        cluster.deployment("shop/web", p -> p.requests("3", "1Gi").on("a"));
        cluster.deployment(
                "shop/tied",
                p -> p.requests("600m", "1Gi")
                        .spec("nodeSelector: {eks.amazonaws.com/nodegroup: old}")
                        .on("a"));
        String policy = "autoscaler: {groups: [{name: old, nodes: pool=old, min: 1, max: 1}]}";
        Simulated result = Planning.simulate(
                Planning.load(cluster, policy, "", CATALOG),
                nodePool("main", "", "", SMALL, ""),
                "apply -",
                "scale shop/web=2",
                "scale shop/tied=2");

        assertThat(result.report().scaling().nodesAdded())
                .extracting(Scaling.Added::pool)
                .containsExactly("main");
        assertThat(Planning.outcomes(result)).anyMatch(row -> row.matches("tied \\w+ 1/2.*"));
    }
}
