package io.skewctl.core.scheduler;

import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.placement.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** The Pending pods that preemption has promised a node, and the room that is held for them meanwhile. */
final class Nominations {
    private final Placement placement;
    private final boolean empty;

    Nominations(Placement placement) {
        this.placement = placement;
        empty = placement.originals().stream().noneMatch(pod -> pod.nominatedNode() >= 0 && !pod.isSettled());
    }

    /** Whether the snapshot has no nominee, so that room is never held. */
    boolean isEmpty() {
        return empty;
    }

    /** By node, what {@code refusals} says of it once the nominees that go before the pod are there, if anything. */
    Map<Integer, List<Refusal>> held(Shape pod, IntFunction<List<Refusal>> refusals) {
        if (empty) {
            return Map.of();
        }
        // From the queue, since a nominee that is on no node may also have been bound and then deleted.
        List<Replica> nominees = placement.waiting().stream()
                .filter(other -> other.nominatedNode() >= 0 && outranks(other, pod))
                .toList();
        Map<Integer, List<Refusal>> held = new HashMap<>();
        for (Replica nominee : nominees) {
            int node = nominee.nominatedNode();
            int mark = placement.mark();
            nominees.stream()
                    .filter(other -> other.nominatedNode() == node)
                    .forEach(other -> placement.bind(other, node));
            held.put(
                    node,
                    refusals.apply(node).stream().map(Nominations::onArrival).toList());
            placement.rollBack(mark);
        }
        held.values().removeIf(List::isEmpty);
        return held;
    }

    private static Refusal onArrival(Refusal refusal) {
        List<String> reasons = refusal.reasons().stream()
                .map(reason -> reason + " once its nominated pods arrive")
                .toList();
        return new Refusal(refusal.plugin(), refusal.node(), reasons, refusal.curable());
    }

    private boolean outranks(Replica nominee, Shape pod) {
        return !nominee.shape().equals(pod)
                && nominee.shape().spec().priority() >= pod.spec().priority()
                && placement.present().get(nominee.nominatedNode());
    }
}
