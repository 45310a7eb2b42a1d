package io.skewctl.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StaleNodesTest {
    private final int[] changes = new int[100];
    private final StaleNodes stale = new StaleNodes(changes);

    @Test
    void keepsTheOtherChangesForLaterWhenAskedForAFewNodes() {
        stale.forEach(node -> {});
        changes[3]++;
        changes[90]++;

        assertThat(stale.including(new int[] {2, 3})).containsExactly(3);
        assertThat(stale.including(new int[] {3, 90})).containsExactly(90);
    }

    @Test
    void givesEveryChangeOnceWhenAskedForMuchOfTheCluster() {
        int[] half = IntStream.range(0, 50).toArray();
        stale.forEach(node -> {});
        changes[3]++;
        changes[90]++;

        assertThat(stale.including(half)).containsExactly(3, 90);
        assertThat(stale.including(half)).isEmpty();
    }
}
