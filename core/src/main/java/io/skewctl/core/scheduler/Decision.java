package io.skewctl.core.scheduler;

import io.skewctl.core.placement.PodClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The scores of the nodes that kube-scheduler found feasible for a pod. It outlasts changes to the placement. */
public final class Decision {
    /** The feasible nodes, in ascending order. The other arrays are by position in this one. */
    private final int[] nodes;

    private final int sampleSize;
    private final List<Part> parts = new ArrayList<>();

    /** Without the flat scores, which change no node's rank. */
    private final int[] ranks;

    private final int[] candidates;

    /** What one scorer gave. {@code scores} is empty if the scoring is flat. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Part(Framework.WeightedScorer scorer, Scorer.Scoring scoring, int[] scores) {
        private static final int[] FLAT = {};

        int at(int position) {
            return scorer.weight() * (scoring instanceof Scorer.Flat flat ? flat.score() : scores[position]);
        }

        void addTo(int[] sums, int sign) {
            int factor = sign * scorer.weight();
            for (int at = 0; at < scores.length; at++) {
                sums[at] += factor * scores[at];
            }
        }
    }

    /** With no scores, so that all the nodes tie. */
    public Decision(BitSet tied) {
        nodes = NodeSets.toArray(tied);
        sampleSize = nodes.length;
        ranks = new int[nodes.length];
        candidates = nodes;
    }

    Decision(Framework framework, PodClass pod, BitSet feasible) {
        nodes = NodeSets.toArray(feasible);
        sampleSize = framework.sampleSize();
        ranks = new int[nodes.length];
        Scorer.@Nullable Scoring[] scorings = framework.scorings(pod);
        for (int i = 0; i < scorings.length; i++) {
            Scorer.Scoring scoring = scorings[i];
            if (scoring != null) {
                int[] scores = scoring instanceof Scorer.ByNode byNode ? byNode.score(nodes) : Part.FLAT;
                Part part = new Part(framework.scorers.get(i), scoring, scores);
                parts.add(part);
                part.addTo(ranks, 1);
            }
        }
        candidates = tiedForTheTop(nodes, ranks);
    }

    private static int[] tiedForTheTop(int[] nodes, int[] ranks) {
        int top = Integer.MIN_VALUE;
        int[] tied = new int[16];
        int count = 0;
        for (int at = 0; at < ranks.length; at++) {
            if (ranks[at] >= top) {
                count = ranks[at] > top ? 0 : count;
                top = ranks[at];
                tied = count < tied.length ? tied : Arrays.copyOf(tied, 4 * count);
                tied[count++] = nodes[at];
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
        return positionOf(node) >= 0;
    }

    private int positionOf(int node) {
        return NodeSets.positionOf(node, nodes);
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
        return (isSampled() ? nodes : candidates).clone();
    }

    /** Whether the node could win, however ties fall and nodes are sampled. */
    public boolean couldChoose(int node) {
        return isFeasible(node) && (isSampled() ? couldWinASample(node) : Arrays.binarySearch(candidates, node) >= 0);
    }

    /** A node loses if every possible sample holds another that beats it under any normalisation. */
    private boolean couldWinASample(int node) {
        int[] absolute = ranks.clone();
        List<IntPredicate> relatives = new ArrayList<>();
        for (Part part : parts) {
            if (part.scoring() instanceof Scorer.Relative relative) {
                relatives.add(relative.noWorseThan(node));
                part.addTo(absolute, -1);
            }
        }
        int own = absolute[positionOf(node)];
        int beatable = 0;
        for (int at = 0; at < nodes.length && beatable < sampleSize; at++) {
            boolean beats = absolute[at] > own;
            for (int i = 0; beats && i < relatives.size(); i++) {
                beats = relatives.get(i).test(nodes[at]);
            }
            beatable += beats ? 0 : 1;
        }
        return beatable >= sampleSize;
    }

    /** Of a feasible node. */
    public int total(int node) {
        int position = positionOf(node);
        int total = 0;
        for (Part part : parts) {
            total += part.at(position);
        }
        return total;
    }

    /** The normalised and weighted scores of a feasible node, by plugin. */
    public Map<String, Integer> scores(int node) {
        Map<String, Integer> scores = new LinkedHashMap<>();
        parts.forEach(part -> scores.put(part.scorer().name(), part.at(positionOf(node))));
        return scores;
    }
}
