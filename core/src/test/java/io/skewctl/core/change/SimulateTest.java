package io.skewctl.core.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.SimulationReport;
import io.skewctl.core.scheduler.TieBreaker;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.Clusters;
import io.skewctl.core.testing.Planning;
import io.skewctl.core.testing.Specs;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateTest {
    private final ClusterBuilder cluster = new ClusterBuilder()
            .node("a", n -> n.zone("a"))
            .node("b", n -> n.zone("b"))
            .node("c", n -> n.zone("c"));

    /** Such as {@code web stuck 3/3 pending 1 fewest 3 InterPodAffinity}. */
    private List<String> rows(String manifests, String... changes) {
        return Planning.simulate(cluster, manifests, changes).report().workloads().stream()
                .map(row -> (row.workload().replaceAll(".*/", "") + " "
                                + row.outcome().name().toLowerCase(Locale.ROOT) + " " + row.ready() + "/" + row.wanted()
                                + " pending " + row.pending() + " fewest " + row.fewestReady() + " "
                                + Objects.toString(row.code(), ""))
                        .strip())
                .toList();
    }

    private static String manifest(String kind, String name, String spec, String podSpec) {
        return "{apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {%s selector: {matchLabels: {app: %2$s}}, template: {metadata: {labels: {app: %2$s}}, spec: {%s}}}}"
                .formatted(kind, name, spec, podSpec);
    }

    private static String containers(String image, String cpu) {
        return "containers: [{name: main, image: '" + image + "', resources: {requests: {cpu: " + cpu + "}}}]";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        ""                                                           | web stuck 3/3 pending 1 fewest 3 InterPodAffinity
        strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}  | web done 3/3 pending 0 fewest 2
        strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 5%}} | web done 3/3 pending 0 fewest 2
        strategy: {rollingUpdate: {maxUnavailable: 67%}}             | web done 3/3 pending 0 fewest 1
        strategy: {type: Recreate}                                   | web done 3/3 pending 0 fewest 0
        """)
    void aRolloutFollowsItsStrategy(String strategy, String row) {
        cluster.deployment(
                "shop/web",
                p -> p.on("a", "b", "c").spec(Specs.apart("web", Node.HOSTNAME)).controller(strategy));

        assertThat(rows("", "restart shop/Deployment/web")).containsExactly(row);
    }

    @ParameterizedTest
    @CsvSource({
        "12, web stuck 9/12 pending 6 fewest 3 NodeResourcesFit",
        "2, web stuck 2/2 pending 1 fewest 2 NodeResourcesFit"
    })
    void scalingAStuckRolloutResizesBothReplicaSets(int replicas, String row) {
        cluster.deployment("shop/web", p -> p.on("a", "a", "b", "c"));

        assertThat(rows(
                        manifest("Deployment", "web", "", containers("web:2", "1000")),
                        "apply -",
                        "scale shop/web=" + replicas))
                .containsExactly(row);
    }

    @ParameterizedTest
    @CsvSource({
        "v1.34.1, 3, 4",
        "v1.35.3, 3, 2",
        "v1.35.4, 3, 4",
        "v1.36.0, 3, 4",
        "v1.37.0, 3, 2",
        "v1.37.0, 50%, 3",
        "v1.37.0, 1%, 4"
    })
    void aStatefulSetHasMaxUnavailableWhereItIsOnByDefault(String version, String most, int fewest) {
        cluster.node("d", n -> n.version(version))
                .statefulSet(
                        "shop/db",
                        p -> p.on("d", 5)
                                .controller("updateStrategy: {rollingUpdate: {maxUnavailable: " + most + "}}"));

        assertThat(rows("", "restart all")).containsExactly("db done 5/5 pending 0 fewest " + fewest);
    }

    @Test
    void aStuckRolloutGetsCuresThatWereTried() {
        cluster.deployment("shop/web", p -> p.on("a", "b", "c").spec(Specs.apart("web", Node.HOSTNAME)));
        SimulationReport report = Planning.simulate(cluster, "", "restart all").report();

        assertThat(report.workloads().get(0).fix()).contains("maxUnavailable: 1");
        assertThat(report.nodesNeeded().count()).isEqualTo(1);
        assertThat(report.assurance()).isEqualTo(Plan.Assurance.PROVED);
    }

    @Test
    void matchLabelKeysKeepsRevisionsApart() {
        cluster.deployment(
                "shop/web",
                p -> p.on("a", "b", "c")
                        .spec(Specs.apart("web", Node.HOSTNAME + ", matchLabelKeys: [pod-template-hash]")));

        assertThat(rows("", "restart all")).containsExactly("web done 3/3 pending 0 fewest 3");
        assertThat(rows("", "restart all", "scale shop/web=4"))
                .containsExactly("web short 3/4 pending 1 fewest 3 InterPodAffinity");
    }

    @Test
    void aManifestThatAlreadyRunsChangesNothingAndKeepsTheReplicas() {
        cluster.deployment("shop/web", p -> p.request("cpu", "500m").on("a", "b"));

        assertThat(rows(manifest("Deployment", "web", "", containers("web:1", "0.5")), "apply -"))
                .isEmpty();
        assertThat(rows(manifest("Deployment", "web", "", containers("web:2", "0.5")), "apply -"))
                .containsExactly("web done 2/2 pending 0 fewest 2");
    }

    @Test
    void aSidecarIsInjectedIntoNewRevisionsAndNewWorkloads() {
        cluster.deployment(
                "shop/web",
                p -> p.request("cpu", "1")
                        .on("a")
                        .merge(
                                "spec: {containers: [{name: main, image: 'web:1', resources: {requests: {cpu: 1}}}, {name: proxy, resources: {requests: {cpu: 100m}}}]}"));
        SimulationReport report = Planning.simulate(
                        cluster,
                        manifest("Deployment", "web", "", containers("web:2", "200m")) + "\n---\n"
                                + manifest("Deployment", "api", "", containers("api:1", "300m")),
                        "apply -")
                .report();

        assertThat(report.after().stream()
                        .mapToLong(node -> node.requested().get("cpu"))
                        .sum())
                .isEqualTo(700);
        assertThat(report.header().warnings()).anyMatch(warning -> warning.contains("proxy"));
    }

    @Test
    void aReplicaSetRanksItsPodsOnce() {
        cluster.deployment("shop/web", p -> p.on("a", 3).on("b", 2));

        assertThat(Planning.simulate(cluster, "", "scale shop/web=2").report().after())
                .extracting(node -> node.requested().get("pods"))
                .containsExactly(0L, 2L, 0L);
    }

    @Test
    void aStatefulSetStartsInOrderAndStopsAtItsPartition() {
        cluster.statefulSet(
                "shop/db",
                p -> p.request("cpu", "3").on("a", "b").controller("updateStrategy: {rollingUpdate: {partition: 1}}"));

        assertThat(rows("", "scale shop/db=6")).containsExactly("db short 3/6 pending 1 fewest 2 NodeResourcesFit");
        assertThat(rows("", "restart shop/db")).containsExactly("db done 2/2 pending 0 fewest 1");
        assertThat(rows("", "scale shop/db=1", "restart shop/db")).containsExactly("db done 1/1 pending 0 fewest 1");
    }

    @Test
    void aNewStatefulSetsVolumesHoldItsPodsToTheirZones() {
        cluster.barePods("shop/any", p -> p.on("a"))
                .object(
                        "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: disk, volumeBindingMode: WaitForFirstConsumer}");
        String set = manifest(
                "StatefulSet",
                "db",
                "replicas: 3, volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: disk}}],",
                containers("db:1", "3"));

        assertThat(rows(set, "apply -", "add-nodes b=1", "remove-nodes c"))
                .containsExactly("db short 2/3 pending 1 fewest 0 VolumeBinding");
    }

    @Test
    void aFailedNodeKeepsItsStatefulPodAndStaysASpreadDomain() {
        cluster.statefulSet("shop/db", p -> p.on("a", "b"))
                .deployment("shop/web", p -> p.on("a", "a", "b", "c").spec(Specs.spread("web", Node.ZONE, 1)))
                .deployment("shop/api", p -> p.on("a", "b"));

        assertThat(rows("", "fail-nodes zone=a"))
                .containsExactly(
                        "db short 1/2 pending 0 fewest 1 NodeNotReady",
                        "web short 2/4 pending 2 fewest 2 PodTopologySpread",
                        "api done 2/2 pending 0 fewest 1");
    }

    @Test
    void preemptionAvoidsABudgetAndThenTakesTheLowestPriority() {
        cluster.deployment(
                        "shop/guarded", p -> p.request("cpu", "4").priority(1).on("a"))
                .budget("shop/guarded", "minAvailable: 1")
                .deployment("shop/low", p -> p.request("cpu", "4").priority(2).on("b"))
                .deployment("shop/mid", p -> p.request("cpu", "4").priority(3).on("c"))
                .deployment("shop/high", p -> p.request("cpu", "1").priority(9));

        assertThat(Planning.simulate(cluster, "", "scale shop/high=1").report().preempted())
                .startsWith("shop/low-0");
    }

    @Test
    void aDaemonSetFollowsNodesAndRollsOneByOne() {
        cluster.daemonSet("shop/agent", p -> p.request("cpu", "1").on("a", "b", "c"));

        assertThat(rows("", "add-nodes a=1", "restart shop/agent"))
                .containsExactly("agent done 4/4 pending 0 fewest 3");
        assertThat(rows("", "taint a x:NoExecute")).containsExactly("agent done 2/2 pending 0 fewest 2");
    }

    @Test
    void theMostReplicasAreThoseThatFitAndNodesAreCounted() {
        cluster.deployment("shop/web", p -> p.request("cpu", "1").on("a"));

        assertThat(rows("", "scale shop/web=max")).containsExactly("web done 12/12 pending 0 fewest 1");
        assertThat(Planning.simulate(cluster, "", "scale shop/web=29")
                        .report()
                        .nodesNeeded()
                        .count())
                .isEqualTo(5);
        assertThat(rows("", "cordon a,b", "scale shop/web=max")).containsExactly("web done 5/5 pending 0 fewest 1");
    }

    @Test
    void autoscalersGoToTheirMaximumAndAJobKeepsItsParallelism() {
        cluster.deployment("shop/web", p -> p.on("a"))
                .object(
                        "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: shop}, spec: {maxReplicas: 7, scaleTargetRef: {kind: Deployment, name: web}}}");

        assertThat(rows("", "hpa-max")).containsExactly("web done 7/7 pending 0 fewest 1");
        assertThat(rows(
                        "{apiVersion: batch/v1, kind: Job, metadata: {name: batch}, spec: {parallelism: 5, completions: 4, template: {spec: {restartPolicy: Never, "
                                + containers("x", "3") + "}}}}",
                        "apply -"))
                .containsExactly("batch short 3/4 pending 1 fewest 0 NodeResourcesFit");
    }

    @Test
    void mostAllocatedPacksARestart() {
        cluster.barePods("shop/base", p -> p.requests("2", "8Gi").on("a"))
                .deployment("shop/web", p -> p.requests("1", "4Gi").on("b"));

        assertThat(Planning.simulate(cluster, "", "scoring MostAllocated", "restart all")
                        .report()
                        .after()
                        .get(0)
                        .requested())
                .containsEntry("pods", 2L);
        assertThat(Planning.simulate(cluster, "", "restart all")
                        .report()
                        .after()
                        .get(0)
                        .requested())
                .containsEntry("pods", 1L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        scale shop/Deployment/wbe=2 | did you mean "shop/Deployment/web"
        scale shop/web              | write WORKLOAD=N
        scale shop/web=-1           | --scale shop/web=-1
        fail-nodes zone=x           | no node matches zone=x
        cordon d*                   | has no node d*
        taint a x                   | KEY[=VALUE]:EFFECT
        max-skew shop/web=2         | has no topologySpreadConstraints
        hpa-max                     | no HorizontalPodAutoscalers
        apply -                     | stdin: there are no manifests
        """)
    void badInputNamesItsCause(String change, String message) {
        cluster.deployment("shop/web", p -> p.on("a"));

        assertThatThrownBy(() -> rows("", change))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aClusterThatKeepsCreatingPodsIsStopped() {
        Snapshot snapshot = cluster.deployment("shop/web", p -> p.on("a").controller("replicas: 50"))
                .snapshot();
        Cluster plane = Clusters.of(snapshot);
        plane.runControllers(TieBreaker.EXPECTED, 10);
        plane.workloads().watch(snapshot.workloadOf(snapshot.pods().get(0)));

        assertThat(plane.settle()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    apps/v1        | Deployment              | spec: {replicas: 2000000000}             | spec.replicas
    apps/v1        | StatefulSet             | spec: {replicas: 150001}                 | spec.replicas
    apps/v1        | ReplicaSet              | status: {replicas: 2000000000}           | status.replicas
    batch/v1       | Job                     | spec: {parallelism: 2000000000}          | spec.parallelism
    batch/v1       | Job                     | status: {active: 2000000000}             | status.active
    autoscaling/v2 | HorizontalPodAutoscaler | spec: {minReplicas: 2000000000, scaleTargetRef: {kind: Deployment, name: web}} | spec.minReplicas
    """)
    void aSnapshotWithMorePodsThanAClusterHoldsIsRefused(String version, String kind, String fields, String path) {
        cluster.deployment("shop/web", p -> p.on("a"))
                .object("{apiVersion: %s, kind: %s, metadata: {name: many, namespace: shop}, %s}"
                        .formatted(version, kind, fields));

        assertThatThrownBy(cluster::snapshot)
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(path, "at most 150000");
    }

    @Test
    void aJobsParallelismIsLimitedUnlessItsCompletionsAre() {
        cluster.deployment("shop/web", p -> p.on("a"));
        String job =
                "{apiVersion: batch/v1, kind: Job, metadata: {name: batch}, spec: {parallelism: 2000000000, %s template: {spec: {restartPolicy: Never, "
                        + containers("a", "10m") + "}}}}";

        assertThatThrownBy(() -> rows(job.formatted(""), "apply -"))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("spec.parallelism", "at most 150000");
        assertThat(rows(job.formatted("completions: 2,"), "apply -"))
                .containsExactly("batch done 2/2 pending 0 fewest 0");
    }

    @Test
    void theSearchForRoomStartsWhereTheTotalsEndAndStillFindsTheFewest() {
        cluster.deployment("shop/web", p -> p.on("a"));
        SimulationReport report = Planning.simulate(
                        cluster, manifest("Deployment", "big", "replicas: 1000,", containers("a", "100m")), "apply -")
                .report();
        long aNode = report.after().get(2).requested().get("pods");

        assertThat(report.nodesNeeded().count())
                .isEqualTo((report.workloads().get(0).pending() + aNode - 1) / aNode);
    }

    @Test
    void ordinalsMayHaveTenDigits() {
        cluster.deployment("shop/web", p -> p.on("a"));
        String set = manifest("StatefulSet", "db", "replicas: 3, ordinals: {start: START},", containers("a", "10m"));

        assertThat(rows(set.replace("START", "999999999"), "apply -"))
                .containsExactly("db done 3/3 pending 0 fewest 0");
        assertThat(rows(set.replace("START", "2000000000"), "apply -"))
                .containsExactly("db done 3/3 pending 0 fewest 0");
        assertThatThrownBy(() -> rows(set.replace("START", "2147483646"), "apply -"))
                .hasMessageContainingAll("spec.ordinals.start", "at most");
    }

    @Test
    void aMaximumPastTheLimitIsRefusedAndNotCutDown() {
        cluster.deployment("shop/web", p -> p.on("a"))
                .object(
                        "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: shop}, spec: {maxReplicas: 2000000000, scaleTargetRef: {kind: Deployment, name: web}}}");

        assertThatThrownBy(() -> rows("", "hpa-max"))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("shop/web", "2,000,000,000");
    }
}
