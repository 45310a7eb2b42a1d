package io.skewctl.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.model.Node;
import io.skewctl.core.report.NodeClaim;
import io.skewctl.core.report.NodeOwner;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.NodeBuilder;
import io.skewctl.core.testing.Planning;
import io.skewctl.core.testing.PodsBuilder;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NewNodesTest {
    private static final String CATALOG = """
            instanceType,cpu,memoryGiB,pricePerHour
            m5.large,2,8,0.096
            m5.xlarge,4,16,0.192
            """;

    private static Consumer<NodeBuilder> of(String type) {
        return n -> n.cpu("16")
                .memory("64Gi")
                .zone("a")
                .label(Node.ARCH, "amd64")
                .label(Node.KARPENTER_POOL, "x")
                .label(Node.INSTANCE_TYPE, type);
    }

    private static ClusterBuilder pool(String spec, Consumer<NodeBuilder> node, Consumer<PodsBuilder> pod) {
        return new ClusterBuilder()
                .node("big", node)
                .deployment(
                        "shop/web", p -> pod.accept(p.requests("500m", "100Mi").on("big")))
                .object("{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: x}, spec: {" + spec + "}}");
    }

    private static Plan consolidate(ClusterBuilder cluster) {
        return Planning.load(cluster, "goals: [consolidate]", "", CATALOG).plan(new PlanOptions());
    }

    private static List<Step.Provision> added(ClusterBuilder cluster) {
        return Step.only(Step.Provision.class, consolidate(cluster).steps());
    }

    private static String reason(ClusterBuilder cluster) {
        Plan plan = consolidate(cluster);
        assertThat(plan.steps()).isEmpty();
        return plan.blocked().get(0).reason();
    }

    private static ClusterBuilder withDisk(String type, String disk) {
        return pool(
                "",
                of(type).andThen(n -> n.resource("ephemeral-storage", disk)),
                p -> p.request("ephemeral-storage", "50Gi"));
    }

    @Test
    void takesThePoolsRootVolumeButNotAnotherTypesInstanceStore() {
        assertThat(added(withDisk("m5.4xlarge", "540Gi"))).hasSize(1);
        assertThat(added(withDisk("m5d.4xlarge", "90Gi"))).hasSize(1);
        assertThat(reason(withDisk("m5d.4xlarge", "540Gi"))).endsWith("an unknown amount of ephemeral-storage");
    }

    @Test
    void countsOldAndNewNodesAgainstTheLimit() {
        assertThat(added(pool("limits: {nodes: 2}", of("m5.4xlarge"), p -> {}))).hasSize(1);
        assertThat(reason(pool("limits: {nodes: 1}", of("m5.4xlarge"), p -> {})))
                .endsWith("limits.nodes of the NodePool x");
    }

    @Test
    void namesTheResourceThatTheCheaperTypesLack() {
        String device = "example.com/device";
        assertThat(reason(
                        pool("", of("m5.4xlarge").andThen(n -> n.resource(device, "4")), p -> p.request(device, "1"))))
                .endsWith("m5.large would not have enough " + device);
    }

    @ParameterizedTest
    @CsvSource({
        "kubernetes.azure.com/cluster, m5.xlarge",
        "eks.amazonaws.com/compute-type, m5.xlarge",
        "app.kubernetes.io/added-by-hand, m5.large",
        "karpenter.k8s.aws/instance-network-bandwidth,"
    })
    void carriesTheDaemonsThatSelectOnItsPlatformsLabels(String label, String type) {
        ClusterBuilder cluster = pool("", of("m5.4xlarge").andThen(n -> n.label(label, "a")), p -> {})
                .daemonSet(
                        "kube-system/agent",
                        p -> p.requests("1500m", "1Mi")
                                .spec("nodeSelector: {" + label + ": a}")
                                .on("big"));

        assertThat(added(cluster).stream().map(Step.Provision::instanceType).toList())
                .isEqualTo(type == null ? List.of() : List.of(type));
    }

    @ParameterizedTest
    @CsvSource({"80, 0", "81, 1"})
    void addsNoNodeOnWhichADaemonWouldStayPending(int port, int nodes) {
        ClusterBuilder cluster = pool("", of("m5.4xlarge"), p -> {})
                .daemonSet(
                        "kube-system/a",
                        p -> p.container("ports: [{containerPort: 80, hostPort: 80}]")
                                .on("big"))
                .daemonSet("kube-system/b", p -> p.container("ports: [{containerPort: 80, hostPort: " + port + "}]"));

        assertThat(added(cluster)).hasSize(nodes);
    }

    @ParameterizedTest
    @CsvSource({"ebs.csi.aws.com, 3, 2", "ebs.csi.aws.com, 6, 1", "disk.csi.azure.com, 16, 2"})
    void addsEnoughNodesForTheVolumes(String driver, int limit, int nodes) {
        ClusterBuilder cluster = pool("", of("m5.4xlarge"), p -> {})
                .node("other", of("m5.4xlarge"))
                .object("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: "
                        + driver + ", volumeBindingMode: WaitForFirstConsumer}")
                .deployment(
                        "shop/db",
                        p -> p.requests("10m", "1Mi")
                                .spec(
                                        "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: disk}}}}]")
                                .on("big", 2)
                                .on("other", 2));
        for (String node : List.of("big", "other")) {
            cluster.object("{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: " + node
                    + "}, spec: {drivers: [{name: " + driver + ", allocatable: {count: " + limit + "}}]}}");
        }

        Plan plan = Planning.load(
                        cluster,
                        "{goals: [consolidate], protections: {redundancy: false}}",
                        "",
                        CATALOG.replace("0.192", "0.5"))
                .plan(new PlanOptions());

        assertThat(Step.only(Step.Provision.class, plan.steps())).hasSize(nodes);
    }

    @Test
    void theClaimRepeatsTheTemplateAndNoLabelOfTheProviders() {
        String tenancy = "karpenter.k8s.aws/instance-tenancy";
        ClusterBuilder cluster = pool(
                "template: {metadata: {labels: {app.kubernetes.io/part-of: shop}}, spec: {requirements: [{key: "
                        + tenancy
                        + ", operator: In, values: [dedicated]}, {key: eks.amazonaws.com/instance-cpu, operator: Gt, values: ['2']}]}}",
                of("m5.4xlarge")
                        .andThen(n -> n.label(tenancy, "dedicated").label("eks.amazonaws.com/compute-type", "auto")),
                p -> {});

        assertThat(added(cluster).get(0).nodeClaim())
                .isEqualTo(new NodeClaim(
                        Map.of("app.kubernetes.io/part-of", "shop"),
                        List.of(
                                new NodeClaim.Requirement(tenancy, "In", List.of("dedicated")),
                                new NodeClaim.Requirement(Node.ARCH, "In", List.of("amd64")),
                                new NodeClaim.Requirement(Node.INSTANCE_TYPE, "In", List.of("m5.xlarge")),
                                new NodeClaim.Requirement(Node.ZONE, "In", List.of("a")),
                                new NodeClaim.Requirement("eks.amazonaws.com/instance-cpu", "Gt", List.of("2")))));
    }

    @ParameterizedTest
    @CsvSource({
        "cluster-autoscaler-operator, '', UNKNOWN, ''",
        "cluster-autoscaler-default, '', CLUSTER_AUTOSCALER, ''",
        "cluster-autoscaler, 'cluster.x-k8s.io/machine: m, cluster.x-k8s.io/cluster-namespace: ns', CLUSTER_API, ns/m"
    })
    void knowsWhatOwnsANode(String deployment, String annotations, NodeOwner.Kind kind, String name) {
        ClusterBuilder cluster = new ClusterBuilder()
                .node("used")
                .node("empty", n -> n.merge("metadata: {annotations: {" + annotations + "}}"))
                .deployment("system/" + deployment, p -> p.on("used"));

        assertThat(Step.only(
                        Step.Remove.class,
                        Planning.plan(cluster, "goals: [consolidate]").steps()))
                .extracting(Step.Remove::owner)
                .containsExactly(new NodeOwner(kind, name));
    }

    @Test
    void aNodePoolThatIsNotReadyAddsNoNode() {
        Function<String, ClusterBuilder> withReady = status ->
                pool("}, status: {conditions: [{type: Ready, status: '" + status + "'}]", of("m5.4xlarge"), p -> {});

        assertThat(added(withReady.apply("True"))).hasSize(1);
        assertThat(added(withReady.apply("False"))).isEmpty();
    }
}
