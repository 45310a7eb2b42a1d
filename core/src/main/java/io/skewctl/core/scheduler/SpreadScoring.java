package io.skewctl.core.scheduler;

import io.skewctl.core.model.Node;
import io.skewctl.core.placement.PodCounts;
import io.skewctl.core.placement.Topology;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The score of {@link PodTopologySpread}: the fewer matching pods in a node's domains, the higher. */
final class SpreadScoring implements Scorer.Relative {
    /** Thousands of nodes share a few raw scores, so this many of the lowest are normalised only once. */
    private static final int COMMON_SCORES = 64;

    private final Burden[] burdens;
    private final boolean rounds;

    /** The nodes that have every required key. The others score 0. */
    private final BitSet scorable;

    private final boolean allScorable;

    SpreadScoring(List<Spread> spreads, boolean rounds) {
        this.rounds = rounds;
        BitSet present = spreads.get(0).placement().present();
        scorable = (BitSet) present.clone();
        spreads.get(0).requiredKeys().forEach(key -> scorable.and(key.labelled()));
        allScorable = scorable.equals(present);
        burdens = new Burden[spreads.size()];
        Arrays.setAll(burdens, constraint -> Burden.of(spreads.get(constraint)));
    }

    @Override
    public int[] score(int[] nodes) {
        if (allScorable) {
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
        double[][] costs = new double[burdens.length][];
        Arrays.setAll(costs, constraint -> burdens[constraint].costs(nodes));
        int[] scores = new int[nodes.length];
        double half = rounds ? 0.5 : 0;
        int min = Integer.MAX_VALUE;
        int max = 0;
        for (int i = 0; i < nodes.length; i++) {
            double raw = 0;
            for (int constraint = 0; constraint < costs.length; constraint++) {
                raw += costs[constraint][burdens[constraint].classes[nodes[i]] + 1];
            }
            int score = (int) (raw + half);
            scores[i] = score;
            min = Math.min(min, score);
            max = Math.max(max, score);
        }
        normalise(scores, min, max);
        return scores;
    }

    private static void normalise(int[] scores, int min, int max) {
        int[] common = new int[Math.min(COMMON_SCORES, scores.length)];
        Arrays.setAll(common, excess -> normalised(excess, max));
        for (int i = 0; i < scores.length; i++) {
            int excess = scores[i] - min;
            scores[i] = excess < common.length ? common[excess] : normalised(excess, max);
        }
    }

    private static int normalised(int aboveMin, long max) {
        return max == 0 ? Scorer.MAX_SCORE : (int) (Scorer.MAX_SCORE * (max - aboveMin) / max);
    }

    @Override
    public boolean noWorse(int node, int other) {
        if (!scorable.get(node) || !scorable.get(other)) {
            return !scorable.get(other);
        }
        for (Burden burden : burdens) {
            if (burden.on(node) > burden.on(other)) {
                return false;
            }
        }
        return true;
    }

    /**
     * The pods that one constraint holds against each node. Nodes fall into a few classes that have the same count.
     *
     * @param classes by node; -1 for one without the key
     * @param counts by class
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Burden(Spread spread, int[] classes, int[] counts) {
        static Burden of(Spread spread) {
            Topology topology = spread.topology();
            if (!isHostname(spread)) {
                int[] counts = new int[topology.size()];
                spread.addPods(counts, spread.eligible());
                return new Burden(spread, topology.domains(), counts);
            }
            // Upstream counts a hostname's pods on the node itself, even if others have the same label.
            int[] onNode = new int[topology.domains().length];
            PodCounts pods = spread.pods();
            if (pods != null) {
                pods.forEach((node, count) -> onNode[node] = count);
            }
            BitSet labelled = topology.labelled();
            for (int node = labelled.nextClearBit(0); node < onNode.length; node = labelled.nextClearBit(node + 1)) {
                onNode[node] = -1;
            }
            int[] counts = new int[1 + (pods == null ? 0 : pods.most())];
            Arrays.setAll(counts, count -> count);
            return new Burden(spread, onNode, counts);
        }

        private static boolean isHostname(Spread spread) {
            return spread.topology().key().equals(Node.HOSTNAME);
        }

        /** A node without the key adds nothing to its raw score, which is better than any count. */
        int on(int node) {
            return classes[node] < 0 ? -1 : counts[classes[node]];
        }

        /** What a node adds to its raw score when these nodes are scored, by its class plus one. */
        double[] costs(int[] nodes) {
            double weight = Math.log(
                    (isHostname(spread) ? nodes.length : spread.topology().domainsAmong(nodes)) + 2);
            double[] costs = new double[counts.length + 1];
            for (int i = 0; i < counts.length; i++) {
                costs[i + 1] = counts[i] * weight + (spread.constraint().maxSkew() - 1);
            }
            return costs;
        }
    }
}
