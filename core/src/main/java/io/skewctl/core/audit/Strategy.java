package io.skewctl.core.audit;

import io.skewctl.core.policy.descheduler.Plugin;
import java.util.List;
import java.util.Optional;

/** One of the descheduler's ten plugins, selecting as it really does, faults included. */
interface Strategy {
    void run(Turn turn);

    /**
     * What to change in the policy when the plugin loops, as the start of a sentence.
     *
     * @param barred no node that would help accepts the pod, so scores are not to blame
     */
    String advice(boolean barred);

    /** The pods that time alone will have it evict, and their replacements after them. */
    default List<Resident> expiring(Turn turn) {
        return List.of();
    }

    /** Empty for a plugin that cannot be judged offline. */
    static Optional<Strategy> of(Plugin plugin) {
        Strategy strategy = null;
        if (plugin instanceof Plugin.LowNodeUtilization args && args.usage() == Plugin.Usage.REQUESTS) {
            strategy = new LowUtilization(args);
        } else if (plugin instanceof Plugin.HighNodeUtilization args) {
            strategy = new HighUtilization(args);
        } else if (plugin instanceof Plugin.RemoveDuplicates args) {
            strategy = new Duplicates(args);
        } else if (plugin instanceof Plugin.RemovePodsViolatingTopologySpreadConstraint args) {
            strategy = new TopologySpread(args);
        } else if (plugin instanceof Plugin.RemovePodsViolatingNodeTaints args) {
            strategy = new TaintViolations(args);
        } else if (plugin instanceof Plugin.RemovePodsViolatingNodeAffinity args) {
            strategy = new AffinityViolations(args);
        } else if (plugin instanceof Plugin.RemovePodsViolatingInterPodAntiAffinity) {
            strategy = new AntiAffinityViolations();
        } else if (plugin instanceof Plugin.RemovePodsHavingTooManyRestarts args) {
            strategy = new TooManyRestarts(args);
        } else if (plugin instanceof Plugin.RemoveFailedPods args) {
            strategy = new FailedPods(args);
        } else if (plugin instanceof Plugin.PodLifeTime args) {
            strategy = new LifeTime(args);
        }
        return Optional.ofNullable(strategy);
    }
}
