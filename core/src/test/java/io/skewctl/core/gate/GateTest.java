package io.skewctl.core.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewctl.core.CheckOptions;
import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Check.Change;
import io.skewctl.core.report.Check.Outcome;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.Severity;
import io.skewctl.core.testing.ClusterBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GateTest {
    private static final String WEB = "role-misplacement/shop/Deployment/web";
    private static final Instant START = Instant.parse(ClusterBuilder.CREATED);
    private static final Instant NOW = START.plus(Duration.ofDays(1));
    private static final String YOUNG = "metadata: {creationTimestamp: '" + NOW.minusSeconds(20) + "'}";

    @TempDir
    Path directory;

    private final CheckOptions options = new CheckOptions().failOn(Severity.WARNING);
    private String policy = "{}";
    private Instant now = NOW;

    /** That many pods of {@code shop/web} on an untainted master, and one on the worker. */
    private static ClusterBuilder misplaced(int pods) {
        return new ClusterBuilder()
                .node("m", n -> n.role("control-plane"))
                .node("w")
                .deployment("shop/web", p -> p.on("w").on("m", pods))
                .deployment("other/api", p -> p.on("w"));
    }

    private Check check(ClusterBuilder cluster) throws IOException {
        return Skewctl.builder()
                .snapshot("cluster", new ByteArrayInputStream(cluster.json().getBytes(StandardCharsets.UTF_8)))
                .policy(Files.writeString(directory.resolve("policy.yaml"), "check: " + policy))
                .now(now)
                .load()
                .check(options);
    }

    private void baseline(String text) throws IOException {
        options.baseline(Files.writeString(directory.resolve("baseline.json"), text));
    }

    private void baseline(String id, String severity, int value) throws IOException {
        baseline("""
                {"kind": "Analysis", "later": [1], "findings": [{"id": "%s", "severity": "%s", "metric": {"value": %d}}]}
                """.formatted(id, severity, value));
    }

    private Check.Result result(ClusterBuilder cluster, String id) throws IOException {
        return check(cluster).results().stream()
                .filter(result -> result.finding().id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    private Outcome outcome(int pods) throws IOException {
        return result(misplaced(pods), WEB).outcome();
    }

    @Test
    void theChosenSeverityFails() throws IOException {
        assertThat(check(misplaced(1)).passed()).isFalse();
        options.failOn(Severity.CRITICAL);
        assertThat(check(misplaced(1)).passed()).isTrue();
        assertThat(outcome(1)).isEqualTo(Outcome.BELOW);
    }

    @Test
    void comparesWithTheBaseline() throws IOException {
        baseline(WEB, "warning", 4);
        assertThat(outcome(3)).isEqualTo(Outcome.KNOWN);
        assertThat(outcome(4)).isEqualTo(Outcome.KNOWN);
        assertThat(result(misplaced(5), WEB).reason()).isEqualTo("Up from 4 to 5 pods since the baseline.");
        assertThat(compared(check(misplaced(0))).fixed())
                .extracting(Check.Earlier::id)
                .containsExactly(WEB);

        baseline(WEB, "info", 9);
        assertThat(result(misplaced(1), WEB).change()).isEqualTo(Change.WORSE);
        baseline(WEB + "2", "warning", 9);
        assertThat(result(misplaced(1), WEB).change()).isEqualTo(Change.NEW);
    }

    @Test
    void theFlagsToleranceBeatsThePolicys() throws IOException {
        baseline(WEB, "warning", 4);
        policy = "{tolerance: 25%}";
        assertThat(outcome(5)).isEqualTo(Outcome.KNOWN);
        assertThat(outcome(6)).isEqualTo(Outcome.FAILED);
        options.tolerance(0.0);
        assertThat(outcome(5)).isEqualTo(Outcome.FAILED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[]",
                "{\"kind\": \"Plan\"}",
                "{\"kind\": \"Analysis\"}",
                "{\"kind\": \"Analysis\", \"findings\": [",
                "{kind: Analysis, findings: [{id: a/b}]}",
                "{kind: Analysis, apiVersion: skewctl/v2, findings: []}"
            })
    void refusesWhatIsNoBaseline(String text) throws IOException {
        baseline(text);
        assertThatThrownBy(() -> check(misplaced(1)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("baseline.json");
    }

    @Test
    void nothingIsFixedByBeingOutOfSight() throws IOException {
        baseline("blocking-pdb/shop/Deployment/web", "warning", 1);
        assertThat(compared(check(misplaced(0))).unseen()).hasSize(1);

        baseline(WEB, "warning", 1);
        ClusterBuilder partial =
                new ClusterBuilder().node("w").deployment("a/b", p -> p.on("w")).object("""
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: web, namespace: shop}
                status: {replicas: 500}
                """);
        assertThatThrownBy(() -> check(partial)).isInstanceOf(InputException.class);
        options.allowPartial(true);
        assertThat(check(partial).partial()).isTrue();
        assertThat(compared(check(partial)).fixed()).isEmpty();
        assertThat(compared(check(partial)).unseen()).hasSize(1);
    }

    @Test
    void aRuleHasItsOwnSeverityAndThreshold() throws IOException {
        options.failOn(Severity.CRITICAL);
        policy = "{tolerance: 100, rules: {role-misplacement: {severity: critical, threshold: 3}}}";
        assertThat(outcome(2)).isEqualTo(Outcome.BELOW);
        assertThat(outcome(3)).isEqualTo(Outcome.FAILED);
        assertThat(result(misplaced(0), "role-misplacement/control-plane")
                        .finding()
                        .severity())
                .isEqualTo(Severity.INFO);

        baseline(WEB, "warning", 3);
        assertThat(outcome(3)).isEqualTo(Outcome.KNOWN);
        baseline(WEB, "warning", 2);
        assertThat(outcome(3)).isEqualTo(Outcome.FAILED);

        policy = "{rules: {role-misplacement: off}}";
        assertThat(check(misplaced(3)).results()).isEmpty();
        assertThat(compared(check(misplaced(0))).fixed()).isEmpty();
    }

    @Test
    void aWaiverHoldsToTheEndOfItsDay() throws IOException {
        policy = "{waivers: [{id: role-misplacement/shop/*, reason: moving, expires: 2025-01-02}]}";
        now = Instant.parse("2025-01-02T23:59:59Z");
        assertThat(outcome(1)).isEqualTo(Outcome.WAIVED);
        assertThat(check(misplaced(0)).header().warnings()).anyMatch(warning -> warning.contains("is unused"));

        now = now.plusSeconds(1);
        assertThat(outcome(1)).isEqualTo(Outcome.FAILED);
        assertThat(check(misplaced(1)).header().warnings())
                .anyMatch(warning -> warning.contains("expired on 2025-01-02"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {waivers: [{id: topology-skew, expires: 2030-01-01}]}             | reason: is missing
            {waivers: [{id: topology-skew, reason: r}]}                       | expires: is missing
            {waivers: [{id: topology-skew, reason: r, expires: 03/04/2030}]}  | is not a date
            {waivers: [{id: topology-skw/a, reason: r, expires: 2030-01-01}]} | did you mean "topology-skew"
            {rules: {topology-skw: off}}                                      | did you mean "topology-skew"
            {rules: {topology-skew: high}}                                    | off, info, warning, critical
            """)
    void refusesAFaultyPolicy(String section, String message) {
        policy = section;
        assertThatThrownBy(() -> check(misplaced(1)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    /** The cluster passes now, with this finding settling, and fails on it if nothing has changed in ten minutes. */
    private void assertSettles(ClusterBuilder cluster, String id) throws IOException {
        assertThat(result(cluster, id).outcome()).isEqualTo(Outcome.SETTLING);
        assertThat(check(cluster).passed()).isTrue();
        now = NOW.plusSeconds(600);
        assertThat(result(cluster, id).outcome()).isEqualTo(Outcome.FAILED);
    }

    @Test
    void aPodPendingForSecondsIsNoFailure() throws IOException {
        assertSettles(
                misplaced(0)
                        .deployment(
                                "shop/big",
                                p -> p.requests("9", "1Gi").pending(1).merge(YOUNG)),
                "unschedulable-pod/shop/Deployment/big");
    }

    @Test
    void aJoiningNodeIsNoFailure() throws IOException {
        assertSettles(
                new ClusterBuilder()
                        .node("old")
                        .node("new", n -> n.merge(YOUNG))
                        .deployment("shop/web", p -> p.on("old", 40)),
                "pod-count-skew/default");
    }

    private static ClusterBuilder withSurgePodOn(String node, ClusterBuilder cluster) {
        return cluster.object("""
                apiVersion: v1
                kind: Pod
                metadata:
                  name: web-new
                  namespace: shop
                  creationTimestamp: '%s'
                  labels: {app: web, pod-template-hash: next}
                  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-next, controller: true}]
                spec: {nodeName: %s, containers: [{name: web}]}
                status: {phase: Running}
                """.formatted(NOW.minusSeconds(20), node));
    }

    @Test
    void aRolloutsSurgeIsNoWorsening() throws IOException {
        baseline(WEB, "warning", 2);
        assertSettles(withSurgePodOn("m", misplaced(2)), WEB);
    }

    @Test
    void aRolloutMayPileItsReplicas() throws IOException {
        assertSettles(
                withSurgePodOn("a", new ClusterBuilder().nodes("a", "b").deployment("shop/web", p -> p.on("a", 2))),
                "topology-skew/shop/Deployment/web/kubernetes.io/hostname");
    }

    @Test
    void motionExcusesNothingThatWasThereBefore() throws IOException {
        ClusterBuilder busy = withSurgePodOn("m", misplaced(2)).node("new", n -> n.merge(YOUNG));
        assertThat(result(busy, WEB).outcome()).isEqualTo(Outcome.FAILED);

        now = START.plusSeconds(20);
        assertThat(outcome(2)).as("in a cluster whose nodes are all new").isEqualTo(Outcome.FAILED);
    }

    private static Check.Comparison compared(Check check) {
        return Objects.requireNonNull(check.baseline());
    }
}
