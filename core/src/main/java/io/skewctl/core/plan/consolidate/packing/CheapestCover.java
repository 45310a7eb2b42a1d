package io.skewctl.core.plan.consolidate.packing;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the cheapest new nodes that hold some pods. A search fills thousands of nodes, so pods are their positions in
 * the list, and sizes lie in one array.
 */
final class CheapestCover {
    private static final int MOST_OFFERS_TRIED = 12;

    private final List<PackedPod> pods;
    private final int[] all;
    private final int resources;

    /** By pod and then resource. */
    private final long[] sizes;

    private final double[] volumes;

    /** By resource, the least that any pod takes. */
    private final long[] smallest;

    /** By pod, which of the pods' distinct sets of slots it has. */
    private final int[] slotSets;

    /** By pod, the number of its kind. */
    private final int[] kinds;

    /** By pod, whether its kind has any conflict. */
    private final boolean[] conflicting;

    /** By rising cost, and only one of those that are alike to the pods. */
    private final List<Option> options = new ArrayList<>();

    /** By resource, the least that one unit of room costs. */
    private final double[] rates;

    /** A cache, by the pods still to place. Different first choices often leave the same pods. */
    private final Map<IntBuffer, Load> bestValues = new HashMap<>();

    /** Scratch space for one node. */
    private final long[] free;

    private final int[] taken;
    private final BitSet takenKinds = new BitSet();

    /** A new node, not yet added, with the pods that it would take. */
    record NewNode(int slot, List<PackedPod> pods) {}

    /** An offer. {@code suits} is by set of slots, and {@code charge} is its cost with what one more node counts for. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Option(int slot, long[] room, double cost, double charge, boolean[] suits) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Load(Option option, int[] pods, double volume) {
        double chargePerVolume() {
            return option.charge() / volume;
        }
    }

    /** {@code types} are by rising cost. Each is the slots of offers that differ only in labels. */
    CheapestCover(Problem problem, List<PackedPod> pods, List<List<Integer>> types, double perNode) {
        this.pods = pods;
        all = IntStream.range(0, pods.size()).toArray();
        resources = problem.resources();
        sizes = new long[all.length * resources];
        volumes = new double[all.length];
        smallest = new long[resources];
        Arrays.fill(smallest, Long.MAX_VALUE);
        slotSets = new int[all.length];
        kinds = new int[all.length];
        conflicting = new boolean[all.length];
        List<BitSet> distinct = new ArrayList<>();
        for (int pod : all) {
            Problem.Kind kind = pods.get(pod).kind;
            System.arraycopy(kind.size(), 0, sizes, pod * resources, resources);
            volumes[pod] = pods.get(pod).volume;
            kinds[pod] = kind.id();
            for (int r = 0; r < resources; r++) {
                smallest[r] = Math.min(smallest[r], kind.size()[r]);
            }
            conflicting[pod] = !kind.conflicts().isEmpty();
            if (!distinct.contains(kind.slots())) {
                distinct.add(kind.slots());
            }
            slotSets[pod] = distinct.indexOf(kind.slots());
        }
        types.forEach(type -> addOptions(problem, type, distinct, perNode));
        rates = new double[resources];
        Arrays.fill(rates, Double.MAX_VALUE);
        for (Option option : options) {
            for (int r = 0; r < resources; r++) {
                rates[r] = Math.min(rates[r], option.charge() / Math.max(1, option.room()[r]));
            }
        }
        free = new long[resources];
        taken = new int[all.length];
    }

    private void addOptions(Problem problem, List<Integer> type, List<BitSet> distinct, double perNode) {
        int first = options.size();
        for (int slot : type) {
            boolean[] suits = new boolean[distinct.size()];
            boolean useful = false;
            for (int set = 0; set < suits.length; set++) {
                suits[set] = distinct.get(set).get(slot);
                useful |= suits[set];
            }
            for (int other = first; other < options.size() && useful; other++) {
                useful = !Arrays.equals(suits, options.get(other).suits());
            }
            if (useful) {
                Problem.Host host = problem.host(slot);
                options.add(new Option(slot, host.room(), host.cost(), host.cost() + perNode, suits));
            }
        }
    }

    /**
     * Starts with each of the most promising offers in turn, and takes the best value for whatever that one cannot hold.
     * Empty unless it finds {@code fewestNodes} or more for less than the budget.
     */
    Optional<List<NewNode>> find(double budget, int fewestNodes) {
        if (leastFor(all) >= budget) {
            return Optional.empty();
        }
        List<Load> firsts = new ArrayList<>();
        options.forEach(option -> firsts.add(fill(option, all)));
        firsts.removeIf(load -> load.pods().length == 0);
        firsts.sort(Comparator.comparingDouble(Load::chargePerVolume));
        Set<Double> prices = new HashSet<>();
        List<Load> best = null;
        double least = budget;
        for (Load first : firsts) {
            // Offers at one price are mostly one type in several zones.
            if (prices.add(first.option().cost()) && prices.size() <= MOST_OFFERS_TRIED) {
                List<Load> cover = cover(first, least);
                if (cover != null && cost(split(cover, fewestNodes)) < least) {
                    best = cover;
                    least = cost(best);
                }
            }
        }
        return Optional.ofNullable(best)
                .map(loads -> loads.stream().map(this::toNode).toList());
    }

    private NewNode toNode(Load load) {
        return new NewNode(
                load.option().slot(),
                Arrays.stream(load.pods()).mapToObj(pods::get).toList());
    }

    private @Nullable List<Load> cover(Load first, double budget) {
        List<Load> cover = new ArrayList<>();
        int[] left = all;
        while (left.length > 0) {
            Load load = cover.isEmpty() ? first : fill(first.option(), left);
            if (load.pods().length == 0) {
                load = bestValues.computeIfAbsent(IntBuffer.wrap(left), some -> bestValue(some.array()));
            }
            if (load == null) {
                return null;
            }
            cover.add(downsize(load));
            left = without(left, load.pods());
            if (cost(cover) + leastFor(left) >= budget) {
                return null;
            }
        }
        return cover;
    }

    /** Both are in ascending order. */
    private static int[] without(int[] some, int[] gone) {
        int[] left = new int[some.length - gone.length];
        for (int at = 0, passed = 0; at < some.length; at++) {
            if (passed < gone.length && gone[passed] == some[at]) {
                passed++;
            } else {
                left[at - passed] = some[at];
            }
        }
        return left;
    }

    /** The offer that takes most of the pods for the money. */
    private @Nullable Load bestValue(int[] some) {
        double whole = volume(some);
        Load best = null;
        for (Option option : options) {
            if (best != null && option.charge() / whole > best.chargePerVolume()) {
                break;
            }
            Load load = fill(option, some);
            best = load.pods().length > 0 && (best == null || load.chargePerVolume() < best.chargePerVolume())
                    ? load
                    : best;
        }
        return best;
    }

    private Load fill(Option option, int[] some) {
        System.arraycopy(option.room(), 0, free, 0, resources);
        boolean[] suits = option.suits();
        takenKinds.clear();
        int count = 0;
        // Replicas are usually adjacent. If one does not fit, the next does not either.
        int refused = -1;
        for (int pod : some) {
            if (kinds[pod] == refused || !suits[slotSets[pod]]) {
                continue;
            }
            if (fits(pod)
                    && !(conflicting[pod] && pods.get(pod).kind.conflicts().intersects(takenKinds))) {
                boolean full = false;
                for (int r = 0; r < resources; r++) {
                    free[r] -= sizes[pod * resources + r];
                    full |= smallest[r] > Math.max(0, free[r]);
                }
                taken[count++] = pod;
                takenKinds.set(kinds[pod]);
                if (full) {
                    break;
                }
            } else {
                refused = kinds[pod];
            }
        }
        return load(option, Arrays.copyOf(taken, count));
    }

    private boolean fits(int pod) {
        for (int r = 0; r < resources; r++) {
            long size = sizes[pod * resources + r];
            if (size > free[r] && size > 0) {
                return false;
            }
        }
        return true;
    }

    /** The cheapest offer that holds the same pods. */
    private Load downsize(Load load) {
        long[] total = total(load.pods());
        for (Option option : options) {
            if (holds(option, total, load.pods())) {
                return new Load(option, load.pods(), load.volume());
            }
        }
        return load;
    }

    private boolean holds(Option option, long[] total, int[] some) {
        for (int r = 0; r < resources; r++) {
            if (total[r] > option.room()[r]) {
                return false;
            }
        }
        for (int pod : some) {
            if (!option.suits()[slotSets[pod]]) {
                return false;
            }
        }
        return true;
    }

    /** Splits the fullest new nodes in two until there are enough nodes. Changes and returns the given list. */
    private List<Load> split(List<Load> loads, int fewestNodes) {
        while (loads.size() < fewestNodes) {
            loads.sort(Comparator.comparingDouble(Load::volume));
            Load fullest = loads.remove(loads.size() - 1);
            List<IntStream.Builder> halves = List.of(IntStream.builder(), IntStream.builder());
            double[] held = new double[2];
            for (int pod : fullest.pods()) {
                int half = held[0] <= held[1] ? 0 : 1;
                halves.get(half).add(pod);
                held[half] += volumes[pod];
            }
            halves.forEach(half ->
                    loads.add(downsize(load(fullest.option(), half.build().toArray()))));
        }
        return loads;
    }

    /** A lower bound on the cost of new nodes for these pods. */
    private double leastFor(int[] some) {
        long[] total = total(some);
        double least = 0;
        for (int r = 0; r < resources; r++) {
            least = Math.max(least, total[r] * rates[r]);
        }
        return least;
    }

    private long[] total(int[] some) {
        long[] total = new long[resources];
        for (int pod : some) {
            for (int r = 0; r < total.length; r++) {
                total[r] += sizes[pod * total.length + r];
            }
        }
        return total;
    }

    private Load load(Option option, int[] some) {
        return new Load(option, some, volume(some));
    }

    private double volume(int[] some) {
        double volume = 0;
        for (int pod : some) {
            volume += volumes[pod];
        }
        return volume;
    }

    private static double cost(List<Load> cover) {
        double cost = 0;
        for (Load load : cover) {
            cost += load.option().charge();
        }
        return cost;
    }
}
