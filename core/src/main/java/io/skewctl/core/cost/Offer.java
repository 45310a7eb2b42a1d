package io.skewctl.core.cost;

import io.skewctl.core.model.Node;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A node that could be added.
 *
 * @param node as it would register, under a placeholder name
 * @param peer a live node of its pool, on which it is modelled
 * @param doubts what had to be estimated or assumed about it
 */
public record Offer(Node node, Node peer, boolean allocatableEstimated, List<String> doubts) {

    public Node named(String name) {
        Map<String, String> labels = new TreeMap<>(node.labels());
        labels.put(Node.HOSTNAME, name);
        return Node.fresh(name, labels, node.taints(), node.capacity(), node.allocatable());
    }
}
