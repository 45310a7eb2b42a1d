package io.skewctl.core.cluster.controllers;

import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.UpdateStrategy;
import io.skewctl.core.model.WorkloadKind;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.PlacedPod;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves replicas from the old sets of a Deployment, Rollout or DeploymentConfig to its newest. Under any other owner, each
 * set keeps its own number.
 */
final class DeploymentController implements WorkloadController {
    private final WorkloadControllers manager;
    private final @Nullable Controller deployment;
    /** The oldest first. */
    private final List<ReplicaSetController> sets;

    /** {@code sets} is not empty. */
    DeploymentController(WorkloadControllers manager, Owner workload, List<Controller> sets) {
        this.manager = manager;
        Controller own = WorkloadKind.hasSets(workload)
                ? manager.snapshot().controllers().get(workload)
                : null;
        this.sets = sets.stream()
                .sorted(Controller.oldestFirst(own))
                .map(set -> new ReplicaSetController(manager, set, workload))
                .toList();
        deployment = WorkloadKind.ROLLOUT.includes(workload) && waitsAtStep() ? null : own;
    }

    /** A Rollout that the snapshot shows between two revisions goes on only when it is promoted, or gets a new one. */
    private boolean waitsAtStep() {
        Map<Owner, Controller> start = manager.placement.start().controllers();
        List<Controller> before = sets.stream()
                .flatMap(set -> Stream.ofNullable(start.get(set.controller().id())))
                .toList();
        Controller newest = newest().controller();
        return Controller.areBetweenRevisions(before)
                && before.stream().anyMatch(set -> set.id().equals(newest.id()) && set.revision() == newest.revision());
    }

    private ReplicaSetController newest() {
        return sets.get(sets.size() - 1);
    }

    private List<ReplicaSetController> old() {
        return sets.subList(0, sets.size() - 1);
    }

    private int total() {
        int total = 0;
        for (ReplicaSetController set : sets) {
            total += set.replicas();
        }
        return total;
    }

    @Override
    public void sync() {
        do {
            sets.forEach(set -> set.sync(sets));
        } while (deployment != null && scale(deployment.wanted(), deployment.strategy()));
    }

    /** One pass. False if it changed nothing. */
    private boolean scale(int wanted, UpdateStrategy strategy) {
        ReplicaSetController newest = newest();
        if (strategy.paused() && hasOutdatedPods()) {
            return false;
        }
        if (strategy.type() == UpdateStrategy.Type.RECREATE && total() > newest.replicas()) {
            old().forEach(set -> set.scale(0));
            return true;
        }
        if (manager.admission.objects().refusal(newest.controller()).isPresent()) {
            return false;
        }
        if (strategy.type() == UpdateStrategy.Type.BLUE_GREEN) {
            int before = total();
            newest.scale(wanted);
            if (total() == before && newest.available() >= wanted) {
                old().forEach(set -> set.scale(0));
            }
            return total() != before;
        }
        int surge = strategy.maxSurge().of(wanted);
        int next = strategy.type() == UpdateStrategy.Type.RECREATE
                ? (hasOutdatedPods() ? Math.min(wanted, newest.replicas()) : wanted)
                : Math.min(wanted, newest.replicas() + Math.max(0, wanted + surge - total()));
        if (next != newest.replicas()) {
            newest.scale(next);
            return true;
        }
        return scaleDownOld(wanted - strategy.unavailableOf(wanted));
    }

    private boolean scaleDownOld(int minAvailable) {
        int before = total();
        if (before == newest().replicas()) {
            return false;
        }
        int spare = before - minAvailable - (newest().replicas() - newest().available());
        if (spare <= 0) {
            return false;
        }
        for (ReplicaSetController set : old()) {
            int unavailable = Math.min(spare, Math.max(0, set.replicas() - set.available()));
            set.scale(set.replicas() - unavailable);
            spare -= unavailable;
        }
        int surplus = sets.stream().mapToInt(ReplicaSetController::available).sum() - minAvailable;
        for (ReplicaSetController set : old()) {
            int taken = Math.max(0, Math.min(set.replicas(), surplus));
            set.scale(set.replicas() - taken);
            surplus -= taken;
        }
        return total() < before;
    }

    @Override
    public int wanted() {
        return deployment != null ? deployment.wanted() : total();
    }

    @Override
    public Map<Owner, Integer> replicas() {
        Map<Owner, Integer> replicas = new LinkedHashMap<>();
        sets.forEach(set -> replicas.put(set.controller().id(), set.replicas()));
        return replicas;
    }

    /** Recreate waits even for a terminating pod. */
    @Override
    public boolean hasOutdatedPods() {
        return deployment != null
                && old().stream()
                        .anyMatch(set -> set.replicas() > 0
                                || (deployment.strategy().type() == UpdateStrategy.Type.RECREATE
                                        && newest().replicas() < wanted()
                                        && !manager.podsOf(set.controller().id())
                                                .isEmpty()));
    }

    @Override
    public boolean isOutdated(PlacedPod pod) {
        return deployment != null
                && !newest().controller().id().equals(pod.pod().controller());
    }

    @Override
    public Optional<Obstacle> failure() {
        return sets.stream()
                .flatMap(set -> set.failure().stream())
                .findFirst()
                .or(() -> manager.admission.objects().refusal(newest().controller()));
    }
}
