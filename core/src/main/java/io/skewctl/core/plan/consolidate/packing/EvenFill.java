package io.skewctl.core.plan.consolidate.packing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A quick guess at what a drain would leave over. Where a packing picks the best node for each pod, this picks the emptiest
 * one with the fewest of the pod's kind, much as kube-scheduler does. So a node with little memory may run out of it while its
 * CPUs are idle.
 */
final class EvenFill {
    /** What a pod of the same kind on a node counts for, as a share of an empty node. */
    private static final double PER_REPLICA = 0.5;

    /** The same for one in the node's zone. */
    private static final double PER_REPLICA_IN_ZONE = 0.27;

    /** The same for everything else that kube-scheduler scores, which is left to chance. */
    private static final double CHANCE = 0.15;

    /** Nodes looked at so far. */
    long work;

    private final Problem problem;
    private final int resources;
    private final double[] sizes;
    private final BitSet confined;
    private final List<int[]> orders = new ArrayList<>();
    private final int kinds;
    private final int zones;
    private final double margin;

    /** It also places copies of the smallest pods, which add up to the {@code margin} as a share of all. */
    EvenFill(Problem problem, double margin) {
        this.margin = margin;
        this.problem = problem;
        resources = problem.resources();
        zones = problem.zones();
        confined = problem.confined();
        sizes = problem.items().stream()
                .mapToDouble(item -> IntStream.range(0, resources)
                        .mapToDouble(r -> item.kind().size()[r] / (double) Math.max(1, problem.demand()[r]))
                        .limit(2)
                        .max()
                        .orElseThrow())
                .toArray();
        kinds = 1
                + problem.items().stream()
                        .mapToInt(item -> item.kind().id())
                        .max()
                        .orElse(0);
    }

    /** The share of all the pods that finds no room on these slots, of which offers may repeat. Each trial differs. */
    double leftOver(int[] slots, int trial) {
        long[][] free = new long[slots.length][];
        double[] perCpu = new double[slots.length];
        double[] perMemory = new double[slots.length];
        int[] zoneOf = new int[slots.length];
        int[] binOf = new int[problem.nodes().size()];
        Arrays.fill(binOf, -1);
        for (int bin = 0; bin < slots.length; bin++) {
            Problem.Host host = problem.host(slots[bin]);
            zoneOf[bin] = host.zone();
            free[bin] = host.room().clone();
            perCpu[bin] = 1.0 / Math.max(1, host.allocatable()[0]);
            perMemory[bin] = 1.0 / Math.max(1, host.allocatable()[1]);
            if (slots[bin] < binOf.length) {
                binOf[slots[bin]] = bin;
            }
        }
        short[][] replicas = new short[kinds][slots.length];
        short[][] inZones = new short[kinds][zones];
        for (Problem.Item item : problem.items()) {
            inZones[item.kind().id()][problem.host(item.home()).zone()]++;
            if (binOf[item.home()] >= 0) {
                put(item.kind(), binOf[item.home()], free, replicas);
            }
        }
        work += sizes.length + kinds;
        SplittableRandom random = new SplittableRandom(trial);
        double left = 0;
        int[] order = order(trial);
        for (int turn = 0; turn < order.length; turn++) {
            int index = order[turn];
            Problem.Item item = problem.items().get(index);
            if (binOf[item.home()] >= 0 && turn < sizes.length) {
                continue;
            }
            Problem.Kind kind = item.kind();
            long[] size = kind.size();
            short[] alike = replicas[kind.id()];
            short[] inZone = inZones[kind.id()];
            inZone[problem.host(item.home()).zone()]--;
            int best = -1;
            double top = Double.NEGATIVE_INFINITY;
            for (int bin = 0; bin < slots.length; bin++) {
                double cpu = (free[bin][0] - size[0]) * perCpu[bin];
                double memory = (free[bin][1] - size[1]) * perMemory[bin];
                // The mean of the free shares, less half of their difference.
                double score = (cpu < memory ? cpu : memory)
                        - PER_REPLICA * alike[bin]
                        - PER_REPLICA_IN_ZONE * inZone[zoneOf[bin]];
                if (score + CHANCE > top && kind.slots().get(slots[bin]) && fits(kind, bin, free, replicas)) {
                    score += CHANCE * random.nextDouble();
                    best = score > top ? bin : best;
                    top = score > top ? score : top;
                }
            }
            work += slots.length;
            if (best < 0) {
                left += Math.max(sizes[index], 0.2 / sizes.length);
            } else {
                put(kind, best, free, replicas);
                inZone[zoneOf[best]]++;
            }
        }
        return left;
    }

    private boolean fits(Problem.Kind kind, int bin, long[][] free, short[][] replicas) {
        for (int r = 0; r < resources; r++) {
            if (kind.size()[r] > 0 && kind.size()[r] > free[bin][r]) {
                return false;
            }
        }
        BitSet conflicts = kind.conflicts();
        for (int other = conflicts.nextSetBit(0); other >= 0; other = conflicts.nextSetBit(other + 1)) {
            if (replicas[other][bin] > 0) {
                return false;
            }
        }
        return true;
    }

    private void put(Problem.Kind kind, int bin, long[][] free, short[][] replicas) {
        for (int r = 0; r < resources; r++) {
            free[bin][r] -= kind.size()[r];
        }
        replicas[kind.id()][bin]++;
    }

    /** As in a drain: confined pods first, and then roughly by size. The copies come last. */
    private int[] order(int trial) {
        while (orders.size() <= trial) {
            SplittableRandom random = new SplittableRandom(orders.size());
            double[] blurred = Arrays.stream(sizes)
                    .map(size -> -size * (1 + random.nextDouble()))
                    .toArray();
            List<Integer> order = new ArrayList<>(IntStream.range(0, sizes.length)
                    .boxed()
                    .sorted(Comparator.comparing((Integer item) -> !confined.get(item))
                            .thenComparingDouble(item -> blurred[item]))
                    .toList());
            double copied = 0;
            for (int i = sizes.length - 1; i >= confined.cardinality() && copied < margin; i--) {
                order.add(order.get(i));
                copied += sizes[order.get(i)];
            }
            orders.add(order.stream().mapToInt(item -> item).toArray());
        }
        return orders.get(trial);
    }
}
