package io.skewctl.core.scheduler;

import java.util.BitSet;

/** Loops over a set of nodes a word at a time. Every decision runs them, and BitSet's own take several times as long. */
final class NodeSets {
    private NodeSets() {}

    /** In ascending order. */
    static int[] toArray(BitSet set) {
        int[] nodes = new int[set.cardinality()];
        long[] words = set.toLongArray();
        int count = 0;
        for (int word = 0; word < words.length; word++) {
            if (words[word] == -1) {
                // In a cluster with room, most words are full.
                for (int bit = 0; bit < Long.SIZE; bit++) {
                    nodes[count + bit] = word * Long.SIZE + bit;
                }
                count += Long.SIZE;
                continue;
            }
            for (long left = words[word]; left != 0; left &= left - 1) {
                nodes[count++] = word * Long.SIZE + Long.numberOfTrailingZeros(left);
            }
        }
        return nodes;
    }

    /** Where the node stands among ascending nodes; negative if it is not there. */
    static int positionOf(int node, int[] nodes) {
        if (nodes.length == 0) {
            return -1;
        }
        // Unlike Arrays.binarySearch, it has no branch that is mispredicted half the time.
        int at = 0;
        for (int length = nodes.length; length > 1; length -= length / 2) {
            at += ((nodes[at + length / 2 - 1] - node) >> 31) & (length / 2);
        }
        return nodes[at] == node ? at : -1;
    }

    /** A new array of the values that the nodes have. They are in ascending order, so a run without gaps is one copy. */
    static int[] select(int[] byNode, int[] nodes) {
        int[] values = new int[nodes.length];
        for (int from = 0; from < nodes.length; from += Long.SIZE) {
            int length = Math.min(Long.SIZE, nodes.length - from);
            if (nodes[from + length - 1] - nodes[from] == length - 1) {
                System.arraycopy(byNode, nodes[from], values, from, length);
            } else {
                for (int at = from; at < from + length; at++) {
                    values[at] = byNode[nodes[at]];
                }
            }
        }
        return values;
    }

    /** Clears the nodes on which {@code used} leaves less than {@code wanted} of the {@code limit}. Both are by node. */
    static void retainWithRoom(BitSet set, long wanted, long[] limit, long[] used) {
        long[] words = set.toLongArray();
        long anyLacks = 0;
        for (int word = 0; word < words.length; word++) {
            long lacking = 0;
            for (long left = words[word]; left != 0; left &= left - 1) {
                int node = word * Long.SIZE + Long.numberOfTrailingZeros(left);
                lacking |= wanted > limit[node] - used[node] ? Long.lowestOneBit(left) : 0;
            }
            words[word] = lacking;
            anyLacks |= lacking;
        }
        if (anyLacks != 0) {
            set.andNot(BitSet.valueOf(words));
        }
    }
}
