package io.skewctl.core.plan.consolidate.packing;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Buys a solution a little more room. The packing model fills new nodes to the brim, which kube-scheduler seldom does, and
 * one more small node costs far less than keeping an old one.
 */
public final class SpareRoom {
    private final Problem problem;
    private final Solution solution;
    private final int[] kept;
    private final List<BitSet> allowedSlots;

    private SpareRoom(Problem problem, Solution solution) {
        this.problem = problem;
        this.solution = solution;
        Set<Integer> closed = Set.copyOf(solution.closed());
        kept = IntStream.range(0, problem.nodes().size())
                .filter(slot -> !closed.contains(slot))
                .toArray();
        allowedSlots = problem.items().stream()
                .map(item -> item.kind().slots())
                .distinct()
                .toList();
    }

    /**
     * The solution with one more new node, or one larger, whichever leaves this share of CPU and memory free for less.
     * Empty if it adds no node, has that much already, or no single change is enough.
     */
    public static Optional<Solution> withSpareRoom(Problem problem, Solution solution, double share) {
        SpareRoom search = new SpareRoom(problem.withHeadroom(Math.max(problem.headroom(), share)), solution);
        return search.hasRoom(solution.added())
                ? Optional.empty()
                : search.changes()
                        .sorted(Comparator.comparingDouble(search::cost))
                        .filter(added -> search.hasRoom(added) && problem.mayAdd(added))
                        .findFirst()
                        .map(added -> new Solution(
                                solution.closed(),
                                added,
                                solution.moves(),
                                solution.cost() + search.cost(added) - search.cost(solution.added())));
    }

    /** The new nodes keep their positions, which the moves refer to. */
    private Stream<List<Integer>> changes() {
        return solution.added().stream()
                .distinct()
                .flatMap(present -> IntStream.range(0, problem.offers().size())
                        .filter(offer -> servesTheSamePods(offer, present))
                        .boxed()
                        .flatMap(offer -> {
                            List<Integer> larger = new ArrayList<>(solution.added());
                            larger.set(larger.indexOf(present), offer);
                            List<Integer> more = Stream.concat(solution.added().stream(), Stream.of(offer))
                                    .toList();
                            return isNoSmaller(offer, present) ? Stream.of(larger, more) : Stream.of(more);
                        }));
    }

    private boolean servesTheSamePods(int offer, int other) {
        return host(offer).pool() == host(other).pool()
                && host(offer).zone() == host(other).zone()
                && allowedSlots.stream().allMatch(allowed -> allowed.get(slotOf(offer)) || !allowed.get(slotOf(other)));
    }

    /** Room beyond what all the pods need counts for nothing. */
    private boolean isNoSmaller(int offer, int other) {
        return IntStream.range(0, problem.resources())
                .allMatch(r -> host(offer).room()[r] >= Math.min(host(other).room()[r], problem.demand()[r]));
    }

    private boolean hasRoom(List<Integer> added) {
        int[] slots = IntStream.concat(IntStream.of(kept), added.stream().mapToInt(this::slotOf))
                .toArray();
        return problem.lacking(slots).isEmpty();
    }

    private double cost(List<Integer> added) {
        return added.stream().mapToDouble(offer -> host(offer).cost()).sum();
    }

    private Problem.Host host(int offer) {
        return problem.offers().get(offer);
    }

    private int slotOf(int offer) {
        return problem.nodes().size() + offer;
    }
}
