package io.skewctl.core.scheduler;

import io.skewctl.core.model.Node;
import io.skewctl.core.placement.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The score of {@link PodTopologySpread}: the fewer matching pods in a node's domains, the higher. */
final class SpreadScoring implements Scorer.Relative {
    /** Thousands of nodes share a few raw scores, so this many of the lowest are normalised only once. */
    private static final int COMMON_SCORES = 64;

    private final List<Burden> burdens = new ArrayList<>();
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
        for (Spread spread : spreads) {
            burdens.add(spread.topology().key().equals(Node.HOSTNAME) ? new ByNode(spread) : new ByDomain(spread));
        }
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
        double[] raw = new double[nodes.length];
        for (Burden burden : burdens) {
            burden.addTo(raw, nodes);
        }
        int[] scores = new int[nodes.length];
        double half = rounds ? 0.5 : 0;
        int min = Integer.MAX_VALUE;
        int max = 0;
        for (int i = 0; i < nodes.length; i++) {
            int score = (int) (raw[i] + half);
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
        for (int i = 0; i < burdens.size(); i++) {
            if (burdens.get(i).on(node) > burdens.get(i).on(other)) {
                return false;
            }
        }
        return true;
    }

    /** The pods that one constraint holds against each node. */
    private interface Burden {
        /** -1 for a node without the key, which adds nothing to its raw score and so is better than any count. */
        int on(int node);

        /** Adds to the raw score of each of the nodes. */
        void addTo(double[] raw, int[] nodes);
    }

    /** Upstream counts a hostname's pods on the node itself, even if others have the same label. */
    private static final class ByNode implements Burden {
        private final Topology topology;
        private final int slack;
        private final int[] counts;

        ByNode(Spread spread) {
            topology = spread.topology();
            slack = spread.constraint().maxSkew() - 1;
            counts = new int[spread.placement().nodes().size()];
            if (spread.pods() != null) {
                spread.pods().forEach((node, count) -> counts[node] = count);
            }
        }

        @Override
        public int on(int node) {
            return topology.domainOf(node) < 0 ? -1 : counts[node];
        }

        @Override
        public void addTo(double[] raw, int[] nodes) {
            double weight = Math.log(nodes.length + 2);
            for (int i = 0; i < nodes.length; i++) {
                int count = on(nodes[i]);
                if (count >= 0) {
                    raw[i] += count * weight + slack;
                }
            }
        }
    }

    private static final class ByDomain implements Burden {
        private final Topology topology;
        private final int slack;
        private final int[] counts;

        ByDomain(Spread spread) {
            topology = spread.topology();
            slack = spread.constraint().maxSkew() - 1;
            counts = new int[topology.size()];
            spread.addPods(counts, spread.eligible());
        }

        @Override
        public int on(int node) {
            int domain = topology.domainOf(node);
            return domain < 0 ? -1 : counts[domain];
        }

        @Override
        public void addTo(double[] raw, int[] nodes) {
            double weight = Math.log(topology.domainsAmong(nodes) + 2);
            // The first slot is for the nodes that lack the key.
            double[] byDomain = new double[counts.length + 1];
            for (int domain = 0; domain < counts.length; domain++) {
                byDomain[domain + 1] = counts[domain] * weight + slack;
            }
            for (int i = 0; i < nodes.length; i++) {
                raw[i] += byDomain[topology.domainOf(nodes[i]) + 1];
            }
        }
    }
}
