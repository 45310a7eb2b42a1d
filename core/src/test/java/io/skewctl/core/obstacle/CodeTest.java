package io.skewctl.core.obstacle;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.PreflightOptions;
import io.skewctl.core.SimulateOptions;
import io.skewctl.core.model.Node;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.report.Blocked;
import io.skewctl.core.report.Change;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Preflight;
import io.skewctl.core.report.SimulationReport;
import io.skewctl.core.report.Verification;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.NodeBuilder;
import io.skewctl.core.testing.Planning;
import io.skewctl.core.testing.PodsBuilder;
import io.skewctl.core.testing.Specs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CodeTest {
    private static final String CLAIM = "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]";

    /** {@code home} has room and cannot go, so only {@code n1} is in question. */
    private final ClusterBuilder cluster = new ClusterBuilder()
            .nodes("home", "n1")
            .barePods("shop/anchor", p -> p.requests("1", "1Gi").on("home"));

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(Code.class)
    void someClusterProducesIt(Code code) throws IOException {
        assertThat(reportedInCaseOf(code)).contains(code == Code.FILTER ? "NodeResourcesFit" : code.toString());
    }

    @Test
    void theManualListsExactlyTheseCodes() throws IOException {
        List<String> documented = Pattern.compile("(?m)^\\| Code \\|.*\\n(\\|.*\\n)+")
                .matcher(Files.readString(Path.of("..", "docs", "plans.md")))
                .results()
                .flatMap(table -> table.group().lines())
                .map(row -> row.substring(0, row.indexOf('|', 1)))
                .flatMap(cell -> Pattern.compile("`(\\w+)`").matcher(cell).results())
                .map(word -> word.group(1))
                .toList();

        assertThat(documented)
                .containsExactlyInAnyOrderElementsOf(Stream.of(Code.values())
                        .map(code -> code == Code.FILTER ? "NodeResourcesFit" : code.toString())
                        .toList());
    }

    /** It has no default, so that a new code does not compile without a case. */
    private List<String> reportedInCaseOf(Code code) throws IOException {
        return switch (code) {
            case FILTER -> drain(web(p -> p.requests("3500m", "1Gi")));
            case WOULD_RETURN -> drain(web(p -> p.spec("tolerations: [{operator: Exists}]")));
            case NO_OTHER_NODE -> drain(new ClusterBuilder().node("n1").deployment("shop/web", p -> p.on("n1")));
            case CONTESTED ->
                plan(
                        web(p -> p.requests("3", "1Gi"))
                                .deployment("kube-system/dns", CodeTest::waitsForN1)
                                .deployment(
                                        "shop/rival",
                                        p -> waitsForN1(p.priority(10).spec("preemptionPolicy: Never"))),
                        "goals: [roles]");
            case OCCUPIED -> verify(web(), "1 remove n1");
            case POD_DISRUPTION_BUDGET -> drain(web().budget("shop/web", "minAvailable: 1"));
            case DAEMON_SET -> verify(cluster.daemonSet("shop/agent", p -> p.on("n1")), "1 evict shop/agent-0 n1");
            case STATIC_POD -> verify(cluster.staticPods("shop/etcd", p -> p.on("n1")), "1 evict shop/etcd-0 n1");
            case TERMINATING -> verify(web(PodsBuilder::terminating), "1 evict shop/web-0 n1");
            case NODE_NOT_READY -> verify(cluster.node("n2", NodeBuilder::notReady), "1 remove n2");
            case SCALING_DOWN -> drain(web(p -> p.on("home").controller("replicas: 1")));
            case ROLLING_OUT ->
                drain(
                        web().object(
                                        "{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-next, namespace: shop, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, controller: true}]}, spec: {replicas: 1}}"));
            case ORDERED_READY ->
                drain(cluster.statefulSet("shop/db", p -> p.on("home", "n1").unready(1)));
            case SHARED_VOLUME ->
                drain(
                        web(p -> p.spec(CLAIM).on("n1"))
                                .object(
                                        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c, namespace: shop}, spec: {accessModes: [ReadWriteOnce]}}"));
            // The image pulls the pod to n2, which it would make hot.
            case NO_GAIN ->
                plan(
                        web(p -> p.container("image: big:1").requests("1", "1Gi"))
                                .node("n2", n -> n.image("big:1", 9L << 30))
                                .nodes("n3", "n4")
                                .barePods(
                                        "shop/fixed",
                                        p -> p.requests("2500m", "1Gi").on("n1", "n2")),
                        "goals: [balance]");
            case NO_BETTER_NODE -> plan(web(p -> p.requests("3", "1Gi")).nodes("n2", "n3"), "goals: [balance]");
            // There is room in total, and the search has no effort left to find out that it is of no use.
            case NO_SAVING ->
                codes(Planning.plan(
                        web(p -> p.requests("3500m", "1Gi"))
                                .node("n2")
                                .barePods(
                                        "shop/fixed",
                                        p -> p.requests("1", "1Gi").on("n2")),
                        Set.of(Goal.CONSOLIDATE),
                        Planning.lowered(0, SearchBudget.DEFAULT.largeGroup())));
            case PREEMPTION -> drain(web(p -> p.requests("3500m", "1Gi").priority(10)));
            // The first pod ties between a and b, and the second fits only on an empty b.
            case UNCERTAIN ->
                drain(web(p -> p.requests("3", "1Gi"))
                        .nodes("a", "b")
                        .deployment(
                                "shop/pinned",
                                p -> p.requests("2", "1Gi")
                                        .spec("nodeSelector: {kubernetes.io/hostname: b}")
                                        .on("n1")));
            case NAMESPACE_SELECTOR ->
                drain(
                        web(p -> p.spec("nodeSelector: {kubernetes.io/hostname: n1}"))
                                .object(
                                        "{apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {openshift.io/node-selector: kubernetes.io/hostname=home}}}"));
            case POD_SECURITY ->
                drain(
                        web(p -> p.spec("hostPID: true"))
                                .object(
                                        "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}"));
            case NODE_NAME ->
                Planning.load(web(p -> p.controller("template: {spec: {nodeName: n1, containers: [{name: app}]}}")))
                        .simulate(new SimulateOptions().changes(List.of(Change.of(Change.Kind.REMOVE_NODES, "n1"))))
                        .report()
                        .workloads()
                        .stream()
                        .map(SimulationReport.Workload::code)
                        .toList();
            case UNMODELLED -> drain(web(p -> p.spec("schedulerName: volcano")));
            case CONTROL_PLANE -> verify(cluster.node("n2", n -> n.role("control-plane")), "1 remove n2");
            case NODE_POOL ->
                verify(
                        cluster.node("n2", n -> n.label("karpenter.sh/nodepool", "frozen"))
                                .object(
                                        "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: frozen}, spec: {disruption: {budgets: [{nodes: '0'}]}}}"),
                        "1 remove n2");
            case NO_CONTROLLER -> drain(cluster.barePods("shop/bare", p -> p.on("n1")));
            case JOB -> drain(cluster.job("shop/batch", p -> p.on("n1")));
            case CUSTOM_RESOURCE -> drain(cluster.ownedBy("example.com/v1", "Database", "shop/db", p -> p.on("n1")));
            case SYSTEM_CRITICAL -> drain(web(p -> p.priority(2_000_000_000)));
            case LOCAL_STORAGE -> drain(web(p -> p.spec("volumes: [{name: v, emptyDir: {}}]")));
            case OPT_OUT -> drain(web(p -> p.annotation("karpenter.sh/do-not-disrupt", "true")));
            case SINGLE_REPLICA -> consolidate(web(), "protections: {singleReplicas: true}");
            case PERSISTENT_VOLUME_CLAIM -> consolidate(web(p -> p.spec(CLAIM)), "protections: {withClaims: true}");
            case NO_POD_DISRUPTION_BUDGET -> consolidate(web(), "protections: {withoutBudget: true}");
            case PRIORITY -> consolidate(web(p -> p.priority(10)), "protections: {minPriority: 10}");
            case MIN_REPLICAS -> consolidate(web(), "protections: {minReplicas: 2}");
            case MIN_POD_AGE -> consolidate(web(), "protections: {minPodAge: 1h}");
            case OUT_OF_SCOPE -> consolidate(web(), "scope: {nodes: {exclude: [n1]}}");
            case ABOVE_THRESHOLD ->
                consolidate(web(p -> p.requests("2", "1Gi")), "consolidate: {onlyBelow: {cpu: 40}}");
            case MIN_SAVINGS -> consolidate(web(), "consolidate: {minSavings: 100}");
            case AUTOSCALER ->
                drain(new ClusterBuilder()
                        .node("n1")
                        .node("n2", n -> n.label(Node.KARPENTER_POOL, "default"))
                        .deployment("karpenter/karpenter", p -> p.on("n1")));
            case MIN_NODES -> consolidate(web(), "consolidate: {minNodes: {default: 2}}");
            case ON_DEMAND ->
                consolidate(
                        differingIn(Node.CAPACITY_TYPE, "on-demand", "spot").barePods("shop/anchor", p -> p.on("n2")),
                        "protections: {onDemand: true}");
            case REDUNDANCY -> consolidate(web(p -> p.on("home")), "");
            case LOCAL_VOLUME -> consolidate(cluster.localVolume("shop/data", "n1"), "");
            case GANG ->
                consolidate(
                        cluster.deployment(
                                "shop/ring",
                                p -> p.label("scheduling.x-k8s.io/pod-group", "ring")
                                        .on("n1", "home")),
                        "");
            case AWAITED ->
                verify(
                        cluster.deployment(
                                "shop/waiting", p -> waitsForN1(p.spec(Specs.together("absent", Node.HOSTNAME)))),
                        "1 remove n1");
            case AFFINITY_TARGET ->
                plan(
                        new ClusterBuilder()
                                .node("n1", n -> n.role("master"))
                                .node("n2")
                                .deployment("shop/web", p -> p.on("n1"))
                                .barePods("shop/api", p -> p.on("n1").spec(Specs.together("web", Node.HOSTNAME))),
                        "goals: [roles]");
            case RESOURCE_QUOTA ->
                restart(
                        web().object(
                                        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: shop}, spec: {hard: {pods: 2}}}"));
            case LIMIT_RANGE ->
                restart(
                        web(p -> p.requests("2", "1Gi"))
                                .object(
                                        "{apiVersion: v1, kind: LimitRange, metadata: {name: l, namespace: shop}, spec: {limits: [{type: Container, max: {cpu: 1}}]}}"));
            case PRIORITY_CLASS ->
                restart(
                        web(p -> p.spec("priorityClassName: gone"))
                                .object(
                                        "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: other}, value: 1}"));
            case RUNTIME_CLASS ->
                restart(web(p -> p.spec("runtimeClassName: gone"))
                        .object("{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: other}}"));
            case PAUSED -> restart(web(p -> p.controller("paused: true")));
            case SCHEDULING_GATES -> restart(web(p -> p.spec("schedulingGates: [{name: wait}]")));
            case NOT_MIGRATABLE ->
                Planning.load(
                                cluster.ownedBy("kubevirt.io/v1", "VirtualMachineInstance", "vms/erp", p -> p.on("n1"))
                                        .object(
                                                "{apiVersion: kubevirt.io/v1, kind: VirtualMachineInstance, metadata: {name: erp, namespace: vms}, spec: {evictionStrategy: LiveMigrate}, status: {conditions: [{type: LiveMigratable, status: 'False'}]}}"))
                        .preflight(new PreflightOptions())
                        .stalls()
                        .stream()
                        .map(Preflight.Stall::code)
                        .toList();
            case POD_NOT_READY ->
                restart(cluster.statefulSet("shop/web", p -> p.on("n1", "n1").unready(1)));
            case MEASURED_USE ->
                consolidate(web().using("shop/web", 1, "2", "1Gi").using("shop/anchor", 1, "2", "1Gi"), "");
            case HEADROOM -> consolidate(web(p -> p.requests("2", "1Gi")), "consolidate: {headroom: 50}");
            case LIMIT -> consolidate(web(), "limits: {maxEvictions: 0}");
            case WORKLOAD_BUDGET ->
                verify(web(p -> p.on("n1")), "1 cordon n1", "1 evict shop/web-0 n1", "1 evict shop/web-1 n1");
            case OUT_OF_DATE -> verify(web(), "1 evict shop/web-0 home");
            case FOREIGN_CORDON -> verify(cluster.node("n2", NodeBuilder::cordoned), "1 uncordon n2");
            case CORDON_LEFT -> verify(cluster, "1 cordon n1");
            case NODE_HEALTH ->
                drain(new ClusterBuilder()
                        .node("n1")
                        .node("n2", n -> n.merge("status: {conditions: [{type: PIDPressure, status: 'True'}]}"))
                        .deployment("shop/web", p -> p.on("n1")));
            case OPERATING_SYSTEM -> drain(differingIn("kubernetes.io/os", "linux", "windows"));
            case ARCHITECTURE -> drain(differingIn("kubernetes.io/arch", "amd64", "arm64"));
            case VIRTUAL_NODE -> verify(cluster.node("n2", n -> n.label("type", "virtual-kubelet")), "1 remove n2");
            case MISSING_PODS ->
                verify(
                        cluster.daemonSet("kube-system/agent", p -> p.on("home"))
                                .node("clock", n -> n.merge("metadata: {creationTimestamp: '2025-01-02T00:00:00Z'}")),
                        "1 remove n1");
            case EVICTED_TWICE -> verify(web(), "1 cordon n1", "1 evict shop/web-0 n1", "2 evict shop/web-0 n1");
        };
    }

    private static ClusterBuilder differingIn(String label, String own, String other) {
        return new ClusterBuilder()
                .node("n1", n -> n.label(label, own))
                .node("n2", n -> n.label(label, other))
                .deployment("shop/web", p -> p.on("n1"));
    }

    private ClusterBuilder web() {
        return web(pods -> {});
    }

    private ClusterBuilder web(Consumer<PodsBuilder> settings) {
        return cluster.deployment("shop/web", pods -> settings.accept(pods.on("n1")));
    }

    private static void waitsForN1(PodsBuilder pods) {
        pods.requests("3", "1Gi")
                .spec("nodeSelector: {kubernetes.io/hostname: n1}")
                .pending(1);
    }

    private static List<String> restart(ClusterBuilder cluster) {
        return Planning.simulate(cluster, "", "restart shop/web").report().workloads().stream()
                .map(SimulationReport.Workload::code)
                .toList();
    }

    private static List<String> drain(ClusterBuilder cluster) {
        return codes(Planning.load(cluster).plan(new PlanOptions().drain(List.of("n1"))));
    }

    private static List<String> consolidate(ClusterBuilder cluster, String policy) {
        return plan(cluster, "goals: [consolidate]\n" + policy);
    }

    private static List<String> plan(ClusterBuilder cluster, String policy) {
        return codes(Planning.plan(cluster, policy));
    }

    private static List<String> codes(Plan plan) {
        return plan.blocked().stream().map(Blocked::code).toList();
    }

    private List<String> verify(ClusterBuilder against, String... steps) throws IOException {
        return Stream.ofNullable(Planning.verify(against, directory, steps).failure())
                .map(Verification.Failure::code)
                .toList();
    }
}
