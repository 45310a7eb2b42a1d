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
    private final List<Replica> nominees;

    Nominations(Placement placement) {
        this.placement = placement;
        nominees = placement.waiting().stream()
                .filter(pod -> pod.nominatedNode() >= 0)
                .toList();
    }

    boolean isEmpty() {
        return nominees.isEmpty();
    }

    /** By node, what {@code refusals} says of it once the nominees that go before the pod are there, if anything. */
    Map<Integer, List<Refusal>> held(Shape pod, IntFunction<List<Refusal>> refusals) {
        Map<Integer, List<Refusal>> held = new HashMap<>();
        for (Replica nominee : nominees) {
            int node = nominee.nominatedNode();
            if (outranks(nominee, pod)) {
                int mark = placement.mark();
                nominees.stream()
                        .filter(other -> other.nominatedNode() == node && outranks(other, pod))
                        .forEach(other -> placement.bind(other, node));
                held.put(
                        node,
                        refusals.apply(node).stream()
                                .map(Nominations::onArrival)
                                .toList());
                placement.rollBack(mark);
            }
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
        return nominee.node() == Replica.NOWHERE
                && !nominee.shape().equals(pod)
                && nominee.shape().spec().priority() >= pod.spec().priority()
                && placement.present().get(nominee.nominatedNode());
    }
}
