package io.skewctl.core.report;

import java.util.List;

/**
 * What a consolidation saves, in dollars. A month is 730 hours.
 *
 * @param estimated some price is not the catalog's; the warnings say which
 * @param gapPercent how far the cost after is above the lower bound
 * @param groups independent runs of steps, the largest saving first
 * @param blockers what keeps nodes that could otherwise go, the dearest first
 */
public record Costs(
        boolean estimated,
        double hourlySaving,
        double monthlySaving,
        double gapPercent,
        List<Pool> pools,
        List<Group> groups,
        List<Blocker> blockers) {

    /** One pool. The headroom is the share that is unrequested after the plan. */
    public record Pool(
            String name,
            boolean estimated,
            int nodesBefore,
            int nodesAfter,
            double hourlyCostBefore,
            double hourlyCostAfter,
            double hourlySaving,
            double monthlySaving,
            double cpuHeadroomPercent,
            double memoryHeadroomPercent) {}

    /** The steps of waves {@code firstWave} to {@code lastWave}, whose pods can go to none of another group's nodes. */
    public record Group(
            List<String> pools,
            int firstWave,
            int lastWave,
            List<String> removed,
            List<String> provisioned,
            int evictions,
            double hourlySaving,
            double monthlySaving) {}

    /**
     * A protection that alone keeps these nodes. The saving is by sizes and selectors, and has not been rehearsed.
     *
     * @param subject the PodDisruptionBudget, workload or NodePool at fault
     */
    public record Blocker(String code, String subject, List<String> nodes, double hourlyCost, double monthlyCost) {}
}
