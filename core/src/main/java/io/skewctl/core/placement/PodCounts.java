package io.skewctl.core.placement;

import java.util.Arrays;

/** How many pods of some description each node holds. Sparse, and kept current by every move. */
public final class PodCounts {
    private final boolean countsTerminating;
    /** The nodes that hold any, in ascending order, each with its count. */
    private int[] nodes = new int[4];

    private int[] counts = new int[4];
    private int size;

    /** Receives a node and its count. */
    public interface Visitor {
        void visit(int node, int count);
    }

    PodCounts(boolean countsTerminating) {
        this.countsTerminating = countsTerminating;
    }

    public int on(int node) {
        int position = Arrays.binarySearch(nodes, 0, size, node);
        return position < 0 ? 0 : counts[position];
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** Whether any is on another node than this. */
    public boolean anyBeside(int node) {
        return size > 1 || (size == 1 && nodes[0] != node);
    }

    /** Visits the nodes that hold any. */
    public void forEach(Visitor visitor) {
        for (int i = 0; i < size; i++) {
            visitor.visit(nodes[i], counts[i]);
        }
    }

    /** The counts as they are now, which no move changes. */
    public PodCounts frozen() {
        PodCounts copy = new PodCounts(countsTerminating);
        copy.nodes = Arrays.copyOf(nodes, size);
        copy.counts = Arrays.copyOf(counts, size);
        copy.size = size;
        return copy;
    }

    /** Whether pods of the class are among those counted. */
    public boolean includes(PodClass podClass) {
        return podClass.countedIn.contains(this);
    }

    void add(PlacedPod placed, int change) {
        if (countsTerminating || !placed.terminating) {
            int position = positionOf(placed.node);
            counts[position] += change;
            if (counts[position] == 0) {
                size--;
                System.arraycopy(nodes, position + 1, nodes, position, size - position);
                System.arraycopy(counts, position + 1, counts, position, size - position);
            }
        }
    }

    private int positionOf(int node) {
        int found = Arrays.binarySearch(nodes, 0, size, node);
        if (found >= 0) {
            return found;
        }
        if (size == nodes.length) {
            nodes = Arrays.copyOf(nodes, 2 * size);
            counts = Arrays.copyOf(counts, 2 * size);
        }
        int position = -found - 1;
        System.arraycopy(nodes, position, nodes, position + 1, size - position);
        System.arraycopy(counts, position, counts, position + 1, size - position);
        nodes[position] = node;
        counts[position] = 0;
        size++;
        return position;
    }
}
