package io.skewctl.core.plan.goal;

import io.skewctl.core.model.Node;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.plan.consolidate.CostReview;
import io.skewctl.core.plan.consolidate.Safety;
import io.skewctl.core.plan.draft.Blockers;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.plan.rebalance.PodMover;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Something that a plan is for. A goal moves single pods, changes whole nodes, or both. The planner lets earlier goals move
 * their pods, then has the goal change its nodes, and at the end lets all the goals move pods until none finds more to do.
 */
public interface PlanGoal {
    /** What it mends by evicting single pods. */
    default List<PodMover> movers(Draft draft) {
        return List.of();
    }

    /** Empties, removes or adds nodes. Empty for a goal that does none of that. */
    default Optional<NodeResult> changeNodes(Drafts drafts) {
        return Optional.empty();
    }

    /**
     * Changes the latest result of {@link #changeNodes}, whose draft the verifier has rejected at this step. Empty if only a
     * new draft will do. The old result is of no more use.
     */
    default Optional<NodeResult> changeNodesWithout(int step, Obstacle obstacle) {
        return Optional.empty();
    }

    /** Makes drafts for a goal to work on. Each has the given nodes as spares, which a step can then add. */
    interface Drafts {
        /** With the steps of the earlier goals. */
        Draft afterEarlierGoals(List<Node> spareNodes);

        /** With no step, and nothing that an earlier draft ruled out. */
        Draft blank(List<Node> spareNodes);
    }

    /**
     * What came of changing nodes.
     *
     * @param cutShort planning again from the result might do more
     * @param costs null unless the goal is about money
     */
    record NodeResult(
            Draft draft,
            Blockers blockers,
            boolean cutShort,
            @Nullable CostAccount costs) {}

    /** The cost of a draft. It may be asked once every goal has added its steps. */
    interface CostAccount {
        double hourlyCost();

        CostReview review();

        /** Where the goal's changes would end if the nodes that stay had to meet this too. */
        Placement keeping(Safety safety);
    }
}
