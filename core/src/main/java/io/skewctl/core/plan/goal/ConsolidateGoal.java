package io.skewctl.core.plan.goal;

import io.skewctl.core.concurrent.Background;
import io.skewctl.core.cost.Market;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.plan.consolidate.Consolidator;
import io.skewctl.core.plan.consolidate.CostReview;
import io.skewctl.core.plan.consolidate.Safety;
import io.skewctl.core.plan.consolidate.packing.LowerBound;
import io.skewctl.core.plan.consolidate.packing.Problem;
import io.skewctl.core.plan.draft.Blockers;
import io.skewctl.core.plan.draft.Draft;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code consolidate}: nodes go, or give way to cheaper ones. */
public final class ConsolidateGoal implements PlanGoal {
    private final Market market;
    private final Safety safety;
    private final boolean wantsBound;
    private @Nullable Latest latest;

    private record Latest(Consolidator consolidator, Draft draft, CostAccount costs) {
        NodeResult with(Blockers blockers) {
            return new NodeResult(draft, blockers, blockers.has(Code.LIMIT), costs);
        }
    }

    /** If it {@code wantsBound}, the lower bound on the cost is worked out beside the search. */
    public ConsolidateGoal(Market market, Safety safety, boolean wantsBound) {
        this.safety = safety;
        this.market = market;
        this.wantsBound = wantsBound;
    }

    @Override
    public Optional<NodeResult> changeNodes(Drafts drafts) {
        // A placement's nodes are fixed, so one draft finds out which new nodes to have, and a second has them.
        Draft trial = drafts.afterEarlierGoals(market.templateNodes());
        Consolidator consolidator = new Consolidator(trial, market);
        // The bound must hold for every plan, so it ignores what this draft has moved or ruled out.
        List<Problem> problems = !wantsBound
                ? List.of()
                : trial.isBlank()
                        ? consolidator.problems()
                        : Consolidator.problems(drafts.blank(market.templateNodes()), market);
        // It shares nothing with the search, and loading the solver alone takes a while.
        Supplier<Double> bound = Background.start(
                () -> problems.stream().mapToDouble(LowerBound::of).sum());
        Draft draft = market.offers().isEmpty() ? trial : drafts.afterEarlierGoals(consolidator.newNodes());
        Latest made = new Latest(consolidator, draft, new CostAccount() {
            @Override
            public double hourlyCost() {
                Placement placement = draft.placement();
                return CostReview.round(placement.present().stream()
                        .mapToDouble(node ->
                                market.prices().of(placement.nodes().get(node)).hourly())
                        .sum());
            }

            @Override
            public CostReview review() {
                return consolidator.review(draft, bound.get());
            }

            @Override
            public Placement keeping(Safety more) {
                Draft again = drafts.afterEarlierGoals(market.offers().isEmpty() ? List.of() : consolidator.newNodes());
                consolidator.redoKeeping(again, more);
                return again.placement();
            }
        });
        latest = made;
        return Optional.of(made.with(consolidator.run(draft, safety)));
    }

    @Override
    public Optional<NodeResult> changeNodesWithout(int step, Obstacle obstacle) {
        return Optional.ofNullable(latest)
                .flatMap(made -> made.consolidator()
                        .runWithout(made.draft(), step, obstacle)
                        .map(made::with));
    }
}
