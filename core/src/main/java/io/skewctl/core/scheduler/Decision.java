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
    private final List<Part> parts = new ArrayList<>();

    /** By position in {@link #nodes}, without the flat scores, which change no node's rank. */
    private final int[] totals;

    private final int flatTotal;
    private final int[] candidates;

    /** What one scorer gave. {@code scores} is empty if the scoring is flat. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Part(String plugin, int weight, Scorer.Scoring scoring, int[] scores) {
        int at(int position) {
            return weight * (scoring instanceof Scorer.Flat flat ? flat.score() : scores[position]);
        }
    }

    /** {@code nodes} are in ascending order. */
    Decision(Framework framework, Shape pod, int[] nodes, int sampleSize) {
        this.nodes = nodes;
        this.sampleSize = sampleSize;
        totals = new int[nodes.length];
        int flat = 0;
        for (Framework.WeightedScorer each : framework.scorers) {
            Scorer.Scoring scoring = each.scorer().scoring(pod);
            if (scoring != null) {
                int[] scores = scoring instanceof Scorer.Flat ? new int[0] : scoring.score(nodes);
                Part part = new Part(each.name(), each.weight(), scoring, scores);
                parts.add(part);
                add(totals, part.weight(), scores);
                flat += scoring instanceof Scorer.Flat ? part.at(0) : 0;
            }
        }
        flatTotal = flat;
        candidates = tiedForTheTop(nodes, totals);
    }

    private static void add(int[] sums, int weight, int[] scores) {
        for (int i = 0; i < scores.length; i++) {
            sums[i] += weight * scores[i];
        }
    }

    private static int[] tiedForTheTop(int[] nodes, int[] totals) {
        int[] tied = new int[16];
        int count = 0;
        int top = Integer.MIN_VALUE;
        for (int i = 0; i < totals.length; i++) {
            if (totals[i] >= top) {
                count = totals[i] > top ? 0 : count;
                top = totals[i];
                tied = count < tied.length ? tied : Arrays.copyOf(tied, 4 * count);
                tied[count++] = nodes[i];
            }
        }
        return Arrays.copyOf(tied, count);
    }

    public boolean isEmpty() {
        return nodes.length == 0;
    }

    /** In ascending order. */
    public IntStream feasible() {
        return Arrays.stream(nodes);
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
        return isSampled() ? couldWinASample(position) : Arrays.binarySearch(candidates, node) >= 0;
    }

    /** A node loses if every possible sample holds another that beats it under any normalisation. */
    private boolean couldWinASample(int position) {
        int[] absolute = totals.clone();
        List<Scorer.Relative> relatives = new ArrayList<>();
        for (Part part : parts) {
            if (part.scoring() instanceof Scorer.Relative relative) {
                relatives.add(relative);
                add(absolute, -part.weight(), part.scores());
            }
        }
        int beatable = 0;
        for (int i = 0; i < nodes.length && beatable < sampleSize; i++) {
            boolean beats = absolute[i] > absolute[position];
            for (int r = 0; beats && r < relatives.size(); r++) {
                beats = relatives.get(r).noWorse(nodes[i], nodes[position]);
            }
            beatable += beats ? 0 : 1;
        }
        return beatable >= sampleSize;
    }

    /** Of a feasible node. */
    public int total(int node) {
        return flatTotal + totals[Arrays.binarySearch(nodes, node)];
    }

    /** The normalised and weighted scores of a feasible node, by plugin. */
    public Map<String, Integer> scores(int node) {
        int position = Arrays.binarySearch(nodes, node);
        Map<String, Integer> scores = new LinkedHashMap<>();
        parts.forEach(part -> scores.put(part.plugin(), part.at(position)));
        return scores;
    }
}
