package io.skewctl.core.policy;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The protections that a policy can change. True means that such pods stay.
 *
 * @param singleReplicas a workload's only Ready replica, whose eviction means downtime
 * @param claimClasses narrows {@code withClaims} to these storage classes; when empty, all
 * @param minPriority pods of this priority or more stay
 * @param minPriorityClass the same, by the name of a PriorityClass
 * @param minReplicas pods of a controller that has fewer pods stay
 * @param minPodAge younger pods stay
 */
public record Protections(
        boolean noController,
        boolean jobs,
        boolean customResources,
        boolean systemCritical,
        boolean localStorage,
        boolean optOuts,
        boolean singleReplicas,
        boolean withClaims,
        List<String> claimClasses,
        boolean withoutBudget,
        @Nullable Integer minPriority,
        @Nullable String minPriorityClass,
        int minReplicas,
        Duration minPodAge) {
    public static final Protections DEFAULT = new Protections(
            true, true, true, true, true, true, false, false, List.of(), false, null, null, 0, Duration.ZERO);
}
