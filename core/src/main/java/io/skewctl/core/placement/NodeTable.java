package io.skewctl.core.placement;

import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.model.Resources;
import io.skewctl.core.model.Toleration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every node that a placement can hold, numbered so that the scheduler's inner loops work on arrays. The arrays and
 * bit sets that it hands out are shared and must not be changed. Several threads may read a table that is no longer set.
 */
public final class NodeTable {
    public static final int CPU = 0;
    public static final int MEMORY = 1;
    public static final int PODS = 2;

    private static final int MOST_CANDIDATES = 20;

    private List<Node> nodes = List.of();
    private final Map<String, Integer> numbers = new HashMap<>();
    private List<String> resources = List.of(Resources.CPU, Resources.MEMORY, Resources.PODS);
    private long[][] allocatable = {};
    private long[] leastAllocatable = {};
    private BitSet virtual = new BitSet();
    private final Map<String, Topology> topologies = new ConcurrentHashMap<>();
    private final Map<List<Toleration>, BitSet> tolerated = new ConcurrentHashMap<>();
    private final Map<NodeConstraints, BitSet> allowed = new ConcurrentHashMap<>();

    public NodeTable(List<Node> nodes, Collection<String> requestedResources) {
        set(nodes, requestedResources);
    }

    /** Resources keep their numbers. */
    @SuppressWarnings("ReferenceEquality") // Editing other objects leaves the nodes as they are.
    void set(List<Node> all, Collection<String> requestedResources) {
        if (all == nodes && allocatable.length > 0 && resources.containsAll(requestedResources)) {
            return;
        }
        nodes = List.copyOf(all);
        List.of(numbers, topologies, tolerated, allowed).forEach(Map::clear);
        Set<String> others = new HashSet<>(requestedResources);
        for (Node node : nodes) {
            numbers.put(node.name(), numbers.size());
            others.addAll(node.allocatable().amounts().keySet());
        }
        resources.forEach(others::remove);
        resources = Stream.concat(resources.stream(), others.stream().sorted()).toList();
        allocatable = new long[resources.size()][nodes.size()];
        leastAllocatable = new long[resources.size()];
        for (int resource = 0; resource < allocatable.length; resource++) {
            for (int node = 0; node < nodes.size(); node++) {
                long amount = nodes.get(node).allocatable().get(resources.get(resource));
                allocatable[resource][node] = amount;
                leastAllocatable[resource] = node == 0 ? amount : Math.min(amount, leastAllocatable[resource]);
            }
        }
        virtual = where(Node::isVirtual);
    }

    List<Node> all() {
        return nodes;
    }

    public int size() {
        return nodes.size();
    }

    public Node get(int node) {
        return nodes.get(node);
    }

    public String name(int node) {
        return nodes.get(node).name();
    }

    /** The first of some tied nodes, as a report lists them. Thousands may tie. */
    public List<String> candidateNames(int[] tied) {
        String[] names = new String[Math.min(tied.length, MOST_CANDIDATES)];
        Arrays.setAll(names, at -> name(tied[at]));
        return List.of(names);
    }

    /** The node's number, or -1. */
    public int numberOf(@Nullable String name) {
        return numbers.getOrDefault(name, -1);
    }

    /** The resources' names by number, starting with {@link #CPU}, {@link #MEMORY} and {@link #PODS}. */
    public List<String> resources() {
        return resources;
    }

    /** By node. */
    public long[] allocatable(int resource) {
        return allocatable[resource];
    }

    long leastAllocatable(int resource) {
        return leastAllocatable[resource];
    }

    /** The amounts by resource number. */
    public long[] vector(Resources amounts) {
        long[] vector = new long[resources.size()];
        Arrays.setAll(vector, resource -> amounts.get(resources.get(resource)));
        return vector;
    }

    /** The {@linkplain Node#isVirtual virtual} nodes. */
    public BitSet virtual() {
        return virtual;
    }

    public Topology topology(String key) {
        return topologies.computeIfAbsent(key, k -> new Topology(k, nodes));
    }

    /** The nodes whose NoSchedule and NoExecute taints are all tolerated. */
    public BitSet tolerated(List<Toleration> tolerations) {
        return tolerated.computeIfAbsent(
                tolerations,
                key -> where(node -> node.taints().stream().allMatch(t -> !t.isHard() || t.isToleratedBy(key))));
    }

    public BitSet allowed(NodeConstraints constraints) {
        return allowed.computeIfAbsent(constraints, key -> {
            String name = key.pinnedTo();
            if (name == null) {
                return where(key::allows);
            }
            // Each pod of a DaemonSet has constraints of its own.
            BitSet one = new BitSet();
            int node = numberOf(name);
            if (node >= 0) {
                one.set(node, key.allows(get(node)));
            }
            return one;
        });
    }

    /** A new set of the nodes that pass the test. */
    public BitSet where(Predicate<Node> test) {
        BitSet passing = new BitSet(nodes.size());
        for (int node = 0; node < nodes.size(); node++) {
            passing.set(node, test.test(nodes.get(node)));
        }
        return passing;
    }
}
