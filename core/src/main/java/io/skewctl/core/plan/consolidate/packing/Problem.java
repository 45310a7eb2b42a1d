package io.skewctl.core.plan.consolidate.packing;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Nodes that can exchange pods, reduced to sizes and prices. A <em>slot</em> numbers the existing nodes and then the
 * offers. Arrays are by resource, and resources 0 and 1 are CPU and memory.
 *
 * @param demand the items' total size
 * @param allowances by pool and resource, how much capacity new nodes may add
 * @param headroom the share of CPU and of memory that must stay unrequested
 * @param fewestNodes so many must be left, however little the pods need
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Problem(
        List<Host> nodes,
        List<Host> offers,
        List<Item> items,
        long[] demand,
        long[][] allowances,
        double headroom,
        int fewestNodes) {

    public static Problem of(
            List<Host> nodes,
            List<Host> offers,
            List<Item> items,
            long[][] allowances,
            double headroom,
            int fewestNodes) {
        long[] demand = new long[nodes.get(0).room().length];
        items.forEach(item -> Arrays.setAll(demand, r -> demand[r] + item.kind().size()[r]));
        return new Problem(nodes, offers, items, demand, allowances, headroom, fewestNodes);
    }

    /**
     * An existing node, or a kind of node that can be added.
     *
     * @param room what is left of {@code allocatable} beside the pods that belong to the node
     * @param pool nodes of one pool are tried together for replacement, and share an allowance
     * @param zone a number from 0, by which new nodes are spread where it costs nothing
     */
    public record Host(
            long[] allocatable, long[] room, long[] capacity, double cost, boolean removable, int pool, int zone) {}

    /**
     * What the pods of one pod class have in common.
     *
     * @param slots where they may be sent
     * @param conflicts the ids of the kinds that they cannot share a node with
     */
    public record Kind(int id, long[] size, BitSet slots, BitSet conflicts) {}

    /** A pod. One that may not be evicted stays on its node, so that node cannot be deleted. */
    public record Item(Kind kind, int home, boolean immovable) {}

    public int resources() {
        return demand.length;
    }

    public Host host(int slot) {
        return slot < nodes.size() ? nodes.get(slot) : offers.get(slot - nodes.size());
    }

    /** One more than the highest number of a zone. */
    int zones() {
        return 1
                + IntStream.range(0, nodes.size() + offers.size())
                        .map(slot -> host(slot).zone())
                        .max()
                        .orElseThrow();
    }

    public Problem withHeadroom(double share) {
        return new Problem(nodes, offers, items, demand, allowances, share, fewestNodes);
    }

    /** Whether some pod is held to one of several zones, as by a spread constraint or a volume. */
    public boolean holdsPodsToZones() {
        return nodes.stream().map(Host::zone).distinct().count() > 1
                && items.stream()
                        .map(item -> item.kind().slots())
                        .distinct()
                        .anyMatch(slots -> slots.stream()
                                        .map(slot -> host(slot).zone())
                                        .distinct()
                                        .count()
                                == 1);
    }

    /** The same problem with every pod held to the zone that it is in. */
    public Problem withinZones() {
        Map<Integer, BitSet> zones = new HashMap<>();
        for (int slot = 0; slot < nodes.size() + offers.size(); slot++) {
            zones.computeIfAbsent(host(slot).zone(), unused -> new BitSet()).set(slot);
        }
        Map<List<Integer>, Kind> kinds = new HashMap<>();
        List<Item> held = new ArrayList<>();
        for (Item item : items) {
            Kind kind = item.kind();
            int zone = host(item.home()).zone();
            Kind inZone = kinds.computeIfAbsent(List.of(kind.id(), zone), unused -> {
                BitSet slots = (BitSet) kind.slots().clone();
                slots.and(requireNonNull(zones.get(zone)));
                return new Kind(kind.id(), kind.size(), slots, kind.conflicts());
            });
            held.add(new Item(inZone, item.home(), item.immovable()));
        }
        return new Problem(nodes, offers, held, demand, allowances, headroom, fewestNodes);
    }

    /** A resource of which these slots together have too little for the items and the headroom. */
    public Optional<Integer> lacking(int[] slots) {
        for (int r = 0; r < demand.length; r++) {
            double room = 0;
            for (int slot : slots) {
                room += usable(host(slot), r);
            }
            if (room < demand[r]) {
                return Optional.of(r);
            }
        }
        return Optional.empty();
    }

    /** Whether a new node of each of these offers stays within the pools' allowances. */
    boolean mayAdd(List<Integer> added) {
        long[][] capacity = new long[allowances.length][resources()];
        for (int offer : added) {
            Host host = offers.get(offer);
            for (int r = 0; r < resources(); r++) {
                capacity[host.pool()][r] += host.capacity()[r];
                if (capacity[host.pool()][r] > allowances[host.pool()][r]) {
                    return false;
                }
            }
        }
        return true;
    }

    /** The items that fewer of the nodes will take than take the others. */
    public BitSet confined() {
        int[] reach = items.stream()
                .map(Item::kind)
                .mapToInt(kind -> kind.conflicts().isEmpty()
                        ? kind.slots().get(0, nodes.size()).cardinality()
                        : 0)
                .toArray();
        int widest = Arrays.stream(reach).max().orElse(0);
        BitSet confined = new BitSet();
        IntStream.range(0, reach.length).filter(item -> reach[item] < widest).forEach(confined::set);
        return confined;
    }

    double usable(Host host, int resource) {
        return Math.max(0, host.room()[resource] - (resource < 2 ? headroom * host.allocatable()[resource] : 0));
    }
}
