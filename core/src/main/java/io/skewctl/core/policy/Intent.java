package io.skewctl.core.policy;

import java.util.SortedMap;

/** One thing that the {@code balance} goal tries to even out, among the pods and nodes of its scope. */
public sealed interface Intent {
    Scope scope();

    /** Crowded and hot nodes, by the policy's {@link Thresholds}. */
    record Skew(Scope scope) implements Intent {}

    /**
     * Nodes above {@code high} in any listed resource, while more than {@code minUnderusedNodes} nodes are at or below
     * {@code low} in all: the descheduler's LowNodeUtilization.
     *
     * @param deviation the percentages are distances from the mean
     */
    record Utilization(
            Scope scope,
            SortedMap<String, Double> low,
            SortedMap<String, Double> high,
            boolean deviation,
            int minUnderusedNodes)
            implements Intent {}

    /** Topology spread constraints beyond their {@code maxSkew}: DoNotSchedule ones, ScheduleAnyway ones, or both. */
    record Spread(Scope scope, boolean hard, boolean soft) implements Intent {}

    /** Workloads with every replica on one node. */
    record Piles(Scope scope) implements Intent {}
}
