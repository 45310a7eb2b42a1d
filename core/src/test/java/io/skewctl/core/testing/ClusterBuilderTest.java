package io.skewctl.core.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Taint;
import org.junit.jupiter.api.Test;

class ClusterBuilderTest {
    @Test
    void buildsACompleteCluster() {
        Snapshot snapshot = new ClusterBuilder()
                .node("n1", n -> n.cpu("2").zone("a").role("worker").cordoned())
                .deployment(
                        "shop/web",
                        p -> p.requests("100m", "200Mi").on("n1", 2).pending(1).unready(1))
                .daemonSet("shop/logs", p -> p.on("n1"))
                .budget("shop/web", "maxUnavailable: 1")
                .snapshot();

        assertThat(snapshot.coverage().isPartial()).isFalse();
        assertThat(snapshot.warnings()).isEmpty();
        assertThat(snapshot.nodes().get(0).allocatable().cpu()).isEqualTo(2000);
        assertThat(snapshot.nodes().get(0).taints()).containsExactly(Taint.CORDON);
        assertThat(snapshot.pods())
                .map(Pod::id)
                .containsExactly("shop/logs-0", "shop/web-0", "shop/web-1", "shop/web-2");
        assertThat(snapshot.pods()).map(pod -> pod.status().ready()).containsExactly(true, false, true, false);
        assertThat(snapshot.workloadOf(snapshot.pods().get(3))).hasToString("Deployment shop/web");
        assertThat(snapshot.budgets()
                        .get(0)
                        .selector()
                        .matches(snapshot.pods().get(1).labels()))
                .isTrue();
    }
}
