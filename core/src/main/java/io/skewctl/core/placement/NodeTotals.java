package io.skewctl.core.placement;

import java.util.Arrays;

/** What each node's pods request, by resource and then node. The arrays are live, and only a {@link Placement} changes them. */
final class NodeTotals {
    private long[][] requested = {};
    private long[][] scored = {};
    private long[][] scoredBefore132 = {};

    /** By node, how often its totals have changed. Rolling back counts too. */
    private int[] changes = {};

    NodeTotals(NodeTable nodes) {
        resize(nodes);
    }

    /** For when the table has gained or lost nodes or resources. */
    void resize(NodeTable nodes) {
        requested = resized(requested, nodes.resources().size(), nodes.size());
        scored = resized(scored, NodeTable.MEMORY + 1, nodes.size());
        scoredBefore132 = resized(scoredBefore132, scored.length, nodes.size());
        changes = Arrays.copyOf(changes, nodes.size());
    }

    private static long[][] resized(long[][] totals, int resources, int nodeCount) {
        long[][] other = new long[resources][];
        Arrays.setAll(
                other,
                resource ->
                        resource < totals.length ? Arrays.copyOf(totals[resource], nodeCount) : new long[nodeCount]);
        return other;
    }

    void count(PodClass pod, int node, int sign) {
        changes[node]++;
        for (int resource = 0; resource < requested.length; resource++) {
            requested[resource][node] += sign * pod.request(resource);
        }
        for (int resource = 0; resource < scored.length; resource++) {
            scored[resource][node] += sign * pod.scoredOnNode(resource);
            scoredBefore132[resource][node] += sign * pod.scoredBefore132(resource);
        }
    }

    long[] requested(int resource) {
        return requested[resource];
    }

    long[] scored(int resource) {
        return resource < scored.length ? scored[resource] : requested[resource];
    }

    long[] scoredBefore132(int resource) {
        return resource < scored.length ? scoredBefore132[resource] : requested[resource];
    }

    StaleNodes watch() {
        return new StaleNodes(changes);
    }
}
