package io.skewctl.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.testing.ClusterBuilder;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private final Placement placement = new Placement(new ClusterBuilder()
            .nodes("n1", "n2", "n3")
            .deployment("shop/web", p -> p.requests("100m", "64Mi").on("n1", "n1", "n2"))
            .deployment("shop/idle", p -> p.on("n2", "n3").pending(2))
            .barePods(
                    "shop/done",
                    p -> p.requests("1", "1Gi")
                            .merge("status: {phase: Succeeded}")
                            .on("n3"))
            .snapshot());
    private final PodCounts web = placement.index().spreadOver("shop", LabelSelector.of(Map.of("app", "web")));

    @Test
    void countsBoundPodsThatHaveNotFinished() {
        assertThat(placement.requested(NodeTable.PODS)).containsExactly(2, 2, 1);
        assertThat(placement.requested(NodeTable.CPU)).containsExactly(200, 100, 0);
        assertThat(placement.scored(NodeTable.CPU)).containsExactly(200, 200, 100);
    }

    @Test
    void runningTotalsMatchARecountThroughRandomMovesAndRollBack() {
        long fingerprint = placement.fingerprint();
        Random random = new Random(1);
        for (int move = 0; move < 500; move++) {
            Replica pod = placement
                    .originals()
                    .get(random.nextInt(placement.originals().size()));
            switch (pod.node() == Replica.NOWHERE ? 0 : random.nextInt(3)) {
                case 0 -> placement.bind(pod, random.nextInt(3));
                case 1 -> placement.terminate(pod);
                default -> placement.delete(pod);
            }
            recount();
        }
        placement.rollBack(0);

        recount();
        assertThat(placement.fingerprint()).isEqualTo(fingerprint);
        assertThat(placement.waiting()).extracting(Replica::toString).containsExactly("shop/idle-2", "shop/idle-3");
    }

    private void recount() {
        for (int node : List.of(0, 1, 2)) {
            List<Replica> there = placement.originals().stream()
                    .filter(pod -> pod.node() == node)
                    .toList();
            assertThat(placement.residents(node)).containsExactlyInAnyOrderElementsOf(there);
            assertThat(placement.requested(NodeTable.MEMORY)[node])
                    .isEqualTo(there.stream()
                            .mapToLong(pod -> pod.pod().held().requests().memory())
                            .sum());
            assertThat((long) web.on(node))
                    .isEqualTo(there.stream()
                            .filter(pod -> pod.pod().name().startsWith("web") && !pod.isTerminating())
                            .count());
        }
    }
}
