package io.skewctl.core.disruption;

import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.Limits;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Counts the evictions of a plan, or of one run of the descheduler, against a policy's limits. It rolls back with its placement. */
public final class EvictionLimits {
    private final Placement placement;
    private final Limits limits;
    private final int[] byNode;
    private final Map<String, Integer> byNamespace = new HashMap<>();
    private int evictions;

    public EvictionLimits(Placement placement, Limits limits) {
        this.placement = placement;
        this.limits = limits;
        byNode = new int[placement.nodes().size()];
    }

    public int evictions() {
        return evictions;
    }

    public boolean hasEvictedFrom(int node) {
        return byNode[node] > 0;
    }

    /** The limit that one more eviction of this pod would exceed. */
    public Optional<Obstacle> onEvicting(int node, String namespace) {
        return limit(evictions, limits.maxEvictions(), "in all")
                .or(() -> limit(
                        byNode[node] + limits.past().from(placement.nodes().name(node)),
                        limits.maxEvictionsPerNode(),
                        "from one node"))
                .or(() -> limit(
                        byNamespace.getOrDefault(namespace, 0) + limits.past().in(namespace),
                        limits.maxEvictionsPerNamespace(),
                        "in one namespace"));
    }

    /** The same for one more cordon. */
    public Optional<Obstacle> onCordoning() {
        return Obstacle.when(
                placement.cordoned().cardinality() >= limits.maxCordoned(),
                Code.LIMIT,
                () -> "it would take more than " + limits.maxCordoned() + " cordoned nodes at once");
    }

    public void countEviction(int node, String namespace) {
        add(node, namespace, 1);
        placement.onRollBack(() -> add(node, namespace, -1));
    }

    private void add(int node, String namespace, int change) {
        evictions += change;
        byNode[node] += change;
        byNamespace.merge(namespace, change, Integer::sum);
    }

    private static Optional<Obstacle> limit(int done, int limit, String what) {
        return Obstacle.when(
                done >= limit, Code.LIMIT, () -> "the limit of " + limit + " evictions " + what + " is reached");
    }
}
