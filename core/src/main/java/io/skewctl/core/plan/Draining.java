package io.skewctl.core.plan;

import io.skewctl.core.disruption.Obstacle;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.placement.Shape;
import io.skewctl.core.report.Steer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Empties a set of nodes together. They are all cordoned first, or LeastAllocated would send the pods of one to the
 * very nodes that go next. Large pods go first, while there are still holes that fit them.
 */
final class Draining {
    private final Draft draft;
    private final Placement placement;
    private final BitSet nodes;
    private final boolean removes;
    private final Steering steering;
    private final BitSet unfinished;
    private final int[] podsLeft;
    private final List<Failure> failures = new ArrayList<>();

    /** How strictly large pods come first. A stricter order packs better, and a looser one takes fewer waves. */
    enum Order {
        /** Within each wave only. */
        LOOSE(0),
        /** Before any pod of less than half the size. */
        BANDED(1),
        /** Before any smaller pod. */
        STRICT(1000);

        private final int bandsPerDoubling;

        Order(int bandsPerDoubling) {
            this.bandsPerDoubling = bandsPerDoubling;
        }
    }

    /** {@code pod} is null when the node itself is the trouble. */
    record Failure(int node, @Nullable Replica pod, Obstacle obstacle) {}

    /** The nodes are removed once empty if {@code removes}, and else stay cordoned. */
    Draining(Draft draft, BitSet nodes, boolean removes) {
        this.draft = draft;
        placement = draft.placement;
        this.nodes = nodes;
        this.removes = removes;
        steering = new Steering(draft, nodes);
        unfinished = (BitSet) nodes.clone();
        podsLeft = new int[placement.nodes().size()];
    }

    /** Drains in the loosest order that works. If none does, leaves the draft as it was and says why the last failed. */
    static List<Failure> inAnyOrder(Draft draft, BitSet nodes) {
        List<Failure> failures = List.of();
        for (Order order : Order.values()) {
            int mark = draft.placement.mark();
            failures = new Draining(draft, nodes, false).run(order);
            if (failures.isEmpty()) {
                break;
            }
            draft.placement.rollBack(mark);
        }
        return failures;
    }

    /** Carries on past a pod that cannot move, to show how much is wrong. With any failure the caller must roll back. */
    List<Failure> run(Order order) {
        draft.nextWave();
        for (int node : nodes.stream().toArray()) {
            podsLeft[node] = movers(placement, node).size();
            if ((draft.policy.steer() != Steer.NONE || !removes)
                    && !placement.nodes().get(node).unschedulable()) {
                draft.cordon(node).ifPresent(obstacle -> failures.add(new Failure(node, null, obstacle)));
            }
        }
        if (!failures.isEmpty()) {
            return failures;
        }
        removeEmptied();
        for (List<Replica> band : bands(order)) {
            for (List<Replica> left = fillWave(band); !left.isEmpty(); left = fillWave(left)) {
                draft.nextWave();
                removeEmptied();
            }
        }
        draft.uncordonAll(node -> !nodes.get(node))
                .ifPresent(obstacle -> failures.add(new Failure(nodes.nextSetBit(0), null, obstacle)));
        while (removes && failures.isEmpty() && !unfinished.isEmpty()) {
            draft.nextWave();
            removeEmptied();
        }
        return failures;
    }

    /** The pods that must leave before the node can go. */
    static List<Replica> movers(Placement placement, int node) {
        return placement.residents(node).stream().filter(Replica::holdsNode).toList();
    }

    /** The largest share of an average node that the pod takes in any resource. */
    static ToDoubleFunction<Shape> sizes(Placement placement) {
        NodeTable table = placement.nodes();
        double[] average = IntStream.range(0, table.resources().size())
                .mapToDouble(resource -> Arrays.stream(table.allocatable(resource))
                        .filter(a -> a > 0)
                        .average()
                        .orElse(1))
                .toArray();
        Map<Shape, Double> sizes = new HashMap<>();
        return pod -> sizes.computeIfAbsent(
                pod,
                unused -> IntStream.range(0, average.length)
                        .mapToDouble(r -> pod.request(r) / average[r])
                        .max()
                        .orElse(0));
    }

    private Collection<List<Replica>> bands(Order order) {
        ToDoubleFunction<Shape> size = sizes(placement);
        return nodes.stream()
                .mapToObj(node -> movers(placement, node))
                .flatMap(List::stream)
                .sorted(Comparator.comparingDouble((Replica pod) -> -size.applyAsDouble(pod.shape()))
                        .thenComparing(Concern.BY_NAME))
                .collect(Collectors.groupingBy(
                        pod -> (long) Math.floor(
                                order.bandsPerDoubling * Math.log(size.applyAsDouble(pod.shape())) / Math.log(2)),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    /** Evicts what this wave's budgets allow, and returns the rest. */
    private List<Replica> fillWave(List<Replica> pods) {
        List<Replica> later = new ArrayList<>();
        for (Replica pod : pods) {
            int node = pod.node();
            if (!draft.wave.admits(pod.pod())) {
                later.add(pod);
                continue;
            }
            String reason =
                    removes ? "empties " + draft.name(node) + " so that it can go" : "drains " + draft.name(node);
            steering.carryOut(new Move(pod, landing -> true, reason, null))
                    .ifPresentOrElse(
                            obstacle -> failures.add(new Failure(node, pod, obstacle)), () -> podsLeft[node]--);
        }
        return later;
    }

    /** A node goes in the wave after its last eviction, when the replacements are Ready. */
    private void removeEmptied() {
        for (int node :
                unfinished.stream().filter(n -> removes && podsLeft[n] == 0).toArray()) {
            unfinished.clear(node);
            draft.remove(node).ifPresent(obstacle -> failures.add(new Failure(node, null, obstacle)));
        }
    }
}
