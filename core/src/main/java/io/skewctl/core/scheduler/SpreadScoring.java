package io.skewctl.core.scheduler;

import io.skewctl.core.model.Node;
import io.skewctl.core.placement.Topology;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The score of {@link PodTopologySpread}: the fewer matching pods in a node's domains, the higher. */
final class SpreadScoring implements Scorer.Relative {

    private final List<Spread> spreads;
    private final boolean rounds;
    /** The nodes that have every required key. The others score 0. */
    private final BitSet scorable;
    /** By constraint, then by node for hostnames and by domain for other keys. */
    private final int[][] counts;

    SpreadScoring(List<Spread> spreads, boolean rounds) {
        this.spreads = spreads;
        this.rounds = rounds;
        scorable = (BitSet) spreads.get(0).placement().present().clone();
        spreads.get(0).requiredKeys().forEach(key -> scorable.and(key.labelled()));
        counts = new int[spreads.size()][];
        Arrays.setAll(counts, c -> count(spreads.get(c)));
    }

    private static boolean isHostname(Spread spread) {
        return spread.topology().key().equals(Node.HOSTNAME);
    }

    private static int[] count(Spread spread) {
        int[] counts = new int
                [isHostname(spread)
                        ? spread.placement().nodes().size()
                        : spread.topology().size()];
        if (!isHostname(spread)) {
            spread.addPods(counts, spread.eligible());
        } else if (spread.pods() != null) {
            spread.pods().forEach((node, count) -> counts[node] = count);
        }
        return counts;
    }

    @Override
    public int[] score(int[] nodes) {
        if (spreads.get(0).requiredKeys().isEmpty()
                || scorable.cardinality()
                        == spreads.get(0).placement().present().cardinality()) {
            return scoreAll(nodes);
        }
        int[] scored = scoreAll(Arrays.stream(nodes).filter(scorable::get).toArray());
        int[] scores = new int[nodes.length];
        for (int i = 0, next = 0; i < nodes.length; i++) {
            scores[i] = scorable.get(nodes[i]) ? scored[next++] : 0;
        }
        return scores;
    }

    private int[] scoreAll(int[] nodes) {
        double[] raw = new double[nodes.length];
        for (int c = 0; c < counts.length; c++) {
            addRaw(spreads.get(c), counts[c], nodes, raw);
        }
        int[] scores = new int[nodes.length];
        double half = rounds ? 0.5 : 0;
        int min = Integer.MAX_VALUE;
        int max = 0;
        for (int i = 0; i < nodes.length; i++) {
            scores[i] = (int) (raw[i] + half);
            min = Math.min(min, scores[i]);
            max = Math.max(max, scores[i]);
        }
        for (int i = 0; i < nodes.length; i++) {
            scores[i] = max == 0 ? Scorer.MAX_SCORE : Scorer.MAX_SCORE * (max + min - scores[i]) / max;
        }
        return scores;
    }

    private static void addRaw(Spread spread, int[] count, int[] nodes, double[] raw) {
        Topology topology = spread.topology();
        boolean hostname = isHostname(spread);
        double weight = Math.log((hostname ? nodes.length : domainsAmong(nodes, topology)) + 2);
        int slack = spread.constraint().maxSkew() - 1;
        for (int i = 0; i < nodes.length; i++) {
            int domain = topology.domainOf(nodes[i]);
            if (domain >= 0) {
                raw[i] += count[hostname ? nodes[i] : domain] * weight + slack;
            }
        }
    }

    /** A missing label counts as a domain of its own. */
    private static int domainsAmong(int[] nodes, Topology topology) {
        boolean[] seen = new boolean[topology.size() + 1];
        int domains = 0;
        for (int i = 0; i < nodes.length; i++) {
            int slot = topology.domainOf(nodes[i]) + 1;
            if (!seen[slot]) {
                seen[slot] = true;
                domains++;
            }
        }
        return domains;
    }

    @Override
    public boolean noWorse(int node, int other) {
        if (!scorable.get(node) || !scorable.get(other)) {
            return !scorable.get(other);
        }
        for (int c = 0; c < counts.length; c++) {
            if (burden(c, node) > burden(c, other)) {
                return false;
            }
        }
        return true;
    }

    /** A node without the key adds nothing to its raw score, which is better than any count. */
    private int burden(int constraint, int node) {
        Spread spread = spreads.get(constraint);
        int domain = spread.topology().domainOf(node);
        return domain < 0 ? -1 : counts[constraint][isHostname(spread) ? node : domain];
    }
}
