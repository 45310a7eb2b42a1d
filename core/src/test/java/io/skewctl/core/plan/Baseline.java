package io.skewctl.core.plan;

import io.skewctl.core.cost.Prices;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.scheduler.config.SchedulerConfigs;
import java.util.List;
import java.util.Map;

/** What a simpler search, which the benchmark sets beside skewctl's, makes of a cluster. */
public record Baseline(double hourlyCost, int evictions) {

    static Baseline of(Placement placement, Prices prices, int evictions) {
        double cost = placement.present().stream()
                .mapToDouble(node -> prices.of(placement.nodes().get(node)).hourly())
                .sum();
        return new Baseline(cost, evictions);
    }

    static Draft draft(Snapshot snapshot, List<Node> spareNodes) {
        return new Draft(
                snapshot,
                SchedulerConfigs.resolve(null, null, snapshot.settings()),
                Policy.DEFAULT,
                Map.of(),
                spareNodes,
                /* removesNodes= */ true);
    }
}
