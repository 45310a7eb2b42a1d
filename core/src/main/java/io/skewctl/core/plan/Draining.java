package io.skewctl.core.plan;

import io.skewctl.core.disruption.Obstacle;
import io.skewctl.core.model.Pod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.report.Steer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Empties a set of nodes together. They are all cordoned first, or LeastAllocated would send the pods of one to the
 * very nodes that go next. Large pods go first, while there are still holes that fit them.
 */
final class Draining {
    private final Draft draft;
    private final Placement placement;
    private final Deal deal;
    private final BitSet nodes;
    private final boolean removes;
    private final Steering steering;
    private final BitSet unfinished;
    private final int[] podsLeft;
    private final IdentityHashMap<Pod, Integer> targets = new IdentityHashMap<>();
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

        long bandOf(double size) {
            return (long) Math.floor(bandsPerDoubling * Math.log(size) / Math.log(2));
        }
    }

    /** {@code pod} is null when the node itself is the trouble. */
    record Failure(int node, @Nullable Replica pod, Obstacle obstacle) {}

    /** The deal's nodes are removed once empty if {@code removes}, and else stay cordoned. */
    Draining(Draft draft, Deal deal, boolean removes) {
        this.draft = draft;
        placement = draft.placement;
        this.deal = deal;
        nodes = deal.removed();
        this.removes = removes;
        steering = new Steering(draft, nodes, !deal.pins().isEmpty());
        unfinished = deal.removed();
        podsLeft = new int[placement.nodes().size()];
        deal.pins().forEach(pin -> targets.put(pin.pod(), placement.nodes().numberOf(pin.to())));
    }

    /** Carries on past a pod that cannot move, to show how much is wrong. With any failure the caller must roll back. */
    List<Failure> run(Order order) {
        draft.nextWave();
        deal.add().forEach(added -> check(deal.remove().get(0), draft.provision(added)));
        draft.nextWave();
        for (int node : nodes.stream().toArray()) {
            podsLeft[node] = placement.movers(node).size();
            if (!placement.movers(node).stream().allMatch(Replica::isSettled)) {
                check(node, Optional.of(new Obstacle("Occupied", "a pod lands on it earlier in the plan")));
            }
            if ((draft.policy.steer() != Steer.NONE || !removes)
                    && !placement.nodes().get(node).unschedulable()) {
                check(node, draft.cordon(node));
            }
        }
        if (!failures.isEmpty()) {
            return failures;
        }
        removeEmptied();
        repack();
        for (List<Replica> band : bands(order)) {
            for (List<Replica> left = fillWave(band); !left.isEmpty(); left = fillWave(left)) {
                draft.nextWave();
                removeEmptied();
            }
        }
        check(deal.remove().get(deal.remove().size() - 1), draft.uncordonAll(node -> !nodes.get(node)));
        if (!removes && failures.isEmpty()) {
            nodes.stream().forEach(node -> check(node, draft.rehearsal.occupantOf(node)));
        }
        while (removes && failures.isEmpty() && !unfinished.isEmpty()) {
            draft.nextWave();
            removeEmptied();
        }
        return failures;
    }

    private void check(int node, Optional<Obstacle> outcome) {
        outcome.ifPresent(obstacle -> failures.add(new Failure(node, null, obstacle)));
    }

    private Collection<List<Replica>> bands(Order order) {
        PodSizes sizes = new PodSizes(placement);
        // Pods with one target follow each other, which saves cordons.
        Comparator<Replica> first = targets.isEmpty()
                ? Comparator.comparingDouble(pod -> -sizes.of(pod))
                : Comparator.comparingInt(pod -> targets.getOrDefault(pod.pod(), -1));
        return nodes.stream()
                .mapToObj(node -> placement.movers(node))
                .flatMap(List::stream)
                .filter(Replica::isSettled)
                .sorted(first.thenComparing(Replica.BY_NAME))
                .collect(Collectors.groupingBy(
                        pod -> order.bandOf(sizes.of(pod)), LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** Moves pods between the nodes that stay, in the deal's order, since each may need the room of the one before. */
    private void repack() {
        for (Deal.Pin pin : deal.pins()) {
            if (!nodes.get(pin.from())) {
                if (!draft.wave.admitsDisruption(pin.from()) && !isStuck(pin.from())) {
                    draft.nextWave();
                }
                draft.wave.disrupt(pin.from());
                placement.movers(pin.from()).stream()
                        .filter(pod -> pod.isSettled()
                                && pod.pod().id().equals(pin.pod().id()))
                        .forEach(pod -> evict(
                                pod, "makes room on " + draft.name(pin.from()) + " for the pods of nodes that go"));
            }
        }
    }

    /** Evicts what this wave's budgets allow, and returns the rest. */
    private List<Replica> fillWave(List<Replica> pods) {
        List<Replica> later = new ArrayList<>();
        for (Replica pod : pods) {
            int node = pod.node();
            if (!draft.wave.admits(pod.pod()) || (!draft.wave.admitsDisruption(node) && !isStuck(node))) {
                later.add(pod);
            } else if (evict(
                    pod,
                    removes ? "empties " + draft.name(node) + " so that it can go" : "drains " + draft.name(node))) {
                podsLeft[node]--;
                draft.wave.disrupt(node);
            }
        }
        return later;
    }

    private boolean evict(Replica pod, String reason) {
        Integer target = targets.get(pod.pod());
        int node = pod.node();
        Optional<Obstacle> obstacle =
                draft.attempt(() -> (target != null && placement.cordoned().get(target)
                                ? draft.uncordon(target)
                                : Optional.<Obstacle>empty())
                        .or(() -> steering.carryOut(
                                new Move(pod, landing -> target == null || landing == target, reason, null))));
        obstacle.ifPresent(found -> failures.add(new Failure(node, pod, found)));
        return obstacle.isEmpty();
    }

    /** A percentage budget shrinks with its pool, and may come to allow nothing. */
    private boolean isStuck(int node) {
        Optional<Obstacle> obstacle = draft.wave.budgetKeeps(node);
        check(node, obstacle);
        return obstacle.isPresent();
    }

    /** A node goes in the wave after its last eviction, when the replacements are Ready. */
    private void removeEmptied() {
        for (int node :
                unfinished.stream().filter(n -> removes && podsLeft[n] == 0).toArray()) {
            if (draft.wave.admitsDisruption(node) || isStuck(node)) {
                unfinished.clear(node);
                draft.wave.disrupt(node);
                check(node, draft.remove(node));
            }
        }
    }
}
