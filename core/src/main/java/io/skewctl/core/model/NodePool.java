package io.skewctl.core.model;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Karpenter NodePool.
 *
 * @param labels of its node template
 * @param nodeClassRef {@code group}, {@code kind} and {@code name}
 * @param limits on the pool's total capacity; a resource that is not listed has none
 * @param budgets its disruption budgets, with Karpenter's default of 10% filled in
 * @param consolidationPolicy {@code WhenEmpty}, {@code WhenEmptyOrUnderutilized} or {@code Balanced}
 * @param neverConsolidates it has {@code consolidateAfter: Never}, or a fixed number of replicas
 */
public record NodePool(
        String name,
        Map<String, String> labels,
        List<Requirement> requirements,
        List<Taint> taints,
        Map<String, String> nodeClassRef,
        Resources limits,
        List<Budget> budgets,
        String consolidationPolicy,
        boolean neverConsolidates) {

    /** A disruption budget. No {@code reasons} means all; no {@code schedule} (cron, UTC) means always. */
    public record Budget(
            IntOrPercent nodes,
            List<String> reasons,
            @Nullable String schedule,
            @Nullable Duration duration) {
        public static final Budget DEFAULT = new Budget(new IntOrPercent(10, true), List.of(), null, null);
    }
}
