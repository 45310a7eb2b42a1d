package io.skewctl.core.verify;

import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.rehearsal.ExhaustiveTieBreaker;
import io.skewctl.core.rehearsal.Rehearsal;
import io.skewctl.core.rehearsal.ResolvedStep;
import io.skewctl.core.rehearsal.SeededTieBreaker;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import io.skewctl.core.scheduler.TieBreaker;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Checks steps beyond their expected landings. It tries three things in turn: an argument from spare room, a walk
 * through every state that ties can lead to, and seeded replays.
 */
public final class Prover {
    private static final int MOST_REPLAYS = 500;
    private static final int FEWEST_REPLAYS = 20;
    private static final int FEWEST_REPLAYS_OF_LARGEST = 3;

    /** With more nodes than this, fewer than {@link #FEWEST_REPLAYS} will do. */
    private static final double FULLY_REPLAYED = 1000;

    private final Rehearsal rehearsal;
    private final Placement placement;
    private final List<ResolvedStep> resolvedSteps;
    private final int[] drained;

    /** The index of the last step that moves a pod or adds a node. */
    private final int lastMove;

    private final boolean opens;
    private final long effort;
    private final int fewestReplays;
    private final int mostBranches;

    private Prover(
            Rehearsal rehearsal,
            List<ResolvedStep> resolvedSteps,
            int[] drained,
            boolean opens,
            long effort,
            int fewestReplays,
            int mostBranches) {
        this.mostBranches = mostBranches;
        this.drained = drained;
        this.rehearsal = rehearsal;
        placement = rehearsal.placement();
        this.resolvedSteps = resolvedSteps;
        lastMove = IntStream.range(0, resolvedSteps.size())
                .filter(index -> resolvedSteps.get(index).step() instanceof Step.Evict
                        || resolvedSteps.get(index).step() instanceof Step.Provision)
                .max()
                .orElse(-1);
        this.opens = opens;
        this.effort = effort;
        this.fewestReplays = fewestReplays;
    }

    /** From the snapshot, before the Pending pods have had their first turn. The {@code drained} nodes must end empty. */
    static Prover ofWholePlan(
            Rehearsal rehearsal, List<ResolvedStep> resolvedSteps, int[] drained, SearchBudget budget) {
        // Both the steps and the time of each grow with the nodes.
        double size = Math.max(1, rehearsal.placement().snapshot().nodes().size() / FULLY_REPLAYED);
        int fewest = Math.max(FEWEST_REPLAYS_OF_LARGEST, (int) (FEWEST_REPLAYS / (size * size)));
        return new Prover(rehearsal, resolvedSteps, drained, true, budget.proof(), fewest, budget.branches());
    }

    /** A check from the present state, to steer a search away from what the whole check would reject. It is lighter unless {@code thorough}. */
    public static Prover duringSearch(
            Rehearsal rehearsal, List<ResolvedStep> resolvedSteps, SearchBudget budget, boolean thorough) {
        long effort = thorough ? budget.proof() : budget.proofDuringSearch();
        return new Prover(rehearsal, resolvedSteps, new int[0], false, effort, 1, budget.branches());
    }

    /** Leaves the placement as it was. */
    public Verdict prove() {
        return proveWithoutReplays().orElseGet(() -> replay(0, 1));
    }

    /** Empty if it comes down to replays. */
    Optional<Verdict> proveWithoutReplays() {
        if (resolvedSteps.isEmpty() || SpareCapacityProof.covers(rehearsal, resolvedSteps)) {
            return Optional.of(new Verdict.Holds(Plan.Assurance.PROVED, 0));
        }
        int mark = placement.mark();
        Optional<Verdict> walked = walk();
        placement.rollBack(mark);
        return walked;
    }

    /** The step at {@code index}, or the opening at -1. */
    private Optional<Obstacle> play(int index, TieBreaker tieBreaker) {
        if (index == resolvedSteps.size() - 1) {
            return playStep(index, tieBreaker)
                    .or(() -> Arrays.stream(drained)
                            .mapToObj(rehearsal::occupantOf)
                            .flatMap(Optional::stream)
                            .findFirst());
        }
        if (index >= 0) {
            return playStep(index, tieBreaker);
        }
        if (opens) {
            rehearsal.pending().open(tieBreaker);
        }
        return Optional.empty();
    }

    private Optional<Obstacle> playStep(int index, TieBreaker tieBreaker) {
        ResolvedStep resolved = resolvedSteps.get(index);
        if (index <= lastMove || placement.hasWaitingPods()) {
            return resolved.play(rehearsal, tieBreaker);
        }
        // No pod will land any more, so all that can go wrong is that a node which is to go is not empty.
        return resolved.step() instanceof Step.Remove ? rehearsal.occupantOf(resolved.node()) : Optional.empty();
    }

    /** A depth-first walk that visits each distinct state once. Empty if there are too many. */
    Optional<Verdict> walk() {
        record State(int index, long fingerprint) {}
        record Frame(int index, int mark, ExhaustiveTieBreaker tieBreaker) {}
        // Enough to follow a long plan through if it hardly branches.
        long limit = rehearsal.work()
                + effort / 6
                + 3L * resolvedSteps.size() * placement.nodes().size();
        int branches = 0;
        Set<State> seen = new HashSet<>();
        Deque<Frame> path = new ArrayDeque<>();
        path.push(new Frame(-1, placement.mark(), new ExhaustiveTieBreaker()));
        while (!path.isEmpty()) {
            Frame frame = path.peek();
            placement.rollBack(frame.mark());
            branches -= frame.tieBreaker().untried();
            if (!frame.tieBreaker().advance()) {
                path.pop();
                continue;
            }
            Optional<Obstacle> obstacle = play(frame.index(), frame.tieBreaker());
            branches += frame.tieBreaker().untried();
            if (obstacle.isPresent()) {
                return Optional.of(new Verdict.Breaks(frame.index(), obstacle.get(), false));
            }
            if (rehearsal.work() > limit || branches > mostBranches) {
                return Optional.empty();
            }
            int next = frame.index() + 1;
            if (next < resolvedSteps.size() && seen.add(new State(next, placement.fingerprint()))) {
                path.push(new Frame(next, placement.mark(), new ExhaustiveTieBreaker()));
            }
        }
        return Optional.of(new Verdict.Holds(Plan.Assurance.PROVED, 0));
    }

    /** Runs one of {@code shares} equal shares of the seeds. */
    Verdict replay(int share, int shares) {
        long limit = rehearsal.work() + effort / shares;
        int replays = 0;
        while (replays * shares < fewestReplays || (replays * shares < MOST_REPLAYS && rehearsal.work() < limit)) {
            TieBreaker tieBreaker = new SeededTieBreaker(share + shares * replays++);
            int mark = placement.mark();
            for (int index = -1; index < resolvedSteps.size(); index++) {
                Optional<Obstacle> obstacle = play(index, tieBreaker);
                if (obstacle.isPresent()) {
                    placement.rollBack(mark);
                    return new Verdict.Breaks(index, obstacle.get(), false);
                }
            }
            placement.rollBack(mark);
        }
        return new Verdict.Holds(Plan.Assurance.REHEARSED, replays);
    }
}
