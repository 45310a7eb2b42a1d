package io.skewctl.core.scheduler;

import io.skewctl.core.placement.Shape;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A plugin that ranks the feasible nodes. */
interface Scorer {
    int MAX_SCORE = 100;

    /** Does the work that all nodes share. The result holds until the placement changes; null skips the pod. */
    @Nullable
    Scoring scoring(Shape pod);

    /** A scorer's view of one pod. */
    interface Scoring {
        /** The score of each of these nodes, from 0 to 100. */
        int[] score(int[] nodes);
    }

    /** A scoring that is normalised, so that a node's score depends on which others were found. */
    interface Relative extends Scoring {
        /** Whether {@code node} scores at least as much as {@code other}, whichever nodes are scored with them. */
        boolean noWorse(int node, int other);
    }

    /** Upstream's default normalisation: a share of the highest value, or what that share leaves when reversed. */
    record ShareOfMax(IntUnaryOperator raw, boolean reversed) implements Relative {
        @Override
        public int[] score(int[] nodes) {
            int[] scores = new int[nodes.length];
            int max = 0;
            for (int i = 0; i < nodes.length; i++) {
                scores[i] = raw.applyAsInt(nodes[i]);
                max = Math.max(max, scores[i]);
            }
            for (int i = 0; i < nodes.length; i++) {
                int share = max == 0 ? 0 : MAX_SCORE * scores[i] / max;
                scores[i] = reversed ? MAX_SCORE - share : share;
            }
            return scores;
        }

        @Override
        public boolean noWorse(int node, int other) {
            int lead = raw.applyAsInt(node) - raw.applyAsInt(other);
            return reversed ? lead <= 0 : lead >= 0;
        }
    }

    /** The same score everywhere: what a scorer gives when nothing tells the nodes apart. */
    record Flat(int score) implements Scoring {
        @Override
        public int[] score(int[] nodes) {
            int[] scores = new int[nodes.length];
            Arrays.fill(scores, score);
            return scores;
        }
    }
}
