package io.skewctl.core.cluster.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.PreflightOptions;
import io.skewctl.core.Simulated;
import io.skewctl.core.Skewctl;
import io.skewctl.core.document.Documents;
import io.skewctl.core.model.Controller;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.report.Plan;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.Clusters;
import io.skewctl.core.testing.Planning;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each answer must be the same from the dump, its redacted copy and its saved copy. */
class PodSecurityAdmissionTest {
    private static final String PLAIN = "dnsPolicy: ClusterFirst, containers: [{name: app, image: a}]";
    private static final String CUT_DOWN = "containers: [{name: app, image: a}]";
    private static final String PRIVILEGED = "containers: [{name: app, image: a, securityContext: {privileged: true}}]";
    private static final String HARDENED = "containers: [{name: app, image: a, securityContext: {runAsNonRoot: true,"
            + " allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}}]";
    private static final String RESTART = "restart shop/Deployment/web";
    private static final String STUCK = "web stuck 1/1 PodSecurity";

    private final ClusterBuilder cluster = new ClusterBuilder().nodes("n1", "n2");

    private static String namespace(String level, String version) {
        return """
                {apiVersion: v1, kind: Namespace, metadata: {name: shop,
                 labels: {pod-security.kubernetes.io/enforce: %s, pod-security.kubernetes.io/enforce-version: %s}}}
                """.formatted(level, version);
    }

    private static String deployment(String name, String metadata, String spec) {
        return """
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: %1$s, namespace: shop, %2$s},
                 spec: {selector: {matchLabels: {app: %1$s}}, template: {metadata: {labels: {app: %1$s}}, spec: {%3$s}}}}
                """.formatted(name, metadata, spec);
    }

    private void running(String level, String template, String pod) {
        cluster.object(namespace(level, "latest"));
        web("", template, pod);
    }

    private void web(String metadata, String template, String pod) {
        cluster.object(deployment("web", metadata, template))
                .object("""
                {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-h, namespace: shop,
                   ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, controller: true}]},
                 spec: {replicas: 1, selector: {matchLabels: {app: web, pod-template-hash: h}},
                   template: {metadata: {labels: {app: web, pod-template-hash: h}}, spec: {%s}}}}
                """.formatted(template))
                .object("""
                {apiVersion: v1, kind: Pod, metadata: {name: web-h-a, namespace: shop, labels: {app: web, pod-template-hash: h},
                   ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-h, controller: true}]},
                 spec: {nodeName: n1, %s}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
                """.formatted(pod));
    }

    private static Skewctl.Builder reading(String text) {
        return Skewctl.builder().snapshot("dump", new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    private List<Skewctl> copies() {
        Skewctl raw = reading(cluster.json()).load();
        return List.of(
                raw,
                reading(reading(cluster.json()).redact()).load(),
                reading(raw.toSnapshot()).load());
    }

    private static Plan drain(Skewctl cluster) {
        return cluster.plan(new PlanOptions().drain(List.of("n1")));
    }

    private void assertDrain(boolean refused) {
        assertThat(copies())
                .allSatisfy(copy -> assertThat(Planning.blocked(drain(copy)))
                        .isEqualTo(refused ? List.of("n1 PodSecurity") : List.of()));
    }

    private void assertOutcome(String expected, String manifests, String... changes) {
        assertThat(copies())
                .allSatisfy(copy -> assertThat(Planning.outcomes(Planning.simulate(copy, manifests, changes)))
                        .containsExactly(expected));
    }

    @Test
    void aPodThatIsOlderThanTheLabelIsNotEvicted() {
        running("baseline", PRIVILEGED, PRIVILEGED);

        assertDrain(true);
        assertOutcome(STUCK, "", RESTART);
        assertThat(drain(Planning.load(cluster)).blocked().get(0).reason())
                .endsWith(
                        "the namespace shop enforces the Pod Security level baseline, and the pod has privileged: true"
                                + " (those that run are older than the label, or have an exemption that no snapshot shows)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        privileged | latest | 1.34 | false
        baseline   | latest | 1.34 | true
        baseline   | latest | 1.33 | false
        baseline   | v1.33  | 1.34 | false
        baseline   | v1.99  | 1.33 | false
        baseline   | v1.033 | 1.34 | true
        restricted | latest | 1.22 | false
        restricted | latest | 1.23 | true
        Baseline   | v1.33  | 1.34 | true
        """)
    void theLabelsAndTheServerChooseTheChecks(String level, String pinned, String server, boolean refused) {
        String probed = PLAIN.replace("image: a", "image: a, livenessProbe: {tcpSocket: {host: db, port: 1}}");
        cluster.object(namespace(level, pinned));
        web("", probed, probed);

        assertThat(Planning.blocked(
                        drain(reading(cluster.json()).kubeVersion(server).load())))
                .isEqualTo(refused ? List.of("n1 PodSecurity") : List.of());
    }

    @Test
    void whatAWebhookFilledInIsFilledInAgain() {
        running("restricted", PLAIN, HARDENED);

        assertDrain(false);
        assertOutcome("web done 1/1", "", RESTART);
        assertOutcome("api done 1/1", deployment("api", "", PLAIN), "apply -");
        assertOutcome(STUCK, deployment("web", "", PRIVILEGED), "apply -");
    }

    @Test
    void whatAWebhookInjectedCountsAgainstThePod() {
        running(
                "baseline",
                PLAIN,
                PLAIN + ", initContainers: [{name: mesh, securityContext: {capabilities: {add: [NET_ADMIN]}}}]");

        assertDrain(true);
        assertOutcome(STUCK, deployment("web", "", PLAIN.replace("image: a", "image: b")), "apply -");
    }

    @Test
    void aPodOfAnOlderTemplateIsNoSignOfAWebhook() {
        cluster.object(namespace("baseline", "latest"))
                .daemonSet(
                        "shop/agent",
                        p -> p.spec("{" + PLAIN + "}")
                                .merge("spec: {hostPID: true}")
                                .on("n1", "n2"));

        assertOutcome("agent done 2/2", "", "restart shop/DaemonSet/agent");
    }

    @Test
    void openShiftFillsInWhatATemplateLeavesOut() {
        running("restricted", HARDENED, HARDENED);
        assertOutcome("api short 0/1 PodSecurity", deployment("api", "", PLAIN), "apply -");

        cluster.node("n3", node -> node.label("node.openshift.io/os_id", "rhcos"));
        assertOutcome("api done 1/1", deployment("api", "", PLAIN), "apply -");
        assertOutcome("api short 0/1 PodSecurity", deployment("api", "", PRIVILEGED), "apply -");
    }

    @Test
    void aLivePodShowsThatNothingFillsItIn() {
        cluster.node("n3", node -> node.label("node.openshift.io/os_id", "rhcos"));
        running("restricted", PLAIN, PLAIN);

        assertDrain(true);
    }

    @Test
    void aSnapshotWithoutSecuritySettingsRefusesNothingAndSaysSo() {
        running("restricted", CUT_DOWN, CUT_DOWN);

        assertDrain(false);
        assertOutcome("web done 1/1", deployment("web", "", PLAIN.replace("image: a", "image: b")), "apply -");
        assertThat(copies())
                .allSatisfy(copy -> assertThat(copy.analyze().header().warnings())
                        .anyMatch(warning -> warning.startsWith("Pod Security is enforced in shop, but")));
    }

    @Test
    void aManifestThatChangesOnlyItsSecuritySettingsRolls() {
        running("restricted", HARDENED, HARDENED);

        assertOutcome(STUCK, deployment("web", "", PLAIN), "apply -");
    }

    @Test
    void aManifestCanMendAWorkload() {
        running("restricted", PLAIN, PLAIN);

        assertOutcome("web done 1/1", deployment("web", "", HARDENED), "apply -");
    }

    @Test
    void securitySettingsThatAnotherSetOutliveAManifest() {
        String manifest = deployment("web", "", PLAIN);
        cluster.object(namespace("restricted", "latest"));
        web(
                "annotations: {kubectl.kubernetes.io/last-applied-configuration: '"
                        + Documents.toJson(Documents.parse("", manifest).get(0)) + "'}",
                HARDENED,
                HARDENED);

        assertOutcome("web done 1/1", manifest.replace("image: a", "image: b"), "apply -");
    }

    @Test
    void anAppliedNamespaceChangesTheLevel() {
        running("baseline", PLAIN, PLAIN);

        assertOutcome(STUCK, namespace("restricted", "latest"), "apply -", RESTART);
        Simulated alone = Planning.simulate(cluster, namespace("restricted", "latest"), "apply -");
        assertThat(alone.report().header().warnings())
                .anyMatch(warning -> warning.contains("shop/Deployment/web violate"));
    }

    @ParameterizedTest
    @CsvSource({"privileged", "null"})
    void anAppliedNamespaceLiftsIt(String level) {
        running("restricted", PLAIN, PLAIN);

        assertOutcome("web done 1/1", namespace(level, "null"), "apply -", RESTART);
    }

    @ParameterizedTest
    @CsvSource({"strict, latest, 'privileged, baseline or restricted'", "baseline, v1.30.1, such as v1.34"})
    void anAppliedLabelMustBeValid(String level, String version, String message) {
        running("baseline", PLAIN, PLAIN);

        assertThatThrownBy(() -> Planning.simulate(cluster, namespace(level, version), "apply -"))
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"''", "'helm.sh/hook: pre-install'"})
    void aBarePodIsRefusedToo(String annotations) {
        running("restricted", HARDENED, HARDENED);
        String pod = "{apiVersion: v1, kind: Pod, metadata: {name: debug, annotations: {%s}}, spec: {%s}}";

        assertOutcome("debug short 0/1 PodSecurity", pod.formatted(annotations, CUT_DOWN), "apply -");
    }

    @Test
    void anUpgradeThatStallsOnRefusedReplacementsSaysSo() {
        cluster.object(namespace("baseline", "latest"))
                .deployment("shop/web", p -> p.spec("{hostNetwork: true}").on("n1", "n2"))
                .budget("shop/web", "{maxUnavailable: 1}");

        assertThat(reading(cluster.json())
                        .load()
                        .preflight(new PreflightOptions())
                        .stalls())
                .singleElement()
                .satisfies(stall -> {
                    assertThat(stall.reason()).contains("replacements are refused", "Pod Security level baseline");
                    assertThat(stall.fix()).contains("pod-security.kubernetes.io/enforce");
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    ReplicaSet  | replicas: 1                       | ''
    StatefulSet | updateStrategy: {type: OnDelete}  | 'updateRevision: new'
    DaemonSet   | updateStrategy: {type: OnDelete}  | ''
    """)
    void aHardenedPodDoesNotVouchForATemplateThatMayBeNewer(String kind, String spec, String status) {
        cluster.object(namespace("restricted", "latest"))
                .object("""
    {apiVersion: apps/v1, kind: %s, metadata: {name: db, namespace: shop}, status: {%s},
     spec: {%s, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {%s}}}}
    """.formatted(kind, status, spec, PLAIN))
                .object("""
    {apiVersion: v1, kind: Pod, metadata: {name: db-0, namespace: shop, labels: {app: db, controller-revision-hash: old},
       ownerReferences: [{apiVersion: apps/v1, kind: %s, name: db, controller: true}]},
     spec: {nodeName: n1, %s}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
    """.formatted(kind, HARDENED));

        Placement placement = new Placement(cluster.snapshot());
        Admission admission = Clusters.of(placement).admission();
        Controller db =
                placement.snapshot().controllerOf(placement.originals().get(0).pod());

        assertThat(admission.nextPodOf(db, db.id()).flatMap(admission::refusal).map(Obstacle::code))
                .contains(Code.POD_SECURITY);
    }

    @Test
    void aSnapshotWithoutSecuritySettingsCannotShowThatTheyChange() {
        running("baseline", CUT_DOWN, CUT_DOWN);
        String redacted = reading(cluster.json()).redact();

        assertThat(Planning.outcomes(
                        Planning.simulate(reading(redacted).load(), deployment("web", "", PRIVILEGED), "apply -")))
                .noneMatch(outcome -> outcome.contains("stuck"));
    }
}
