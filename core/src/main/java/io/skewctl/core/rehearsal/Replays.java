package io.skewctl.core.rehearsal;

import io.skewctl.core.placement.PodClass;
import io.skewctl.core.report.Plan;
import io.skewctl.core.scheduler.Decision;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.TieBreaker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * Plays one scenario as expected, and then with ties and races falling otherwise.
 *
 * @param runs the expected one first
 * @param exhaustive there is no other way for it to go
 */
public record Replays<T>(List<T> runs, boolean exhaustive) {
    private static final int MOST = 200;

    /** The runs after the first stop once they have used up {@code budget}, by the measure of {@code work}. */
    public static <T> Replays<T> of(Function<TieBreaker, T> scenario, ToLongFunction<T> work, long budget) {
        return until(run -> false, scenario, work, budget);
    }

    /** They also stop with the first that {@code decides} the question. */
    public static <T> Replays<T> until(
            Predicate<T> decides, Function<TieBreaker, T> scenario, ToLongFunction<T> work, long budget) {
        Counting expected = new Counting();
        List<T> runs = new ArrayList<>(List.of(scenario.apply(expected)));
        BooleanSupplier open = () -> !decides.test(runs.get(runs.size() - 1));
        int affordable = (int) Math.min(MOST, budget / Math.max(1, work.applyAsLong(runs.get(0))));
        if (expected.ways == 1) {
            return new Replays<>(runs, true);
        }
        if (expected.ways <= affordable) {
            ExhaustiveTieBreaker every = new ExhaustiveTieBreaker();
            while (runs.size() <= affordable && open.getAsBoolean()) {
                if (!every.advance()) {
                    return new Replays<>(runs, true);
                }
                runs.add(scenario.apply(every));
            }
            affordable /= 2;
        }
        for (int seed = 0; seed < affordable && open.getAsBoolean(); seed++) {
            runs.add(scenario.apply(new SeededTieBreaker(seed)));
        }
        return new Replays<>(runs, false);
    }

    public Plan.Assurance assurance() {
        return exhaustive ? Plan.Assurance.PROVED : Plan.Assurance.REHEARSED;
    }

    /** Takes what is expected, and multiplies up the alternatives. */
    private static final class Counting implements TieBreaker {
        private final SplittableRandom random = new SplittableRandom(0);
        private double ways = 1;

        @Override
        public int pick(int options) {
            ways *= options;
            return 0;
        }

        @Override
        public int land(Scheduler scheduler, PodClass pod, BitSet feasible) {
            Decision decision = scheduler.decide(pod, feasible);
            int[] candidates = decision.candidates();
            if (ways > MOST && pod.spec().demand().requestsNothing()) {
                // Such pods leave a tie as it was, so always taking the first node would overstate any pile.
                return candidates[random.nextInt(candidates.length)];
            }
            ways *= decision.isSampled() ? feasible.cardinality() : candidates.length;
            return candidates[0];
        }
    }
}
