package io.skewctl.core.placement;

import io.skewctl.core.model.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How one label divides the nodes into numbered domains. */
public final class Topology {
    private final String key;
    private final boolean hostname;
    private final int[] domains;
    private final List<String> values = new ArrayList<>();
    private final List<BitSet> members = new ArrayList<>();
    private final BitSet labelled = new BitSet();
    private final int labelledCount;

    Topology(String key, List<Node> nodes) {
        this.key = key;
        hostname = key.equals(Node.HOSTNAME);
        domains = new int[nodes.size()];
        Map<String, Integer> numbers = new HashMap<>();
        for (int node = 0; node < domains.length; node++) {
            String value = nodes.get(node).labels().get(key);
            if (value == null) {
                domains[node] = -1;
                continue;
            }
            domains[node] = numbers.computeIfAbsent(value, unused -> values.size());
            if (domains[node] == values.size()) {
                values.add(value);
                members.add(new BitSet());
            }
            members.get(domains[node]).set(node);
            labelled.set(node);
        }
        labelledCount = labelled.cardinality();
    }

    public String key() {
        return key;
    }

    public boolean isHostname() {
        return hostname;
    }

    public int size() {
        return values.size();
    }

    /** The node's domain, or -1 if it lacks the label. */
    public int domainOf(int node) {
        return domains[node];
    }

    public String value(int domain) {
        return values.get(domain);
    }

    /** Shared; not to be changed. */
    public BitSet members(int domain) {
        return members.get(domain);
    }

    /** As with hostnames. Going through so many domains' members one by one would take quadratic time. */
    private boolean isPerNode() {
        return size() == labelledCount;
    }

    /** Adds the nodes of this one's domain to a set; none if it lacks the label. */
    public void addDomainOf(int node, BitSet nodes) {
        if (domains[node] < 0) {
            return;
        }
        if (isPerNode()) {
            nodes.set(node);
        } else {
            nodes.or(members.get(domains[node]));
        }
    }

    /** By domain: 0 if one of these nodes is in it, and else {@code absent}. */
    public int[] zeroWhereAny(BitSet nodes, int absent) {
        int[] marks = new int[size()];
        if (isPerNode()) {
            BitSet others = (BitSet) labelled.clone();
            others.andNot(nodes);
            for (int node = others.nextSetBit(0); node >= 0; node = others.nextSetBit(node + 1)) {
                marks[domains[node]] = absent;
            }
        } else {
            Arrays.setAll(marks, domain -> members.get(domain).intersects(nodes) ? 0 : absent);
        }
        return marks;
    }

    /** The nodes that have the label. Shared; not to be changed. */
    public BitSet labelled() {
        return labelled;
    }
}
