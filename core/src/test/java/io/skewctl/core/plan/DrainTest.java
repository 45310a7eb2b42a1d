package io.skewctl.core.plan;

import static io.skewctl.core.testing.Planning.blocked;
import static io.skewctl.core.testing.Planning.evictions;
import static io.skewctl.core.testing.Planning.load;
import static io.skewctl.core.testing.Planning.plan;
import static io.skewctl.core.testing.Planning.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.model.Node;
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
        return load(cluster).plan(new PlanOptions().drain(List.of(nodes)));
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
    void aNodeIsNotDrainedIfAPendingPodThatIgnoresCordonsWouldMoveIn() {
        ClusterBuilder waiting = new ClusterBuilder()
                .nodes("n1", "n2")
                .deployment("shop/web", p -> p.requests("1", "1Gi").on("n1", 2))
                .barePods("shop/fixed", p -> p.requests("2", "1Gi").on("n2"))
                .barePods(
                        "shop/bold",
                        p -> p.requests("3500m", "1Gi")
                                .spec("tolerations: [{operator: Exists}]")
                                .pending(1));

        assertThat(blocked(load(waiting).plan(new PlanOptions().drain(List.of("n1")))))
                .containsExactly("n1 Occupied");
    }

    @Test
    void aTerminatingPodKeepsItsRoomEvenFromANominatedOne() {
        ClusterBuilder promised = new ClusterBuilder()
                .nodes("n1", "n2")
                .deployment("shop/web", p -> p.requests("2", "1Gi").on("n1"))
                .barePods(
                        "shop/leaving",
                        p -> p.requests("4", "1Gi").terminating().on("n2"))
                .barePods(
                        "shop/vip",
                        p -> p.requests("1", "1Gi")
                                .priority(1000)
                                .spec("nodeSelector: {kubernetes.io/hostname: n2}")
                                .merge("status: {nominatedNodeName: n2}")
                                .pending(1))
                .barePods("shop/huge", p -> p.requests("9", "1Gi").pending(1));

        assertThat(blocked(load(promised).plan(new PlanOptions().drain(List.of("n1")))))
                .containsExactly("n1 NodeResourcesFit");
    }

    @Test
    void aNodePoolsBudgetSpreadsADrainOverWaves() {
        ClusterBuilder pool = new ClusterBuilder()
                .node("home")
                .node("x1", n -> n.label(Node.KARPENTER_POOL, "x"))
                .node("x2", n -> n.label(Node.KARPENTER_POOL, "x"))
                .deployment("shop/a", p -> p.on("x1"))
                .deployment("shop/b", p -> p.on("x2"));

        assertThat(evictions(load(pool).plan(new PlanOptions().drain(List.of("x1", "x2")))))
                .extracting(Step::wave)
                .containsExactly(1, 2);
    }
}
