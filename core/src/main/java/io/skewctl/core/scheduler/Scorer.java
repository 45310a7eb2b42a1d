package io.skewctl.core.scheduler;

import io.skewctl.core.placement.PodClass;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A plugin that ranks the feasible nodes. */
interface Scorer extends Plugin {
    int MAX_SCORE = 100;

    /** Does the work that all nodes share. The result holds until the placement changes; null skips the pod. */
    @Nullable
    Scoring scoring(PodClass pod);

    /** Whether what {@link #scoring} gives for the pod stays right however the placement changes, and so is asked once. */
    default boolean scoringLasts(PodClass pod) {
        return false;
    }

    /** A scorer's view of one pod. */
    sealed interface Scoring {}

    /** The same score everywhere: what a scorer gives when nothing tells the nodes apart. */
    record Flat(int score) implements Scoring {}

    /** A score for each node. */
    non-sealed interface ByNode extends Scoring {
        /** A new array with a score from 0 to 100 for each of the nodes, which are in ascending order. */
        int[] score(int[] nodes);
    }

    /** A scoring that is normalised, so that a node's score depends on which others were found. */
    interface Relative extends ByNode {
        /** Whether a node scores at least as much as {@code other}, whichever nodes are scored with them. */
        IntPredicate noWorseThan(int other);
    }

    /**
     * Upstream's default normalisation: a share of the highest value, or what that share leaves when reversed.
     *
     * @param raw by node
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record ShareOfMax(int[] raw, boolean reversed) implements Relative {
        @Override
        public int[] score(int[] nodes) {
            int[] scores = NodeSets.select(raw, nodes);
            int max = 0;
            for (int value : scores) {
                max = Math.max(max, value);
            }
            for (int at = 0; at < scores.length; at++) {
                int share = max == 0 ? 0 : MAX_SCORE * scores[at] / max;
                scores[at] = reversed ? MAX_SCORE - share : share;
            }
            return scores;
        }

        @Override
        public IntPredicate noWorseThan(int other) {
            return node -> reversed ? raw[node] <= raw[other] : raw[node] >= raw[other];
        }
    }
}
