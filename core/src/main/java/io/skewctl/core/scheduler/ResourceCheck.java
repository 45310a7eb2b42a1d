package io.skewctl.core.scheduler;

import io.skewctl.core.model.Quantity;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.StaleNodes;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The filter of {@link NodeResourcesFit}, for all pods of one size. It stays current as the placement changes. */
final class ResourceCheck implements Filter.Check {
    private final Placement placement;
    private final long[] requests;

    /** Null if the nodes are asked anew each time, which takes no memory. */
    private final @Nullable StaleNodes stale;

    private final BitSet withRoom = new BitSet();

    /** In a size, for a resource that the filter does not look at. */
    static final long UNCHECKED = Long.MIN_VALUE;

    /** {@code size} is the request of each resource. A request of 0 fails on a node that is overcommitted. */
    ResourceCheck(Placement placement, List<Long> size, boolean remembers) {
        this.placement = placement;
        requests = size.stream().mapToLong(Long::longValue).toArray();
        stale = remembers ? placement.watch() : null;
    }

    @Override
    public boolean passes(int node) {
        for (int resource = 0; resource < requests.length; resource++) {
            if (lacks(resource, node)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void retain(BitSet nodes) {
        if (stale == null) {
            for (int resource = 0; resource < requests.length; resource++) {
                if (requests[resource] != UNCHECKED) {
                    NodeSets.retainWithRoom(
                            nodes,
                            requests[resource],
                            placement.nodes().allocatable(resource),
                            placement.requested(resource));
                }
            }
        } else {
            stale.forEach(node -> withRoom.set(node, passes(node)));
            nodes.and(withRoom);
        }
    }

    /** Whether it would pass if the node had so much more room, by resource. */
    boolean passesWith(long[] freed, int node) {
        for (int resource = 0; resource < requests.length; resource++) {
            if (requests[resource] > placement.free(resource, node) + freed[resource]) {
                return false;
            }
        }
        return true;
    }

    /** Whether it passes on every node on which the other does. */
    boolean asksNoMoreThan(ResourceCheck other) {
        for (int resource = 0; resource < requests.length; resource++) {
            if (requests[resource] > other.requests[resource]) {
                return false;
            }
        }
        return true;
    }

    @Override
    public List<String> reasons(int node) {
        return lacking(node).mapToObj(resource -> reason(resource, node)).toList();
    }

    private String reason(int resource, int node) {
        NodeTable nodes = placement.nodes();
        if (resource == NodeTable.PODS) {
            return "has no pod slot: " + placement.requested(resource)[node] + " of "
                    + nodes.allocatable(resource)[node] + " taken";
        }
        String name = nodes.resources().get(resource);
        if (requests[resource] == 0) {
            return "has more " + name + " requested than it can allocate";
        }
        return "needs " + Quantity.format(name, requests[resource]) + " " + name + ", "
                + Quantity.format(name, Math.max(0, placement.free(resource, node))) + " free";
    }

    @Override
    public boolean curable(int node) {
        for (int resource = 0; resource < requests.length; resource++) {
            if (requests[resource] > placement.nodes().allocatable(resource)[node] && lacks(resource, node)) {
                return false;
            }
        }
        return true;
    }

    private IntStream lacking(int node) {
        return IntStream.range(0, requests.length).filter(resource -> lacks(resource, node));
    }

    private boolean lacks(int resource, int node) {
        return requests[resource] > placement.free(resource, node);
    }
}
