package io.skewctl.core.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeSetsTest {
    @ParameterizedTest
    @ValueSource(doubles = {0, 0.05, 0.5, 0.99, 1})
    void agreesWithBitSetHoweverDenseTheSet(double density) {
        Random random = new Random(1);
        for (int size = 0; size < 300; size++) {
            int[] byNode = random.ints(size).toArray();
            BitSet set = new BitSet();
            for (int node = 0; node < size; node++) {
                set.set(node, random.nextDouble() < density);
            }

            int[] nodes = NodeSets.toArray(set);

            assertThat(nodes).isEqualTo(set.stream().toArray());
            assertThat(NodeSets.select(byNode, nodes))
                    .isEqualTo(set.stream().map(node -> byNode[node]).toArray());
            for (int node = -1; node <= size; node++) {
                assertThat(Math.max(-1, NodeSets.positionOf(node, nodes)))
                        .isEqualTo(Math.max(-1, Arrays.binarySearch(nodes, node)));
            }
        }
    }
}
