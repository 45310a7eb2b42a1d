package io.skewctl.core.cluster.controllers;

import io.skewctl.core.cluster.pods.LivePods;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.JobState;
import io.skewctl.core.model.Owner;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.PodClass;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a number of like pods: for a ReplicaSet, a ReplicationController or a Job. */
final class ReplicaSetController {
    private final WorkloadControllers manager;
    private final LivePods pods;
    private final Controller set;
    private final Owner workload;
    private @Nullable PodClass prototype;

    ReplicaSetController(WorkloadControllers manager, Controller set, Owner workload) {
        this.manager = manager;
        pods = manager.pods;
        this.set = set;
        this.workload = workload;
    }

    Controller controller() {
        return set;
    }

    int replicas() {
        return manager.replicasOf(set);
    }

    void scale(int replicas) {
        manager.scale(set, replicas);
    }

    /** A Job that has lost more pods than it may ends the others, and creates no more. */
    Optional<Obstacle> failure() {
        JobState job = set.job();
        return Obstacle.when(
                job != null && !job.survives(pods.failuresOf(set.id())),
                Code.JOB,
                () ->
                        "its Job has lost more pods than its backoffLimit or podFailurePolicy allows, and has failed for good");
    }

    int available() {
        int ready = 0;
        for (PlacedPod pod : manager.podsOf(set.id())) {
            ready += pod.isReady() ? 1 : 0;
        }
        return ready;
    }

    /** {@code related} are the sets of the same workload, this one among them. */
    void sync(List<ReplicaSetController> related) {
        keep(failure().isPresent() ? 0 : replicas(), related);
    }

    void terminate(List<PlacedPod> among, int count, List<ReplicaSetController> related) {
        firstToGo(among, count, related).forEach(pods::terminate);
    }

    void keep(int replicas, List<ReplicaSetController> related) {
        List<PlacedPod> active = pods.active(set.id());
        if (active.size() > replicas) {
            terminate(active, active.size() - replicas, related);
        }
        for (int missing = replicas - active.size(); missing > 0; missing--) {
            prototype = prototype != null
                    ? prototype
                    : manager.prototype(set, workload)
                            .map(manager.admission::classOf)
                            .orElse(null);
            if (prototype == null || !manager.create(prototype, manager.madeUpName(set.id()))) {
                return;
            }
        }
    }

    /** The pods are ranked once, so several may go from one node. */
    private List<PlacedPod> firstToGo(List<PlacedPod> active, int count, List<ReplicaSetController> related) {
        Map<Integer, Integer> neighbours = new HashMap<>();
        related.forEach(
                other -> pods.active(other.set.id()).forEach(pod -> neighbours.merge(pod.node(), 1, Integer::sum)));
        Comparator<PlacedPod> certain = Comparator.comparing((PlacedPod pod) -> pod.node() != PlacedPod.NOWHERE)
                .thenComparing(
                        pod -> pod.isReady() || pod.pod().status().phase().equals("Running"))
                .thenComparing(PlacedPod::isReady)
                .thenComparingLong(ReplicaSetController::deletionCost)
                .thenComparingInt(pod -> -neighbours.getOrDefault(pod.node(), 0));
        List<PlacedPod> left = new ArrayList<>(active);
        left.sort(certain.thenComparingInt(this::ageBucket)
                .thenComparing(pod -> pod.pod().uid()));
        // The rest depends on the time of day and on UIDs that new pods do not have yet.
        PlacedPod last = left.get(count - 1);
        List<PlacedPod> tied = new ArrayList<>(
                left.stream().filter(pod -> certain.compare(pod, last) == 0).toList());
        List<PlacedPod> chosen = new ArrayList<>(left.subList(0, left.indexOf(tied.get(0))));
        boolean matters = chosen.size() + tied.size() > count && last.node() != PlacedPod.NOWHERE;
        while (chosen.size() < count) {
            chosen.add(tied.remove(matters ? manager.tieBreaker().pick(tied.size()) : 0));
        }
        return chosen;
    }

    private static long deletionCost(PlacedPod pod) {
        return pod.isOriginal() ? pod.pod().deletionCost() : 0;
    }

    /** Ages count as equal within a factor of two. */
    private int ageBucket(PlacedPod pod) {
        Instant start = pod.pod().status().startTime();
        long seconds = start == null
                ? 0
                : Duration.between(start, manager.snapshot().now()).toSeconds();
        return seconds <= 0 ? -1 : Math.getExponent(seconds * 1e9);
    }
}
