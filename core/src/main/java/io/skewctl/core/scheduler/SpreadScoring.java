package io.skewctl.core.scheduler;

import io.skewctl.core.placement.PodCounts;
import io.skewctl.core.placement.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The score of {@link PodTopologySpread}: the fewer matching pods in a node's domains, the higher. Nodes that hold no
 * such pod themselves differ only by their {@link DomainGroups group}, so each group is scored once for all of them.
 */
final class SpreadScoring implements Scorer.Relative {
    private final List<Counts> counts = new ArrayList<>();
    private final List<Topology> requiredKeys;
    private final DomainGroups groups;
    private final boolean rounds;

    /** One constraint's matching pods: by node for hostnames, and by domain for other keys. */
    private static final class Counts {
        final Topology topology;
        final int maxSkew;
        final int[] byDomain;
        final @Nullable PodCounts byNode;

        Counts(Spread spread) {
            topology = spread.topology();
            maxSkew = spread.constraint().maxSkew();
            PodCounts pods = spread.pods();
            boolean any = pods != null && !pods.isEmpty();
            byNode = pods != null && any && topology.isHostname() ? pods.frozen() : null;
            byDomain = new int[topology.isHostname() ? 0 : topology.size()];
            if (any && !topology.isHostname()) {
                spread.addPods(byDomain, spread.eligible());
            }
        }

        /** -1 for a node without the key, which adds nothing to its raw score and so is better than any count. */
        int matchingPods(int node, boolean countsPodsOnNode) {
            int domain = topology.domainOf(node);
            if (domain < 0) {
                return -1;
            }
            return !topology.isHostname() ? byDomain[domain] : countsPodsOnNode && byNode != null ? byNode.on(node) : 0;
        }
    }

    SpreadScoring(List<Spread> spreads, DomainGroups groups, boolean rounds) {
        this.groups = groups;
        this.rounds = rounds;
        requiredKeys = spreads.get(0).requiredKeys();
        for (Spread spread : spreads) {
            counts.add(new Counts(spread));
        }
    }

    @Override
    public int[] score(int[] nodes) {
        int[] groupAt = NodeSets.select(groups.byNode(), nodes);
        int[] members = membersByGroup(groupAt);
        double[] weights = weights(members);
        int[] hosts = hostsAmong(nodes);
        // The raw scores of the groups, and then of the hosts. -1 where no node has it.
        int[] raw = new int[members.length + hosts.length];
        for (int host = 0; host < hosts.length; host++) {
            members[groupAt[hosts[host]]]--;
            raw[members.length + host] = raw(nodes[hosts[host]], true, weights);
        }
        for (int group = 0; group < members.length; group++) {
            raw[group] = members[group] > 0 ? raw(groups.sample(group), false, weights) : -1;
        }
        normalise(raw);
        // Written over the groups, since one more array of this size is a measurable part of a decision.
        int[] scores = groupAt;
        for (int at = 0; at < scores.length; at++) {
            scores[at] = raw[groupAt[at]];
        }
        for (int host = 0; host < hosts.length; host++) {
            scores[hosts[host]] = raw[members.length + host];
        }
        return scores;
    }

    /** How many of the nodes each group has, counting only those that are scorable. */
    private int[] membersByGroup(int[] groupOfEachNode) {
        int[] members = new int[groups.size()];
        for (int group : groupOfEachNode) {
            members[group]++;
        }
        for (int group = 0; group < members.length; group++) {
            members[group] = isScorable(groups.sample(group)) ? members[group] : 0;
        }
        return members;
    }

    /** A node that lacks a required key scores 0. */
    private boolean isScorable(int node) {
        for (int key = 0; key < requiredKeys.size(); key++) {
            if (requiredKeys.get(key).domainOf(node) < 0) {
                return false;
            }
        }
        return true;
    }

    /** By constraint. A missing label counts as a domain of its own. */
    private double[] weights(int[] members) {
        double[] weights = new double[counts.size()];
        for (int constraint = 0; constraint < weights.length; constraint++) {
            Topology topology = counts.get(constraint).topology;
            BitSet domains = new BitSet();
            int nodes = 0;
            for (int group = 0; group < members.length; group++) {
                if (members[group] > 0 && !topology.isHostname()) {
                    domains.set(topology.domainOf(groups.sample(group)) + 1);
                }
                nodes += members[group];
            }
            weights[constraint] = Math.log((topology.isHostname() ? nodes : domains.cardinality()) + 2);
        }
        return weights;
    }

    /** The positions of the scorable nodes whose own pods a hostname constraint counts. */
    private int[] hostsAmong(int[] nodes) {
        BitSet positions = new BitSet();
        for (Counts each : counts) {
            if (each.byNode != null) {
                each.byNode.forEach((node, count) -> {
                    int at = NodeSets.positionOf(node, nodes);
                    if (at >= 0 && isScorable(node)) {
                        positions.set(at);
                    }
                });
            }
        }
        return NodeSets.toArray(positions);
    }

    private int raw(int node, boolean countsPodsOnNode, double[] weights) {
        double raw = 0;
        for (int constraint = 0; constraint < weights.length; constraint++) {
            Counts each = counts.get(constraint);
            int count = each.matchingPods(node, countsPodsOnNode);
            raw += count < 0 ? 0 : count * weights[constraint] + (each.maxSkew - 1);
        }
        return (int) (rounds ? raw + 0.5 : raw);
    }

    private static void normalise(int[] raw) {
        long min = Integer.MAX_VALUE;
        long max = 0;
        for (int value : raw) {
            min = value < 0 ? min : Math.min(min, value);
            max = Math.max(max, value);
        }
        for (int i = 0; i < raw.length; i++) {
            raw[i] = raw[i] < 0
                    ? 0
                    : max == 0 ? Scorer.MAX_SCORE : (int) (Scorer.MAX_SCORE * (max + min - raw[i]) / max);
        }
    }

    @Override
    public IntPredicate noWorseThan(int other) {
        if (!isScorable(other)) {
            return node -> true;
        }
        int[] groupOf = groups.byNode();
        boolean[] byGroup = new boolean[groups.size()];
        for (int group = 0; group < byGroup.length; group++) {
            byGroup[group] = groupIsNoWorse(groups.sample(group), other);
        }
        BitSet worseHosts = new BitSet();
        for (Counts each : counts) {
            if (each.byNode != null) {
                int most = each.matchingPods(other, true);
                each.byNode.forEach((node, count) -> {
                    if (count > most && each.topology.domainOf(node) >= 0) {
                        worseHosts.set(node);
                    }
                });
            }
        }
        return node -> byGroup[groupOf[node]] && !worseHosts.get(node);
    }

    private boolean groupIsNoWorse(int node, int other) {
        for (Counts each : counts) {
            if (each.matchingPods(node, false) > each.matchingPods(other, true)) {
                return false;
            }
        }
        return isScorable(node);
    }
}
