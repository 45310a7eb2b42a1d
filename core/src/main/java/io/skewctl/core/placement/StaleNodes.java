package io.skewctl.core.placement;

import java.util.Arrays;
import java.util.function.IntConsumer;

/** Tells a cache of something that depends on one node's totals which of its entries are out of date. */
public final class StaleNodes {
    /** About how many times faster it is, per node, to compare whole arrays than single nodes. */
    private static final int BULK_SPEEDUP = 4;

    private static final int NEAR = 64;

    private final int[] changes;
    private final int[] seen;

    /** Scratch space for {@link #including}. */
    private int[] stale = new int[16];

    private int count;

    StaleNodes(int[] changes) {
        this.changes = changes;
        seen = new int[changes.length];
        Arrays.fill(seen, -1);
    }

    /** Visits the nodes whose totals may have changed since the last call; at first, all of them. */
    public void forEach(IntConsumer refresh) {
        for (int node = next(0); node >= 0; node = next(node + 1)) {
            seen[node] = changes[node];
            refresh.accept(node);
        }
    }

    /**
     * Those of the nodes whose totals may have changed since they were last visited or returned, in ascending order. If
     * the nodes are much of the cluster, the other changed nodes come too.
     */
    public int[] including(int[] nodes) {
        count = 0;
        if (nodes.length * BULK_SPEEDUP >= changes.length) {
            for (int node = next(0); node >= 0; node = next(node + 1)) {
                take(node);
            }
        } else {
            for (int node : nodes) {
                if (changes[node] != seen[node]) {
                    take(node);
                }
            }
        }
        return Arrays.copyOf(stale, count);
    }

    private void take(int node) {
        seen[node] = changes[node];
        stale = count < stale.length ? stale : Arrays.copyOf(stale, 2 * count);
        stale[count++] = node;
    }

    private int next(int from) {
        // Comparing in bulk is slow to start, and in a small cluster the next change is near.
        int near = Math.min(changes.length, from + NEAR);
        for (int node = from; node < near; node++) {
            if (changes[node] != seen[node]) {
                return node;
            }
        }
        int distance =
                near == changes.length ? -1 : Arrays.mismatch(changes, near, changes.length, seen, near, seen.length);
        return distance < 0 ? -1 : near + distance;
    }
}
