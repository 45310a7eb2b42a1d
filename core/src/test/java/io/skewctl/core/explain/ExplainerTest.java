package io.skewctl.core.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Explanation;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.Planning;
import org.junit.jupiter.api.Test;

class ExplainerTest {
    private final Skewctl cluster = Planning.load(
            new ClusterBuilder()
                    .node("full")
                    .node("free")
                    .node("tainted", n -> n.cpu("1").taint("gpu", "yes", "NoSchedule"))
                    .barePods("shop/hog", p -> p.requests("3650m", "1Gi").on("full"))
                    .deployment("shop/web", p -> p.requests("2", "8Gi").pending(1))
                    .deployment(
                            "shop/vip",
                            p -> p.requests("2", "1Gi")
                                    .priority(9)
                                    .spec("nodeSelector: {kubernetes.io/hostname: full}")
                                    .pending(1)),
            "",
            "");

    @Test
    void givesEveryFilterThatRefusesWithItsNumbers() {
        Explanation explanation = cluster.explain("shop/web-0");

        assertThat(explanation.candidates()).containsExactly("free");
        assertThat(explanation.nodes().get(0).scores())
                .containsEntry("NodeResourcesFit", 50)
                .containsEntry("TaintToleration", 300);
        assertThat(explanation.nodes().get(1).reasons()).containsExactly("needs 2000m cpu, 350m free");
        assertThat(explanation.nodes().get(2).rejectedBy()).containsExactly("TaintToleration", "NodeResourcesFit");
        assertThat(explanation.eviction()).isNull();
    }

    @Test
    void aBoundPodIsJudgedWithItselfGone() {
        Explanation explanation = cluster.explain("hog-0");

        assertThat(explanation.candidates()).containsExactly("free", "full");
        assertThat(explanation.eviction().code()).isEqualTo("NoController");
    }

    @Test
    void aPodOutsideThePolicysScopeMayNotBeEvicted() {
        ClusterBuilder two = new ClusterBuilder()
                .nodes("n1", "n2")
                .deployment("shop/web", p -> p.on("n1", 2))
                .deployment("blog/web", p -> p.on("n1", 2));
        Skewctl scoped = Planning.load(two, "scope: {namespaces: {exclude: [shop]}}", "");

        assertThat(scoped.explain("shop/web-0").eviction().code()).isEqualTo("OutOfScope");
        assertThat(scoped.explain("blog/web-0").eviction().code()).isNull();
    }

    @Test
    void saysWhereAPodThatFitsNowhereCanPreempt() {
        assertThat(cluster.explain("shop/vip-0").preemptsOn()).containsExactly("full");
    }

    @Test
    void aMistypedPodGetsASuggestion() {
        assertThatThrownBy(() -> cluster.explain("shop/wbe-0")).hasMessageContaining("did you mean \"shop/web-0\"?");
    }
}
