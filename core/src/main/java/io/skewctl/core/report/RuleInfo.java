package io.skewctl.core.report;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A rule, as a policy names it and a report describes it.
 *
 * @param advisory its findings are {@code info} by nature. In another rule, {@code info} marks what is meant or passing.
 */
public record RuleInfo(String name, String summary, boolean advisory) {
    public static final RuleInfo BLOCKED_CRITICAL_POD =
            new RuleInfo("blocked-critical-pod", "A platform or DaemonSet pod has no node", false);
    public static final RuleInfo UNSCHEDULABLE_POD =
            new RuleInfo("unschedulable-pod", "An application pod has no node", false);
    public static final RuleInfo NODE_HEALTH =
            new RuleInfo("node-health", "Nodes are not Ready, are under pressure or cannot start pods", false);
    public static final RuleInfo MAX_PODS_SATURATION =
            new RuleInfo("max-pods-saturation", "Nodes are at or near their pod limit", false);
    public static final RuleInfo ROLE_MISPLACEMENT =
            new RuleInfo("role-misplacement", "Applications run on control-plane or infra nodes", false);
    public static final RuleInfo POD_COUNT_SKEW =
            new RuleInfo("pod-count-skew", "Nodes hold far more pods than their peers", false);
    public static final RuleInfo RESOURCE_SKEW =
            new RuleInfo("resource-skew", "Nodes have far more CPU or memory requested than their peers", false);
    public static final RuleInfo USAGE_SKEW =
            new RuleInfo("usage-skew", "Nodes use far more CPU or memory than their peers", false);
    public static final RuleInfo MEMORY_OVERCOMMIT =
            new RuleInfo("memory-overcommit", "Nodes are near their memory, and their pods' limits allow more", false);
    public static final RuleInfo TOPOLOGY_SKEW =
            new RuleInfo("topology-skew", "A workload is beyond its maxSkew, or piled on one node", false);
    public static final RuleInfo BLOCKING_PDB =
            new RuleInfo("blocking-pdb", "A PodDisruptionBudget blocks drains", true);
    public static final RuleInfo FAILURE_HEADROOM =
            new RuleInfo("failure-headroom", "Losing a node or a zone would strand pods", true);
    public static final RuleInfo IDLE_CAPACITY =
            new RuleInfo("idle-capacity", "A pool has whole nodes more than its pods request", true);

    public static final RuleInfo OVERSIZED_REQUESTS =
            new RuleInfo("oversized-requests", "A namespace requests more than is recommended for it", true);

    public static final RuleInfo STUCK_ROLLOUT = new RuleInfo("stuck-rollout", "A rollout cannot finish", false);
    public static final RuleInfo MISSING_REPLICAS =
            new RuleInfo("missing-replicas", "A workload ends with fewer pods than it wants", false);

    public static final List<RuleInfo> ALL = List.of(
            BLOCKED_CRITICAL_POD,
            UNSCHEDULABLE_POD,
            NODE_HEALTH,
            MAX_PODS_SATURATION,
            ROLE_MISPLACEMENT,
            POD_COUNT_SKEW,
            RESOURCE_SKEW,
            USAGE_SKEW,
            MEMORY_OVERCOMMIT,
            TOPOLOGY_SKEW,
            BLOCKING_PDB,
            FAILURE_HEADROOM,
            IDLE_CAPACITY,
            OVERSIZED_REQUESTS,
            STUCK_ROLLOUT,
            MISSING_REPLICAS);

    public static final RuleInfo PREEMPTION = new RuleInfo("preemption", "Pods are preempted", false);
    public static final RuleInfo NEVER_AT_REST = new RuleInfo("never-at-rest", "Controllers keep creating pods", false);

    public static final RuleInfo NOT_SIMULATED =
            new RuleInfo("not-simulated", "Part of a change was not played", false);
    public static final RuleInfo UNKNOWN_NAMESPACE =
            new RuleInfo("unknown-namespace", "A change names a namespace that does not exist", false);
    public static final RuleInfo NEW_BLOCKING_PDB =
            new RuleInfo("new-blocking-pdb", "A change adds a budget that allows no disruption", false);
    public static final RuleInfo REPLICAS_BELOW_HPA =
            new RuleInfo("replicas-below-hpa", "A manifest's replicas undercut a HorizontalPodAutoscaler", false);
    public static final RuleInfo POSSIBLE_STUCK_ROLLOUT =
            new RuleInfo("possible-stuck-rollout", "A rollout would stall, if the change starts it", false);

    public static final RuleInfo ADDED_COST =
            new RuleInfo("added-cost", "The nodes that a change brings cost more than the policy allows", false);

    /** The rules about what changes lead to. Only the first two also judge a snapshot, and are in {@link #ALL}. */
    public static final List<RuleInfo> OF_CHANGES = List.of(
            STUCK_ROLLOUT,
            MISSING_REPLICAS,
            PREEMPTION,
            NEVER_AT_REST,
            NOT_SIMULATED,
            UNKNOWN_NAMESPACE,
            NEW_BLOCKING_PDB,
            REPLICAS_BELOW_HPA,
            POSSIBLE_STUCK_ROLLOUT,
            ADDED_COST);

    /** Only the gate of {@code fleet} has it. */
    public static final RuleInfo STALLED_UPGRADE = new RuleInfo("stalled-upgrade", "An upgrade would stall", false);

    /** The rules that a policy can name. */
    public static List<RuleInfo> ofPolicy() {
        return Stream.concat(ofCheck(/* withChanges= */ true).stream(), Stream.of(STALLED_UPGRADE))
                .toList();
    }

    /** The rules that {@code check} runs. */
    public static List<RuleInfo> ofCheck(boolean withChanges) {
        return withChanges
                ? Stream.concat(ALL.stream(), OF_CHANGES.stream()).distinct().toList()
                : ALL;
    }

    public static Optional<RuleInfo> named(String name) {
        return ofPolicy().stream().filter(rule -> rule.name.equals(name)).findFirst();
    }

    /** The rule that a finding's id starts with. */
    public static String nameIn(String id) {
        return id.split("/", 2)[0];
    }
}
