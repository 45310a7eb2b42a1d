package io.skewctl.core.placement;

import java.util.Arrays;
import java.util.function.IntConsumer;

/** Tells a cache of something that depends on one node's totals which of its entries are out of date. */
public final class StaleNodes {
    private final int[] changes;
    private final int[] seen;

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

    /** Those of the nodes whose totals may have changed since they were last visited or returned. */
    public int[] among(int[] nodes) {
        int count = 0;
        for (int node : nodes) {
            count += changes[node] == seen[node] ? 0 : 1;
        }
        int[] stale = new int[count];
        for (int at = 0, found = 0; found < count; at++) {
            int node = nodes[at];
            if (changes[node] != seen[node]) {
                seen[node] = changes[node];
                stale[found++] = node;
            }
        }
        return stale;
    }

    private int next(int from) {
        int distance = Arrays.mismatch(changes, from, changes.length, seen, from, seen.length);
        return distance < 0 ? -1 : from + distance;
    }
}
