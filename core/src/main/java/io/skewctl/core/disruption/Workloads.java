package io.skewctl.core.disruption;

import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The snapshot's pods by workload and by controller, as they were before any plan. */
public final class Workloads {
    private final Snapshot snapshot;
    private final Map<Owner, List<Pod>> byWorkload = new HashMap<>();
    private final Map<Owner, List<Pod>> byController = new HashMap<>();
    private final Map<String, Integer> claimUsers = new HashMap<>();
    private final Map<Owner, Integer> ready = new HashMap<>();

    public Workloads(Snapshot snapshot) {
        this.snapshot = snapshot;
        for (Pod pod : snapshot.pods()) {
            if (pod.isFinished() || pod.terminating()) {
                continue;
            }
            Owner workload = snapshot.workloadOf(pod);
            byWorkload.computeIfAbsent(workload, unused -> new ArrayList<>()).add(pod);
            ready.merge(workload, pod.status().ready() ? 1 : 0, Integer::sum);
            pod.claims().forEach(claim -> claimUsers.merge(claim, 1, Integer::sum));
            if (pod.controller() != null) {
                byController
                        .computeIfAbsent(pod.controller(), unused -> new ArrayList<>())
                        .add(pod);
            }
        }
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
        return pod.status().ready() && ready.getOrDefault(snapshot.workloadOf(pod), 0) <= 1;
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
