package io.skewctl.core.scheduler;

import io.skewctl.core.placement.NodeTable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The order in which kube-scheduler filters the nodes, which takes the zones in turn. */
final class SearchOrder {
    private final int[] order;

    SearchOrder(NodeTable nodes) {
        Map<@Nullable String, Integer> taken = new HashMap<>();
        int[] turn = new int[nodes.size()];
        Arrays.setAll(turn, node -> taken.merge(nodes.get(node).zone(), 1, Integer::sum));
        order = IntStream.range(0, turn.length)
                .boxed()
                .sorted(Comparator.comparingInt(node -> turn[node]))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** The first {@code count} of the nodes, going round from {@code start}. There must be that many. */
    BitSet first(int count, BitSet nodes, int start) {
        int others = nodes.cardinality() - count;
        if (count <= others) {
            return take(count, nodes, start, 1);
        }
        BitSet first = (BitSet) nodes.clone();
        first.andNot(take(others, nodes, start - 1, -1));
        return first;
    }

    private BitSet take(int count, BitSet nodes, int start, int step) {
        // Every replayed eviction comes here, and a branch on each node would be mispredicted half the time.
        long[] words = Arrays.copyOf(nodes.toLongArray(), order.length / Long.SIZE + 1);
        long[] found = new long[words.length];
        for (int i = start, wanted = count; wanted > 0; i += step) {
            i = i == order.length ? 0 : i < 0 ? order.length - 1 : i;
            int word = order[i] / Long.SIZE;
            long bit = words[word] & (1L << order[i]);
            found[word] |= bit;
            wanted -= Long.bitCount(bit);
        }
        return BitSet.valueOf(found);
    }
}
