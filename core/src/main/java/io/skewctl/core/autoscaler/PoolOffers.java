package io.skewctl.core.autoscaler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewctl.core.cost.Offer;
import io.skewctl.core.cost.Prices;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Topology;
import java.util.BitSet;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Everything that one NodePool could launch, numbered from the cheapest. A set of offers is a bit set. */
final class PoolOffers {
    final NodePool pool;
    final NodeTable table;
    private final List<Offer> offers;
    private final double[] prices;
    private final BitSet spot;
    /** Bare metal and accelerators, which are launched only if nothing else will do. */
    private final BitSet exotic;

    private final Map<String, long[]> sizes = new ConcurrentHashMap<>();
    private final Map<String, Map<String, BitSet>> byLabel = new ConcurrentHashMap<>();

    PoolOffers(NodePool pool, List<Offer> unsorted, Prices list) {
        this.pool = pool;
        IdentityHashMap<Offer, Double> priced = new IdentityHashMap<>();
        unsorted.forEach(offer -> priced.put(offer, list.of(offer.node()).hourly()));
        offers = unsorted.stream()
                .sorted(Comparator.comparingDouble(offer -> requireNonNull(priced.get(offer))))
                .toList();
        prices = offers.stream()
                .mapToDouble(offer -> requireNonNull(priced.get(offer)))
                .toArray();
        table = new NodeTable(offers.stream().map(Offer::node).toList(), List.of());
        spot = table.where(Node::isSpot);
        exotic = table.where(node -> node.allocatable().get("nvidia.com/gpu") > 0
                || requireNonNullElse(node.instanceType(), "").contains("metal"));
    }

    BitSet all() {
        BitSet all = new BitSet();
        all.set(0, offers.size());
        return all;
    }

    Offer get(int offer) {
        return offers.get(offer);
    }

    double price(int offer) {
        return prices[offer];
    }

    /** Shared; not to be changed. */
    BitSet spot() {
        return spot;
    }

    /** By value of the label, the offers that have it. Shared; not to be changed. */
    Map<String, BitSet> by(String key) {
        return byLabel.computeIfAbsent(key, unused -> {
            Topology topology = table.topology(key);
            Map<String, BitSet> members = new TreeMap<>();
            IntStream.range(0, topology.size())
                    .forEach(domain -> members.put(topology.value(domain), topology.members(domain)));
            return members;
        });
    }

    List<String> values(String key, BitSet among) {
        return by(key).entrySet().stream()
                .filter(value -> value.getValue().intersects(among))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** By offer, what it counts against a limit. */
    long[] sizes(String resource) {
        return sizes.computeIfAbsent(
                resource,
                unused -> offers.stream()
                        .mapToLong(offer -> PoolLimits.sizeOf(offer.node(), resource))
                        .toArray());
    }

    /** Clears the offers that are too small. */
    void retainHolding(Map<String, Long> requests, BitSet among) {
        requests.forEach((name, amount) -> {
            int resource = table.resources().indexOf(name);
            for (int offer = among.nextSetBit(0); offer >= 0 && amount > 0; offer = among.nextSetBit(offer + 1)) {
                if (resource < 0 || table.allocatable(resource)[offer] < amount) {
                    among.clear(offer);
                }
            }
        });
    }

    /** Clears the types of which any offer costs this much or more. */
    void retainCheaperThan(double hourly, BitSet among) {
        Topology types = table.topology(Node.INSTANCE_TYPE);
        for (int offer = among.length() - 1; offer >= 0 && prices[offer] >= hourly - 1e-9; offer = among.length() - 1) {
            among.andNot(types.members(types.domainOf(offer)));
        }
    }

    /** The first label of which too few values are left. */
    Optional<String> shortOfValues(BitSet among) {
        return pool.minValues().entrySet().stream()
                .filter(least -> values(least.getKey(), among).size() < least.getValue())
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** The offers that a launch is equally likely to take: spot before on-demand, and then the cheapest type. */
    List<Offer> launched(BitSet among) {
        BitSet left = (BitSet) among.clone();
        if (pool.minValues().isEmpty()) {
            left.andNot(exotic);
        }
        if (left.isEmpty()) {
            left.or(among);
        }
        if (left.intersects(spot)) {
            left.and(spot);
        }
        int first = left.nextSetBit(0);
        return left.stream()
                .takeWhile(offer -> prices[offer] == prices[first])
                .mapToObj(offers::get)
                .filter(offer -> Objects.equals(
                        offer.node().instanceType(), table.get(first).instanceType()))
                .toList();
    }
}
