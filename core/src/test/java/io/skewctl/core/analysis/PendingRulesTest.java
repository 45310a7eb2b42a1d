package io.skewctl.core.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Severity;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.NodeBuilder;
import io.skewctl.core.testing.PodsBuilder;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class PendingRulesTest {
    private static final String NO_RECORD = "status: {conditions: []}";

    private static List<Finding> after(long seconds, ClusterBuilder cluster) {
        Instant now = Instant.parse(ClusterBuilder.CREATED).plusSeconds(seconds);
        return Findings.analyze(cluster.snapshot().at(now)).findings();
    }

    private static ClusterBuilder web(Consumer<PodsBuilder> settings) {
        return new ClusterBuilder().node("n1").deployment("shop/web", settings);
    }

    @Test
    void isCriticalOnlyWithNoReadyReplica() {
        Finding spare = Findings.only(web(p -> p.requests("3", "1Gi").on("n1").pending(2)), "unschedulable-pod");
        assertThat(spare.severity()).isEqualTo(Severity.WARNING);
        assertThat(spare.pods()).containsExactly("shop/web-1", "shop/web-2");
        assertThat(spare.cause()).contains("NodeResourcesFit", "needs 3000m cpu, 1000m free");
        assertThat(Findings.verdicts(web(p -> p.requests("5", "1Gi").pending(1))))
                .containsExactly("CRITICAL unschedulable-pod/shop/Deployment/web");
    }

    @Test
    void tellsAffinityFromCapacity() {
        assertThat(Findings.only(web(p -> p.pending(1).spec("nodeSelector: {disk: ssd}")), "unschedulable-pod")
                        .cause())
                .contains("more room would not help");
    }

    @Test
    void aGatedPodIsNothing() {
        assertThat(after(3600, web(p -> p.pending(1).spec("schedulingGates: [{name: quota}]"))))
                .isEmpty();
    }

    @Test
    void aPodIsGivenTimeInTheQueue() {
        ClusterBuilder cluster = web(p -> p.requests("5", "1Gi").pending(1).merge(NO_RECORD));
        assertThat(after(5, cluster)).isEmpty();
        assertThat(after(600, cluster)).extracting(Finding::severity).containsExactly(Severity.CRITICAL);
    }

    @Test
    void aPodThatNowFitsIsInfoUntilItsRetryIsOverdue() {
        ClusterBuilder cluster = web(p -> p.on("n1").pending(1));
        assertThat(after(30, cluster)).extracting(Finding::severity).containsExactly(Severity.INFO);
        assertThat(after(600, cluster)).extracting(Finding::severity).containsExactly(Severity.WARNING);
    }

    @Test
    void aDaemonLockedOutIsCriticalUnlessItsNodeIsDown() {
        Function<Consumer<NodeBuilder>, ClusterBuilder> cluster = node -> new ClusterBuilder()
                .node("n1", node)
                .node("n2")
                .deployment("shop/web", p -> p.requests("4", "1Gi").on("n1", "n2"))
                .daemonSet(
                        "shop/agent",
                        p -> p.requests("100m", "1Mi").pending(1).spec("nodeSelector: {kubernetes.io/hostname: n1}"));
        Finding finding = Findings.only(cluster.apply(n -> {}), "blocked-critical-pod");
        assertThat(finding.severity()).isEqualTo(Severity.CRITICAL);
        assertThat(finding.nodes()).containsExactly("n1");
        assertThat(Findings.remedies(finding)).contains("system-node-critical");
        assertThat(Findings.of(cluster.apply(NodeBuilder::notReady))).isEmpty();
    }

    @Test
    void aSparePlatformReplicaOnASingleNodeIsNotCritical() {
        ClusterBuilder cluster = new ClusterBuilder()
                .node("n1")
                .deployment(
                        "kube-system/operator",
                        p -> p.on("n1").pending(1).container("ports: [{containerPort: 80, hostPort: 80}]"));
        assertThat(Findings.verdicts(cluster))
                .containsExactly("WARNING blocked-critical-pod/kube-system/Deployment/operator");
    }

    @Test
    void podsStuckOnAnUnreadyNodeAreMentioned() {
        ClusterBuilder cluster = new ClusterBuilder()
                .nodes("n1")
                .node("n2", node -> node.notReady())
                .deployment("shop/web", pods -> pods.on("n1", "n2", "n2").terminating());
        assertThat(Findings.analyze(cluster.snapshot()).header().warnings())
                .contains(
                        "n2 is not Ready, with 2 pods stuck terminating. No eviction helps: repair or delete the node.");
    }
}
