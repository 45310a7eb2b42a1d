package io.skewctl.core.scheduler;

import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.StaleNodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Remembers scores that depend only on a pod's requests and on one node's totals. Thousands of workloads share a few
 * sizes, and between two decisions few nodes change.
 */
final class ScoreCache {
    /** Bounds the memory of this cache and of the {@link ResourceCheck}s, which keep arrays over the nodes for each size. */
    static final int MOST_SIZES = 500;

    private final Placement placement;
    private final Map<List<Object>, Scorer.ByNode> bySize = new HashMap<>();

    ScoreCache(Placement placement) {
        this.placement = placement;
    }

    /** A scoring that gives what {@code scoring} gives. */
    Scorer.ByNode of(ScoredResource[] resources, Scorer.ByNode scoring) {
        List<Object> size = new ArrayList<>();
        for (ScoredResource resource : resources) {
            size.add(resource.name());
            size.add(resource.request());
        }
        return bySize.size() < MOST_SIZES
                ? bySize.computeIfAbsent(size, unused -> remembering(scoring))
                : bySize.getOrDefault(size, scoring);
    }

    private Scorer.ByNode remembering(Scorer.ByNode scoring) {
        StaleNodes stale = placement.watch();
        int[] known = new int[placement.nodes().size()];
        return found -> {
            int[] changed = stale.including(found);
            int[] scores = scoring.score(changed);
            for (int at = 0; at < changed.length; at++) {
                known[changed[at]] = scores[at];
            }
            return NodeSets.select(known, found);
        };
    }
}
