package io.skewctl.core.policy;

import java.util.Map;
import java.util.TreeMap;

/**
 * Brakes on one plan. {@link #OFF} means no limit, and 0 allows nothing.
 *
 * @param past what already counts against the limits for each node and namespace
 */
public record Limits(
        int maxEvictions, int maxEvictionsPerNode, int maxEvictionsPerNamespace, int maxCordoned, PastEvictions past) {
    public static final int OFF = Integer.MAX_VALUE;
    public static final Limits NONE = new Limits(OFF, OFF, OFF, OFF);

    public Limits(int maxEvictions, int maxEvictionsPerNode, int maxEvictionsPerNamespace, int maxCordoned) {
        this(maxEvictions, maxEvictionsPerNode, maxEvictionsPerNamespace, maxCordoned, PastEvictions.NONE);
    }

    public Limits withMaxEvictions(int most) {
        return new Limits(most, maxEvictionsPerNode, maxEvictionsPerNamespace, maxCordoned, past);
    }

    /** What these evictions leave for a new plan. */
    public Limits after(PastEvictions made) {
        return new Limits(
                Math.max(0, maxEvictions - made.total()),
                maxEvictionsPerNode,
                maxEvictionsPerNamespace,
                maxCordoned,
                made);
    }

    /** Those that are on, under the policy's keys. */
    public Map<String, Integer> asKeys() {
        Map<String, Integer> keys = new TreeMap<>(Map.of(
                "maxEvictions", maxEvictions,
                "maxEvictionsPerNode", maxEvictionsPerNode,
                "maxEvictionsPerNamespace", maxEvictionsPerNamespace,
                "maxCordoned", maxCordoned));
        keys.values().removeIf(limit -> limit == OFF);
        return keys;
    }
}
