package io.skewctl.core.scheduler;

import io.skewctl.core.placement.Topology;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * Sorts the nodes into cells that are in the same domains of some topologies. Hostnames would make every node a cell,
 * so for them only having the label counts.
 */
final class Cells {
    private final int[] cells;
    private final int size;

    Cells(List<Topology> topologies, int nodes) {
        Map<List<Integer>, Integer> numbers = new HashMap<>();
        cells = new int[nodes];
        Arrays.setAll(cells, node -> numbers.computeIfAbsent(domainsOf(node, topologies), unused -> numbers.size()));
        size = numbers.size();
    }

    private static List<Integer> domainsOf(int node, List<Topology> topologies) {
        return topologies.stream()
                .map(topology -> topology.isHostname() ? Math.min(0, topology.domainOf(node)) : topology.domainOf(node))
                .toList();
    }

    /** A new set with one of the nodes for each cell that has any. */
    BitSet oneOfEach(BitSet nodes) {
        BitSet chosen = new BitSet();
        boolean[] seen = new boolean[size];
        int missing = size;
        for (int node = nodes.nextSetBit(0); node >= 0 && missing > 0; node = nodes.nextSetBit(node + 1)) {
            if (!seen[cells[node]]) {
                seen[cells[node]] = true;
                chosen.set(node);
                missing--;
            }
        }
        return chosen;
    }

    /** By node, the value of whichever of the {@code chosen} nodes shares its cell, or 0 if none does. */
    int[] byNode(BitSet chosen, IntUnaryOperator value) {
        int[] byCell = new int[size];
        for (int node = chosen.nextSetBit(0); node >= 0; node = chosen.nextSetBit(node + 1)) {
            byCell[cells[node]] = value.applyAsInt(node);
        }
        int[] values = new int[cells.length];
        for (int node = 0; node < cells.length; node++) {
            values[node] = byCell[cells[node]];
        }
        return values;
    }
}
