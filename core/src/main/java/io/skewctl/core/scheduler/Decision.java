package io.skewctl.core.scheduler;

import io.skewctl.core.placement.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The scores of the nodes that kube-scheduler found feasible for a pod. */
public final class Decision {
    private final int[] nodes;
    private final int sampleSize;
    private final int[] totals;
    private final int[] candidates;
    private final List<Part> parts = new ArrayList<>();

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Part(String plugin, int weight, Scorer.Scoring scoring, int[] scores) {}

    /** {@code nodes} are in ascending order. */
    Decision(Framework framework, Shape pod, int[] nodes, int sampleSize) {
        this.nodes = nodes;
        this.sampleSize = sampleSize;
        totals = new int[nodes.length];
        framework.scorers.forEach((plugin, scorer) -> {
            Scorer.Scoring scoring = scorer.scoring(pod);
            if (scoring != null) {
                int weight = framework.weight(plugin);
                int[] scores = scoring.score(nodes);
                for (int i = 0; i < scores.length; i++) {
                    totals[i] += weight * scores[i];
                }
                parts.add(new Part(plugin, weight, scoring, scores));
            }
        });
        candidates = tiedForTheTop(nodes, totals);
    }

    private static int[] tiedForTheTop(int[] nodes, int[] totals) {
        int top = Integer.MIN_VALUE;
        for (int total : totals) {
            top = Math.max(top, total);
        }
        IntStream.Builder tied = IntStream.builder();
        for (int i = 0; i < nodes.length; i++) {
            if (totals[i] == top) {
                tied.add(nodes[i]);
            }
        }
        return tied.build().toArray();
    }

    public boolean isEmpty() {
        return nodes.length == 0;
    }

    /** In ascending order. */
    public int[] feasible() {
        return nodes.clone();
    }

    public boolean isFeasible(int node) {
        return Arrays.binarySearch(nodes, node) >= 0;
    }

    /** Whether so many nodes are feasible that kube-scheduler would score only some of them. */
    public boolean isSampled() {
        return nodes.length > sampleSize;
    }

    /** The nodes tied for the top total, in ascending order. */
    public int[] candidates() {
        return candidates.clone();
    }

    /** Every node that could win. Under sampling it errs on the side of too many. */
    public int[] possible() {
        return isSampled() ? nodes.clone() : candidates();
    }

    /** Whether the node could win, however ties fall and nodes are sampled. */
    public boolean couldChoose(int node) {
        int position = Arrays.binarySearch(nodes, node);
        if (position < 0) {
            return false;
        }
        if (!isSampled()) {
            return Arrays.binarySearch(candidates, node) >= 0;
        }
        // It loses if every possible sample holds a node that beats it under any normalisation.
        int beatable = 0;
        for (int i = 0; i < nodes.length && beatable < sampleSize; i++) {
            beatable += alwaysBeats(i, position) ? 0 : 1;
        }
        return beatable >= sampleSize;
    }

    private boolean alwaysBeats(int position, int other) {
        int lead = 0;
        for (Part part : parts) {
            if (!(part.scoring() instanceof Scorer.Relative relative)) {
                lead += part.weight() * (part.scores()[position] - part.scores()[other]);
            } else if (!relative.noWorse(nodes[position], nodes[other])) {
                return false;
            }
        }
        return lead > 0;
    }

    /** Of a feasible node. */
    public int total(int node) {
        return totals[Arrays.binarySearch(nodes, node)];
    }

    /** The normalised and weighted scores of a feasible node, by plugin. */
    public Map<String, Integer> scores(int node) {
        int position = Arrays.binarySearch(nodes, node);
        Map<String, Integer> scores = new LinkedHashMap<>();
        parts.forEach(part -> scores.put(part.plugin(), part.weight() * part.scores()[position]));
        return scores;
    }
}
