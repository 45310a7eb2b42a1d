package io.skewctl.core.disruption;

import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Storage;
import io.skewctl.core.model.UpdateStrategy;
import io.skewctl.core.model.WorkloadKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The snapshot's pods by workload and by controller, as they were before any plan. */
public final class Workloads {
    private final Snapshot snapshot;
    private final Map<Owner, List<Pod>> byWorkload = new HashMap<>();
    private final Map<Owner, List<Pod>> byController = new HashMap<>();
    private final Map<String, Integer> claimUsers = new HashMap<>();
    private final Map<Owner, Integer> ready = new HashMap<>();
    private final Set<Owner> rollingOut = new HashSet<>();

    public Workloads(Snapshot snapshot) {
        this.snapshot = snapshot;
        for (Pod pod : snapshot.pods()) {
            if (pod.isFinished() || pod.terminating()) {
                continue;
            }
            Owner workload = snapshot.workloadOf(pod);
            byWorkload.computeIfAbsent(workload, unused -> new ArrayList<>()).add(pod);
            ready.merge(servingWith(pod, workload), pod.status().ready() ? 1 : 0, Integer::sum);
            if (awaitsUpdate(pod)) {
                rollingOut.add(workload);
            }
            pod.claims().forEach(claim -> claimUsers.merge(claim, 1, Integer::sum));
            if (pod.controller() != null) {
                byController
                        .computeIfAbsent(pod.controller(), unused -> new ArrayList<>())
                        .add(pod);
            }
        }
        Set<Owner> withRevision = new HashSet<>();
        for (Controller revision : snapshot.controllers().values()) {
            Owner owner = revision.controller();
            boolean rolls = owner != null
                    && (WorkloadKind.hasSets(owner) || owner.kind().equals("DeploymentConfig"))
                    && !holdsPreview(snapshot.controllers().get(owner));
            if (rolls && Objects.requireNonNullElse(revision.replicas(), 0) > 0 && !withRevision.add(owner)) {
                rollingOut.add(owner);
            }
        }
    }

    /** A blue-green Rollout that is promoted by hand keeps both its sets whole, and replaces the pods of each. */
    private static boolean holdsPreview(@Nullable Controller workload) {
        return workload != null
                && workload.strategy().type() == UpdateStrategy.Type.BLUE_GREEN
                && workload.strategy().unmodelled().contains(UpdateStrategy.Feature.PAUSES)
                && !workload.strategy().unmodelled().contains(UpdateStrategy.Feature.TRAFFIC_ROUTING);
    }

    /** Whether its StatefulSet is going to replace it with a newer revision. */
    private boolean awaitsUpdate(Pod pod) {
        Controller controller = pod.isControlledBy("StatefulSet") ? snapshot.controllerOf(pod) : null;
        Controller.Ordinals set = controller == null ? null : controller.ordinals();
        return set != null
                && !set.updateRevision().isEmpty()
                && !set.updateRevision().equals(pod.labels().getOrDefault(Pod.REVISION, set.updateRevision()))
                && pod.ordinal() >= set.partition();
    }

    /** Whether the pod's workload is between two revisions. */
    public boolean isRollingOut(Pod pod) {
        return !rollingOut.isEmpty() && rollingOut.contains(snapshot.workloadOf(pod));
    }

    /** The owner of the pods that can stand in for this one. A ReplicaSet of an Argo Rollout may be a mere preview. */
    public Owner servingWith(Pod pod) {
        return servingWith(pod, snapshot.workloadOf(pod));
    }

    private static Owner servingWith(Pod pod, Owner workload) {
        return WorkloadKind.ROLLOUT.includes(workload) && pod.controller() != null ? pod.controller() : workload;
    }

    /** The workload's pods that are neither finished nor terminating. */
    public List<Pod> podsOf(Owner workload) {
        return byWorkload.getOrDefault(workload, List.of());
    }

    /** The same for the pod's own controller, the pod included. */
    public List<Pod> siblingsOf(Pod pod) {
        return byController.getOrDefault(pod.controller(), List.of(pod));
    }

    /** Whether evicting the pod leaves its workload with no Ready replica. */
    public boolean isOnlyReadyReplica(Pod pod) {
        return pod.status().ready() && readyWith(pod) <= 1;
    }

    /** How many of the pods that can stand in for this one are Ready, itself included. */
    int readyWith(Pod pod) {
        return ready.getOrDefault(servingWith(pod), 0);
    }

    /** A claim that only one node can mount, and that another pod uses too. The scheduler does not look at this. */
    public Optional<String> sharedSingleNodeClaim(Pod pod) {
        return pod.claims().stream()
                .filter(id -> claimUsers.getOrDefault(id, 0) > 1)
                .filter(id -> {
                    Storage.Claim claim = snapshot.storage().claims().get(id);
                    return claim != null
                            && claim.accessModes().stream().allMatch(mode -> mode.startsWith("ReadWriteOnce"));
                })
                .findFirst();
    }
}
