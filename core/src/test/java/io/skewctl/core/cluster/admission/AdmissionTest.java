package io.skewctl.core.cluster.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.Clusters;
import io.skewctl.core.testing.NodeBuilder;
import io.skewctl.core.testing.Planning;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
    private static final String SMALL = "containers: [{name: app, resources: {requests: {cpu: 500m}}}]";
    private static final String LARGE = "containers: [{name: app, resources: {requests: {cpu: 2}}}]";
    private static final String MESHED =
            "containers: [{name: proxy, resources: {requests: {cpu: 100m}}}, {name: app, resources: {requests: {cpu: 500m}}}]";
    private static final String TOLERATES = ", tolerations: [{key: spot, operator: Exists}]";

    private final ClusterBuilder cluster = new ClusterBuilder().nodes("n1", "n2");

    @Test
    void aResizedPodComesBackWithTheLargerRequestAndItsSidecar() {
        assertThat(cpu(replacement(true, LARGE, MESHED))).isEqualTo(2100);
    }

    @Test
    void aRequestAboveTheTemplatesIsKept() {
        assertThat(cpu(replacement(true, SMALL, LARGE))).isEqualTo(2000);
    }

    @Test
    void withoutATemplateTheReplacementIsACopy() {
        assertThat(cpu(replacement(true, "", MESHED))).isEqualTo(600);
    }

    @Test
    void replicasWithOnlyInjectionsKeepTheirOneClass() {
        Placement placement = place(true, SMALL, MESHED + TOLERATES + ", nodeSelector: {tier: gold}");
        PodClass shared = placement.originals().get(0).podClass();

        assertThat(Clusters.of(placement).replacementOf(placement.originals().get(1)))
                .isSameAs(shared);
    }

    @Test
    void aControllersPodIsMadeAgainOnlyForAnotherTemplate() {
        Placement placement = place(true, SMALL, MESHED);
        Controller set =
                placement.snapshot().controllerOf(placement.originals().get(0).pod());
        PodFactory factory = new PodFactory(placement.snapshot());
        PodSpec first = factory.create(set, set.id()).orElseThrow().spec();
        Controller edited = set.withTemplate(
                new Controller.Template(
                        set.template().labels(), set.template().spec().withGate()),
                null);

        assertThat(factory.create(set.withReplicas(9, 9), set.id())
                        .orElseThrow()
                        .spec())
                .isSameAs(first);
        assertThat(factory.create(edited, set.id()).orElseThrow().spec().gated())
                .isTrue();
        assertThat(factory.create(set, set.id()).orElseThrow().spec()).isEqualTo(first);
    }

    @Test
    void aPodOfAnOlderRevisionLendsTheNextNoneOfItsTemplatesLabels() {
        Placement placement = place(true, SMALL, SMALL);
        Controller set =
                placement.snapshot().controllerOf(placement.originals().get(0).pod());
        Map<String, String> labels = Map.of("app", "next", Pod.REVISION, "new");
        Controller rolling =
                set.withTemplate(new Controller.Template(labels, set.template().spec()), null);
        // As the result of a rollout that is stuck: the new template, and only old pods.
        Snapshot stuck = placement
                .snapshot()
                .toBuilderWithoutPods()
                .controllers(List.of(rolling))
                .pods(placement.snapshot().pods().stream()
                        .map(pod -> pod.withLabels(Map.of("app", "web", Pod.REVISION, "old")))
                        .toList())
                .build();

        Pod next = new PodFactory(stuck).create(rolling, rolling.id()).orElseThrow();

        assertThat(next.labels()).isEqualTo(labels);
        assertThat(rolling.isNewerThan(next)).isFalse();
    }

    @Test
    void anEditedTemplateReplacesSelectorsAndTolerations() {
        PodSpec spec = replacement(
                false, SMALL + ", nodeSelector: {tier: gold}", SMALL + TOLERATES + ", nodeSelector: {tier: tin}");

        assertThat(spec.nodeConstraints().nodeSelector()).hasToString("tier=gold");
        assertThat(spec.tolerations()).isEmpty();
    }

    @Test
    void aResourceThatOnlyTheTemplateRequestsIsCounted() {
        place(false, "containers: [{name: app, resources: {limits: {example.com/gpu: 1}}}]", SMALL);

        assertThat(Planning.blocked(Planning.load(cluster).plan(new PlanOptions().drain(List.of("n1")))))
                .containsExactly("n1 NodeResourcesFit");
    }

    @Test
    void anotherTemplateKeepsTheInjectionsAndNothingOfTheOldOne() {
        Placement placement = place(true, LARGE + TOLERATES, MESHED.replace("500m", "2") + TOLERATES);
        PodSpec next = new ClusterBuilder()
                .node("n1")
                .barePods(
                        "shop/next",
                        p -> p.container("name: app").requests("1", "1Gi").on("n1"))
                .snapshot()
                .pods()
                .get(0)
                .spec();

        PodSpec spec = new PodFactory(placement.start())
                .replacementOf(
                        placement.originals().get(0).pod(),
                        placement
                                .start()
                                .controllerOf(placement.originals().get(0).pod())
                                .withTemplate(new Controller.Template(Map.of(), next), null))
                .spec();

        assertThat(cpu(spec)).isEqualTo(1100);
        assertThat(spec.tolerations()).isEmpty();
    }

    @Test
    void theNamespacesSelectorReplacesItsEarlierOne() {
        cluster.object(
                "{apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {scheduler.alpha.kubernetes.io/node-selector: tier=gold}}}");

        assertThat(replacement(true, SMALL, SMALL + ", nodeSelector: {tier: tin}")
                        .nodeConstraints()
                        .nodeSelector())
                .hasToString("tier=gold");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            updatePolicy: {}                                                                           | 3100
            updatePolicy: {updateMode: Initial}                                                        | 3100
            updatePolicy: {updateMode: "Off"}                                                          | 600
            resourcePolicy: {containerPolicies: [{containerName: "*", mode: "Off"}]}                   | 600
            resourcePolicy: {containerPolicies: [{containerName: app, controlledResources: [memory]}]} | 600
            """)
    void anAutoscalerGivesItsRecommendation(String policy, long cpu) {
        cluster.object(
                "{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: web, namespace: shop},"
                        + " spec: {targetRef: {kind: Deployment, name: web}, " + policy + "},"
                        + " status: {recommendation: {containerRecommendations: [{containerName: app, target: {cpu: 3}}]}}}");

        assertThat(cpu(replacement(true, SMALL, MESHED))).isEqualTo(cpu);
    }

    private static long cpu(PodSpec spec) {
        return spec.demand().requests().cpu();
    }

    private PodSpec replacement(boolean owned, String template, String pod) {
        Placement placement = place(owned, template, pod);
        return Clusters.of(placement)
                .replacementOf(placement.originals().get(0))
                .spec();
    }

    /** Two pods on n1, of a ReplicaSet that is bare unless it is {@code owned} by a Deployment. */
    private Placement place(boolean owned, String template, String pod) {
        String owner = "ownerReferences: [{apiVersion: apps/v1, kind: %s, name: web, controller: true}]";
        cluster.object("{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web, namespace: shop, "
                + (owned ? owner.formatted("Deployment") : "labels: {}") + "}, spec: {replicas: 2, template: {spec: {"
                + template + "}}}}");
        for (String name : List.of("web-a", "web-b")) {
            cluster.object("{apiVersion: v1, kind: Pod, metadata: {name: " + name + ", namespace: shop, "
                    + owner.formatted("ReplicaSet") + "}, spec: {nodeName: n1, " + pod
                    + "}, status: {phase: Running}}");
        }
        return new Placement(cluster.snapshot());
    }

    @Test
    void aDaemonOnANewNodeFollowsItsTemplate() {
        Snapshot snapshot = new ClusterBuilder()
                .node("n1")
                .daemonSet(
                        "shop/agent",
                        p -> p.requests("1", "1Gi")
                                .on("n1")
                                .merge("spec: {containers: [{name: main, resources: {requests: {cpu: 100m}}}]}"))
                .snapshot();

        assertThat(Clusters.of(snapshot).daemonSets().roomOn(NodeBuilder.spare("new", n -> {}))[NodeTable.CPU])
                .isEqualTo(3000);
    }
}
