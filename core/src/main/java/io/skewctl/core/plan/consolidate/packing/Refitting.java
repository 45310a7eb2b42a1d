package io.skewctl.core.plan.consolidate.packing;

import io.skewctl.core.policy.SearchBudget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Changes a solution's nodes until an {@link EvenFill} has room on them. It adds, drops and exchanges nodes at random, and
 * accepts less and less of a loss. A <em>fleet</em> is the sorted slots of the nodes that are left.
 */
public final class Refitting {
    private static final int TRIALS = 3;
    private static final int FRESH_TRIALS = 6;
    private static final int PODS_FOR_FULL_EFFORT = 200;

    /** With work for fewer, the search would get nowhere. */
    private static final int FEWEST_FILLS = 20;

    private static final int MOST_CHECKED = 30;
    private static final int CHANGES_PER_NODE = 600;

    /** The guess is only roughly right, so it searches with each of these shares of pods to spare, in turn. */
    private static final List<Double> MARGINS = List.of(0.0, 0.0, 0.005, 0.01, 0.02, 0.035);

    /** For each margin. */
    private static final int MOST_SOLUTIONS = 4;

    /** A margin's solutions have at most so many pods in all, unless it has one, because each may be rehearsed. */
    private static final int PODS_TO_REHEARSE = 1000;

    /** The share of the cost that is added for the sum of the zones' squared shares of the CPUs. */
    private static final double LOPSIDED = 0.1;

    /** How many times its share of the cost a pod that is left over counts for. */
    private static final double PENALTY = 4;

    /** The loss that is accepted at first, as a share of a node's cost. */
    private static final double TOLERANCE = 0.15;

    private final Problem problem;
    private final Solution start;
    private final EvenFill fill;
    private final int existing;
    private final int zones;
    private final SplittableRandom random = new SplittableRandom(0);

    /** By their worth, the fleets on which nothing was left over. */
    private final TreeMap<Double, int[]> found = new TreeMap<>();

    private Refitting(Problem problem, Solution start, double margin) {
        this.problem = problem;
        this.start = start;
        fill = new EvenFill(problem, margin);
        existing = problem.nodes().size();
        zones = problem.zones();
    }

    /** A few solutions without moves, the cheapest first. None if this one adds no node, needs no change or is too large. */
    public static List<Solution> of(Problem problem, Solution solution, SearchBudget budget) {
        if (solution.added().isEmpty()) {
            return List.of();
        }
        BitSet closed = new BitSet();
        solution.closed().forEach(closed::set);
        int existing = problem.nodes().size();
        int[] fleet = IntStream.concat(
                        IntStream.range(0, existing).filter(slot -> !closed.get(slot)),
                        solution.added().stream().mapToInt(offer -> existing + offer))
                .sorted()
                .toArray();
        // A large group comes close to its bound anyway, and gets less effort.
        int pods = problem.items().size();
        long work = budget.packingStage() / Math.max(1, pods / PODS_FOR_FULL_EFFORT);
        if (work < (long) FEWEST_FILLS * pods * fleet.length) {
            return List.of();
        }
        EvenFill plain = new EvenFill(problem, 0);
        if (holdsAfresh(plain, fleet)) {
            return List.of();
        }
        List<Solution> solutions = new ArrayList<>();
        for (double margin : MARGINS) {
            Refitting search = new Refitting(problem, solution, margin);
            fleet = search.anneal(fleet, work);
            search.found.values().stream()
                    .limit(MOST_CHECKED)
                    .filter(candidate -> holdsAfresh(plain, candidate))
                    .limit(Math.max(1, Math.min(MOST_SOLUTIONS, PODS_TO_REHEARSE / pods)))
                    .forEach(candidate -> solutions.add(search.solution(candidate)));
        }
        return solutions.stream()
                .distinct()
                .sorted(Comparator.comparingDouble(Solution::cost))
                .toList();
    }

    /** Returns the fleet that it ends with. */
    private int[] anneal(int[] first, long work) {
        int[] fleet = first;
        double value = value(fleet, Double.POSITIVE_INFINITY);
        long changes = (long) CHANGES_PER_NODE * first.length;
        double progress = 0;
        for (long tried = 0; progress < 1; tried++) {
            progress = Math.max(tried / (double) changes, fill.work / (double) work);
            int[] next = changed(fleet);
            fill.work += 2L * next.length + 20;
            double limit =
                    value - (1 - progress) * TOLERANCE * start.cost() / first.length * Math.log(random.nextDouble());
            if (worth(next) < limit && !Arrays.equals(next, fleet) && isAllowed(next)) {
                double nextValue = value(next, limit);
                if (nextValue < limit) {
                    fleet = next;
                    value = nextValue;
                }
            }
        }
        return fleet;
    }

    /** The fleet's worth and a penalty for what is left over. It stops counting at the limit. */
    private double value(int[] fleet, double limit) {
        double worth = worth(fleet);
        double value = worth;
        for (int trial = 0; trial < TRIALS && value < limit; trial++) {
            value += PENALTY * start.cost() * fill.leftOver(fleet, trial) / TRIALS;
        }
        if (value <= worth) {
            found.put(worth, fleet);
        }
        return value;
    }

    /** With up to two nodes fewer, and up to two others. */
    private int[] changed(int[] fleet) {
        int[] next = Arrays.copyOf(fleet, fleet.length + 2);
        int size = fleet.length;
        int zone = -1;
        for (int drops = (random.nextInt(4) + 1) / 2; drops > 0 && size > 1; drops--) {
            int index = random.nextInt(size);
            if (problem.host(next[index]).removable()) {
                zone = problem.host(next[index]).zone();
                next[index] = next[--size];
            }
        }
        for (int adds = (random.nextInt(4) + 1) / 2; adds > 0; adds--) {
            next[size++] = another(fleet, zone);
        }
        int[] sorted = Arrays.copyOf(next, size);
        Arrays.sort(sorted);
        return sorted;
    }

    /** Mostly an offer, and mostly in the zone that has just lost a node. */
    private int another(int[] fleet, int zone) {
        int slot = pick(fleet);
        for (int tries = 0; tries < 3 && zone >= 0 && problem.host(slot).zone() != zone; tries++) {
            slot = pick(fleet);
        }
        return slot;
    }

    private int pick(int[] fleet) {
        int source = random.nextInt(8);
        if (source == 0) {
            return random.nextInt(existing);
        }
        return source < 4
                ? fleet[random.nextInt(fleet.length)]
                : existing + random.nextInt(problem.offers().size());
    }

    private boolean isAllowed(int[] fleet) {
        for (int i = 1; i < fleet.length && fleet[i] < existing; i++) {
            if (fleet[i] == fleet[i - 1]) {
                return false;
            }
        }
        return fleet.length >= problem.fewestNodes()
                && problem.lacking(fleet).isEmpty()
                && problem.mayAdd(added(fleet));
    }

    /** Its cost, less a little for nodes that are there, since replacing them takes evictions, and more for uneven zones. */
    private double worth(int[] fleet) {
        double worth = 0;
        double all = 0;
        double[] cpus = new double[zones];
        for (int slot : fleet) {
            Problem.Host host = problem.host(slot);
            worth += host.cost() * (slot < existing ? 1 - Solution.SLIGHT : 1);
            cpus[host.zone()] += host.allocatable()[0];
            all += host.allocatable()[0];
        }
        double squares = 0;
        for (double cpu : cpus) {
            squares += cpu * cpu / (all * all);
        }
        return worth * (1 + LOPSIDED * squares);
    }

    /** In trials that the search has not seen, and so cannot have been lucky in. */
    private static boolean holdsAfresh(EvenFill fill, int[] fleet) {
        return IntStream.range(TRIALS, TRIALS + FRESH_TRIALS).allMatch(trial -> fill.leftOver(fleet, trial) == 0);
    }

    private Solution solution(int[] fleet) {
        return new Solution(
                IntStream.concat(start.closed().stream().mapToInt(slot -> slot), IntStream.range(0, existing))
                        .distinct()
                        .filter(slot -> Arrays.binarySearch(fleet, slot) < 0)
                        .boxed()
                        .toList(),
                added(fleet),
                List.of(),
                Arrays.stream(fleet)
                        .mapToDouble(slot -> problem.host(slot).cost())
                        .sum());
    }

    private List<Integer> added(int[] fleet) {
        List<Integer> added = new ArrayList<>();
        for (int slot : fleet) {
            if (slot >= existing) {
                added.add(slot - existing);
            }
        }
        return added;
    }
}
