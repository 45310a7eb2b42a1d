package io.skewctl.core.policy;

import io.skewctl.core.report.InputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The evictions that were made for a plan before it is planned again.
 *
 * @param unplaced how many are of an unknown node and namespace, and so count against every one
 */
public record PastEvictions(int total, Map<String, Integer> byNode, Map<String, Integer> byNamespace, int unplaced) {
    public static final PastEvictions NONE = of(0, List.of());

    /** {@code places} has a {@code NODE/NAMESPACE} for each eviction of which that is known. */
    public static PastEvictions of(int count, List<String> places) {
        Map<String, Integer> byNode = new HashMap<>();
        Map<String, Integer> byNamespace = new HashMap<>();
        for (String place : places) {
            String[] parts = place.split("/", -1);
            if (parts.length != 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
                throw new InputException("--evicted-from: expected NODE/NAMESPACE, but found \"" + place + "\"");
            }
            byNode.merge(parts[0], 1, Integer::sum);
            byNamespace.merge(parts[1], 1, Integer::sum);
        }
        int total = Math.max(count, places.size());
        return new PastEvictions(total, byNode, byNamespace, total - places.size());
    }

    public int from(String node) {
        return unplaced + byNode.getOrDefault(node, 0);
    }

    public int in(String namespace) {
        return unplaced + byNamespace.getOrDefault(namespace, 0);
    }
}
