package io.skewctl.core.scheduler;

import io.skewctl.core.placement.Topology;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Sorts the nodes into groups that are in the same domains of some topologies. Hostnames would make every node a group,
 * so for them only having the label counts.
 */
final class DomainGroups {
    private final int[] groups;
    private final int[] samples;

    DomainGroups(List<Topology> topologies, int nodes) {
        Map<List<Integer>, Integer> numbers = new HashMap<>();
        groups = new int[nodes];
        Arrays.setAll(groups, node -> numbers.computeIfAbsent(domainsOf(node, topologies), unused -> numbers.size()));
        samples = new int[numbers.size()];
        for (int node = 0; node < nodes; node++) {
            samples[groups[node]] = node;
        }
    }

    private static List<Integer> domainsOf(int node, List<Topology> topologies) {
        return topologies.stream()
                .map(topology -> topology.isHostname() ? Math.min(0, topology.domainOf(node)) : topology.domainOf(node))
                .toList();
    }

    int size() {
        return samples.length;
    }

    /** Each node's group. Shared; not to be changed. */
    int[] byNode() {
        return groups;
    }

    /** Any one node of the group. */
    int sample(int group) {
        return samples[group];
    }
}
