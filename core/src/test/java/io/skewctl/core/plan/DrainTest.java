package io.skewctl.core.plan;

import static io.skewctl.core.testing.Planning.blocked;
import static io.skewctl.core.testing.Planning.load;
import static io.skewctl.core.testing.Planning.plan;
import static io.skewctl.core.testing.Planning.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import io.skewctl.core.testing.ClusterBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

class DrainTest {
    private final ClusterBuilder cluster = new ClusterBuilder()
            .nodes("n1", "n2", "n3")
            .deployment("shop/web", p -> p.requests("1", "1Gi").on("n1", "n2"))
            .barePods("shop/debug", p -> p.on("n2"));

    private Plan drain(String... nodes) {
        return load(cluster, "", "").plan(new PlanOptions().drain(List.of(nodes)));
    }

    @Test
    void theNodeEndsEmptyAndCordoned() {
        Plan plan = drain("n1");

        assertThat(script(plan)).containsExactly("1 cordon n1", "1 shop/web-0 n1>n3");
        assertThat(plan.drain()).containsExactly("n1");
    }

    @Test
    void aNodeThatCannotBeEmptiedIsLeftUntouched() {
        Plan plan = drain("n1", "n2");

        assertThat(plan.drain()).containsExactly("n1");
        assertThat(plan.steps()).extracting(Step::node).containsOnly("n1");
        assertThat(blocked(plan)).containsExactly("n2 NoController");
    }

    @Test
    void aMistypedNodeGetsASuggestion() {
        assertThatThrownBy(() -> drain("N-1"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("did you mean \"n1\"?");
    }

    @Test
    void maxCordonedHoldsThroughoutABalancingPlan() {
        ClusterBuilder crowded = new ClusterBuilder()
                .nodes("n1", "n2", "n3", "n4", "n5", "n6")
                .deployment("shop/idle", p -> p.on("n1", 40).on("n2", 40));

        Plan plan = load(crowded, "", "").plan(new PlanOptions().maxCordoned(1));

        assertThat(plan.summary().maxCordoned()).isEqualTo(1);
        assertThat(plan.after()).allMatch(node -> node.requested().get("pods") <= 16);
    }

    @Test
    void exactSteeringClosesANodeThatWouldWinAndNotHelp() {
        // The image pulls the pod to n2, which it would make hot.
        ClusterBuilder pulled = new ClusterBuilder()
                .node("n1")
                .node("n2", n -> n.image("big:1", 9L << 30))
                .nodes("n3", "n4")
                .barePods("shop/fixed", p -> p.requests("2500m", "1Gi").on("n1", "n2"))
                .deployment(
                        "shop/web",
                        p -> p.container("image: big:1").requests("1", "1Gi").on("n1"));

        assertThat(blocked(plan(pulled, ""))).contains("n1 NoGain");
        assertThat(script(plan(pulled, "steer: exact")))
                .containsExactly("1 cordon n2", "1 shop/web-0 n1>n3", "1 uncordon n2");
    }
}
