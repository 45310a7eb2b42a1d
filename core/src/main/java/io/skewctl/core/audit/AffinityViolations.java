package io.skewctl.core.audit;

import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.policy.descheduler.Plugin;
import java.util.HashMap;
import java.util.Map;

/** RemovePodsViolatingNodeAffinity. The node that a pod prefers need not be the one that it fits on. */
record AffinityViolations(Plugin.RemovePodsViolatingNodeAffinity args) implements Strategy {
    @Override
    public void run(Turn turn) {
        NodeFit fit = new NodeFit(turn.view());
        Map<NodeConstraints, Integer> best = new HashMap<>();
        for (Plugin.AffinityType type : args.nodeAffinityType()) {
            boolean required = type == Plugin.AffinityType.REQUIRED;
            turn.evictEach(
                    turn.live()
                            .filter(pod -> required ? breaksRequirement(turn, pod) : prefersAnother(turn, pod, best))
                            .filter(pod -> fit.any(pod, turn.nodes())),
                    pod -> required
                            ? Motive.toLeave(
                                    turn.node(pod.node()).name() + " does not meet its required node affinity",
                                    /* unhealthy= */ false)
                            : Motive.toMove(
                                    "its node affinity prefers another node to "
                                            + turn.node(pod.node()).name(),
                                    node -> weight(turn, pod, node) > weight(turn, pod, pod.node()),
                                    "which it prefers no more"));
        }
    }

    /** A pod with only a {@code nodeSelector} is never chosen. */
    private static boolean breaksRequirement(Turn turn, Resident pod) {
        NodeConstraints constraints = pod.spec().nodeConstraints();
        return constraints.required() != null && !constraints.allows(turn.node(pod.node()));
    }

    private static boolean prefersAnother(Turn turn, Resident pod, Map<NodeConstraints, Integer> best) {
        NodeConstraints constraints = pod.spec().nodeConstraints();
        return !constraints.preferred().isEmpty()
                && weight(turn, pod, pod.node())
                        < best.computeIfAbsent(
                                constraints,
                                unused -> turn.nodes().stream()
                                        .map(node -> weight(turn, pod, node))
                                        .max()
                                        .orElse(0));
    }

    private static int weight(Turn turn, Resident pod, int node) {
        return pod.spec().nodeConstraints().preference(turn.node(node));
    }

    @Override
    public String advice(boolean barred) {
        return args.nodeAffinityType().contains(Plugin.AffinityType.PREFERRED)
                ? "Take " + Plugin.AffinityType.PREFERRED + " out of nodeAffinityType"
                : "Correct the workload's node affinity";
    }
}
