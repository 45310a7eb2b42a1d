package io.skewctl.core.rehearsal;

import io.skewctl.core.disruption.Obstacle;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.report.Plan;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Checks steps beyond their expected landings. It tries three things in turn: an argument from spare room, a walk
 * through every state that chance can lead to, and seeded replays.
 */
public final class Prover {
    private static final int MOST_REPLAYS = 500;
    /** A walk gives up once it has this many alternatives still to follow. */
    private static final int MOST_BRANCHES = 5_000;

    private final Rehearsal rehearsal;
    private final Placement placement;
    private final List<Cue> cues;
    private final int[] drained;
    private final boolean opens;
    private final long effort;
    private final int fewestReplays;

    private Prover(Rehearsal rehearsal, List<Cue> cues, int[] drained, boolean opens, long effort, int fewestReplays) {
        this.drained = drained;
        this.rehearsal = rehearsal;
        placement = rehearsal.placement();
        this.cues = cues;
        this.opens = opens;
        this.effort = effort;
        this.fewestReplays = fewestReplays;
    }

    /** From the snapshot, before the Pending pods have had their first turn. The {@code drained} nodes must end empty. */
    static Prover ofWholePlan(Rehearsal rehearsal, List<Cue> cues, int[] drained) {
        return new Prover(rehearsal, cues, drained, true, 16_000_000, 3);
    }

    /** A lighter check from the present state, to steer a search away from what the whole check would reject. */
    public static Prover duringSearch(Rehearsal rehearsal, List<Cue> cues) {
        return new Prover(rehearsal, cues, new int[0], false, 1_500_000, 1);
    }

    /** Leaves the placement as it was. */
    public Verdict prove() {
        return argue().orElseGet(() -> replay(0, 1));
    }

    /** Empty if it comes down to replays. */
    Optional<Verdict> argue() {
        if (cues.isEmpty() || Slack.covers(rehearsal, cues)) {
            return Optional.of(new Verdict.Holds(Plan.Assurance.PROVED, 0));
        }
        int mark = placement.mark();
        Optional<Verdict> walked = walk();
        placement.rollBack(mark);
        return walked;
    }

    /** The cue at {@code index}, or the opening at -1. */
    private Optional<Obstacle> play(int index, Chance chance) {
        if (index == cues.size() - 1) {
            return cues.get(index)
                    .play(rehearsal, chance)
                    .or(() -> Arrays.stream(drained)
                            .mapToObj(rehearsal::occupantOf)
                            .flatMap(Optional::stream)
                            .findFirst());
        }
        if (index >= 0) {
            return cues.get(index).play(rehearsal, chance);
        }
        if (opens) {
            rehearsal.open(chance);
        }
        return Optional.empty();
    }

    /** A depth-first walk that visits each distinct state once. Empty if there are too many. */
    private Optional<Verdict> walk() {
        record State(int index, long fingerprint) {}
        record Frame(int index, int mark, EveryChance chance) {}
        // Enough to follow a long plan through if it hardly branches.
        long limit = rehearsal.work()
                + effort / 6
                + 3L * cues.size() * placement.nodes().size();
        int branches = 0;
        Set<State> seen = new HashSet<>();
        Deque<Frame> path = new ArrayDeque<>();
        path.push(new Frame(-1, placement.mark(), new EveryChance()));
        while (!path.isEmpty()) {
            Frame frame = path.peek();
            placement.rollBack(frame.mark());
            branches -= frame.chance().untried();
            if (!frame.chance().advance()) {
                path.pop();
                continue;
            }
            Optional<Obstacle> obstacle = play(frame.index(), frame.chance());
            branches += frame.chance().untried();
            if (obstacle.isPresent()) {
                return Optional.of(new Verdict.Breaks(frame.index(), obstacle.get(), false));
            }
            if (rehearsal.work() > limit || branches > MOST_BRANCHES) {
                return Optional.empty();
            }
            int next = frame.index() + 1;
            if (next < cues.size() && seen.add(new State(next, placement.fingerprint()))) {
                path.push(new Frame(next, placement.mark(), new EveryChance()));
            }
        }
        return Optional.of(new Verdict.Holds(Plan.Assurance.PROVED, 0));
    }

    /** Runs one of {@code shares} equal shares of the seeds. */
    Verdict replay(int share, int shares) {
        long limit = rehearsal.work() + effort / shares;
        int replays = 0;
        while (replays * shares < fewestReplays || (replays * shares < MOST_REPLAYS && rehearsal.work() < limit)) {
            Chance chance = new SeededChance(share + shares * replays++);
            int mark = placement.mark();
            for (int index = -1; index < cues.size(); index++) {
                Optional<Obstacle> obstacle = play(index, chance);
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
