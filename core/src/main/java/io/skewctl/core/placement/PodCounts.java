package io.skewctl.core.placement;

import java.util.HashMap;
import java.util.Map;

/** How many pods of some description each node holds. Sparse, and kept current by every move. */
public final class PodCounts {
    private final boolean countsTerminating;
    private final Map<Integer, Integer> byNode = new HashMap<>();

    /** Receives a node and its count. */
    public interface Visitor {
        void visit(int node, int count);
    }

    PodCounts(boolean countsTerminating) {
        this.countsTerminating = countsTerminating;
    }

    public int on(int node) {
        return byNode.getOrDefault(node, 0);
    }

    public boolean isEmpty() {
        return byNode.isEmpty();
    }

    /** Visits the nodes that hold any, in no particular order. */
    public void forEach(Visitor visitor) {
        byNode.forEach(visitor::visit);
    }

    /** Whether pods of the shape are among those counted. */
    public boolean includes(Shape shape) {
        return shape.countedIn.contains(this);
    }

    void add(Replica replica, int change) {
        if (countsTerminating || !replica.terminating) {
            byNode.merge(replica.node, change, (a, b) -> a + b == 0 ? null : a + b);
        }
    }
}
