package io.skewctl.core.plan;

import io.skewctl.core.disruption.Obstacle;
import io.skewctl.core.model.Node;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.policy.Consolidation;
import io.skewctl.core.policy.Scope;
import java.util.Map;
import java.util.Optional;

/** Whether anything forbids removing a node, before any question of where its pods would go. */
record Removability(Draft draft, Blockers blockers) {

    /** Notes every reason against it. */
    boolean allows(int node) {
        Placement placement = draft.placement;
        Consolidation settings = draft.policy.consolidation();
        Node value = placement.nodes().get(node);
        if (value.isControlPlane()) {
            return false;
        }
        Optional<Obstacle> own = draft.guard
                .keeps(node)
                .or(() -> draft.ruledOut(node))
                .or(() -> Obstacle.when(
                        !settings.scope().covers(value) || !draft.policy.scope().covers(value),
                        "OutOfScope",
                        () -> "the node is outside the policy's scope"))
                .or(() -> aboveThreshold(node, settings));
        own.ifPresent(obstacle -> blockers.add(value.name(), null, obstacle));
        return own.isEmpty() && podsMayLeave(node, settings.scope());
    }

    boolean podsMayLeave(int node, Scope scope) {
        boolean free = true;
        for (Replica pod : Draining.movers(draft.placement, node)) {
            Optional<Obstacle> obstacle = draft.protects(pod, scope)
                    .or(() -> Obstacle.when(
                            !pod.isSettled(), Blockers.UNCERTAIN, () -> "it only lands there during this plan"));
            obstacle.ifPresent(found -> blockers.add(draft.name(node), pod, found));
            free &= obstacle.isEmpty();
        }
        return free;
    }

    private Optional<Obstacle> aboveThreshold(int node, Consolidation settings) {
        for (Map.Entry<String, Double> threshold : settings.onlyBelow().entrySet()) {
            int resource = draft.placement.nodes().resources().indexOf(threshold.getKey());
            if (resource >= 0 && draft.placement.percent(resource, node) > threshold.getValue()) {
                return Optional.of(new Obstacle(
                        "AboveThreshold",
                        "its " + threshold.getKey() + " requests are above the policy's "
                                + Math.round(threshold.getValue()) + "%"));
            }
        }
        return Optional.empty();
    }
}
