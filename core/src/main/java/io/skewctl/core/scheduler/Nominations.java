package io.skewctl.core.scheduler;

import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** The Pending pods that preemption has promised a node, and the room that is held for them meanwhile. */
final class Nominations {
    private final Placement placement;
    private final List<PlacedPod> all;

    Nominations(Placement placement) {
        this.placement = placement;
        all = placement.originals().stream()
                .filter(pod -> pod.nominatedNode() >= 0 && !pod.isBoundInSnapshot())
                .toList();
    }

    /** Whether the snapshot has no nominee, so that room is never held. */
    boolean isEmpty() {
        return all.isEmpty();
    }

    /** By node, what {@code refusals} says of it once the nominees that go before the pod are there, if anything. */
    Map<Integer, List<Refusal>> held(PodClass pod, IntFunction<List<Refusal>> refusals) {
        if (all.isEmpty()) {
            return Map.of();
        }
        List<PlacedPod> nominees = all.stream()
                .filter(other -> other.isWaiting() && outranks(other, pod))
                .toList();
        Map<Integer, List<Refusal>> held = new HashMap<>();
        for (PlacedPod nominee : nominees) {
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

    private boolean outranks(PlacedPod nominee, PodClass pod) {
        return !nominee.podClass().equals(pod)
                && nominee.podClass().priority() >= pod.spec().priority()
                && placement.present().get(nominee.nominatedNode());
    }
}
