package io.skewctl.core.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Severity;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.NodeBuilder;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class BlockingPdbTest {
    private static ClusterBuilder web(Consumer<NodeBuilder> first) {
        return new ClusterBuilder().node("n1", first).node("n2").deployment("shop/web", pods -> pods.on("n1", "n2"));
    }

    @Test
    void aBudgetThatNeverAllowsAnEvictionIsInfo() {
        Finding finding = Findings.only(web(node -> {}).budget("shop/web", "{minAvailable: 2}"), "blocking-pdb");
        assertThat(finding.id()).isEqualTo("blocking-pdb/shop/Deployment/web");
        assertThat(finding.severity()).isEqualTo(Severity.INFO);
        assertThat(finding.nodes()).containsExactly("n1", "n2");
        assertThat(finding.cause()).contains("even with every replica healthy: 2 healthy, 2 required");
    }

    @Test
    void aBudgetWithRoomIsFineUntilASecondOverlapsIt() {
        ClusterBuilder cluster = web(node -> {}).budget("shop/web", "{minAvailable: 1}");
        assertThat(Findings.verdicts(cluster)).isEmpty();
        cluster.object("""
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                metadata: {name: all, namespace: shop}
                spec: {maxUnavailable: 2, selector: {}}
                """);
        assertThat(Findings.only(cluster, "blocking-pdb").cause()).contains("shop/all", "shop/web", "the same pods");
    }

    @Test
    void holdingUpADrainIsWorse() {
        assertThat(Findings.verdicts(web(NodeBuilder::cordoned).budget("shop/web", "{maxUnavailable: 0}")))
                .contains("WARNING blocking-pdb/shop/Deployment/web");
        assertThat(Findings.verdicts(web(node -> node.taint("karpenter.sh/disrupted", "", "NoSchedule"))
                        .budget("shop/web", "{maxUnavailable: 0}")))
                .contains("CRITICAL blocking-pdb/shop/Deployment/web");
    }

    @Test
    void aBudgetIsNotWorkedOutFromSomeOfItsPods() {
        assertThat(Findings.verdicts(Findings.withUnseenPods(web(node -> {}).budget("shop/web", "{minAvailable: 2}"))))
                .isEmpty();
    }
}
