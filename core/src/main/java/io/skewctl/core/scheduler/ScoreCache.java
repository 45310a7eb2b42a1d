package io.skewctl.core.scheduler;

import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.StaleNodes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * Remembers scores that depend only on a pod's requests and on one node's totals. Thousands of workloads share a few
 * sizes, and between two decisions few nodes change.
 */
final class ScoreCache {
    /** Bounds the memory, which is two arrays over the nodes for each size. */
    static final int MOST_SIZES = 500;

    private static final int UNKNOWN = -1;

    private final Placement placement;
    private final Map<List<Map.Entry<String, Long>>, Scorer.Scoring> bySize = new HashMap<>();

    ScoreCache(Placement placement) {
        this.placement = placement;
    }

    /** A scoring that gives what {@code score} gives for each node. */
    Scorer.Scoring of(ScoredResource[] resources, IntUnaryOperator score) {
        if (bySize.size() >= MOST_SIZES) {
            return bySize.getOrDefault(
                    sizeOf(resources), nodes -> Arrays.stream(nodes).map(score).toArray());
        }
        return bySize.computeIfAbsent(sizeOf(resources), unused -> remembering(score));
    }

    private static List<Map.Entry<String, Long>> sizeOf(ScoredResource[] resources) {
        return Arrays.stream(resources)
                .map(resource -> Map.entry(resource.name(), resource.request()))
                .toList();
    }

    private Scorer.Scoring remembering(IntUnaryOperator score) {
        StaleNodes stale = placement.watch();
        int[] known = new int[placement.nodes().size()];
        return nodes -> {
            stale.forEach(node -> known[node] = UNKNOWN);
            int[] scores = new int[nodes.length];
            for (int i = 0; i < nodes.length; i++) {
                int node = nodes[i];
                if (known[node] == UNKNOWN) {
                    known[node] = score.applyAsInt(node);
                }
                scores[i] = known[node];
            }
            return scores;
        };
    }
}
