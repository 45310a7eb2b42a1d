package io.skewctl.core.plan;

import io.skewctl.core.cost.Offer;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Pod;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * Nodes to remove and to add together.
 *
 * @param remove by their numbers in the placement, the most readily given up first
 * @param pins where each pod must land, in order; empty to leave landings to the scheduler
 */
record Deal(List<Integer> remove, List<NewNode> add, List<Pin> pins) {
    static final Deal NONE = new Deal(List.of(), List.of(), List.of());

    /** {@code slot} is its offer's, in the group's problem. */
    record NewNode(Node node, Offer offer, int slot) {}

    record Pin(Pod pod, int from, String to) {}

    static Deal removing(List<Integer> nodes) {
        return new Deal(nodes, List.of(), List.of());
    }

    /** With these nodes, and their pods, staying after all. */
    Deal keeping(BitSet nodes) {
        return new Deal(
                remove.stream().filter(node -> !nodes.get(node)).toList(),
                add,
                pins.stream().filter(pin -> !nodes.get(pin.from())).toList());
    }

    Deal alsoRemoving(int node) {
        return new Deal(Stream.concat(remove.stream(), Stream.of(node)).toList(), add, pins);
    }

    Deal without(NewNode unwanted) {
        return new Deal(
                remove, add.stream().filter(other -> !other.equals(unwanted)).toList(), pins);
    }

    BitSet removed() {
        BitSet nodes = new BitSet();
        remove.forEach(nodes::set);
        return nodes;
    }
}
