package io.skewctl.core.plan.rebalance;

import io.skewctl.core.disruption.Workloads;
import io.skewctl.core.measure.Roles;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.plan.draft.Blockers;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.plan.draft.Move;
import io.skewctl.core.policy.Scope;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** One way in which pods can be badly placed, and that single moves can mend. */
public interface BalanceRule extends PodMover {

    /** Whose pods it may move. */
    Scope scope();

    /** What is wrong now. */
    List<Violation> violations();

    /** Whether a pod moves even when every landing would break another rule. */
    default boolean outranksOthers() {
        return false;
    }

    @Override
    default void mend(Draft draft, List<PodMover> all, Blockers blockers) {
        new RebalancePass(draft, this, all, blockers).run();
    }

    @Override
    default int violationCount() {
        return violations().size();
    }

    /** One thing that is wrong, such as a hot node. */
    interface Violation {
        /** The pods whose leaving might help, the best choice first. */
        List<PlacedPod> candidates();

        boolean persists();

        /** The move of a candidate, or empty if it would no longer help. */
        Optional<Move> moveOf(PlacedPod pod);
    }

    /** A violation by one pod, which any acceptable landing ends. */
    record SinglePodViolation(Move move) implements Violation {
        @Override
        public List<PlacedPod> candidates() {
            return List.of(move.pod());
        }

        @Override
        public boolean persists() {
            return move.pod().node() != PlacedPod.NOWHERE;
        }

        @Override
        public Optional<Move> moveOf(PlacedPod pod) {
            return Optional.of(move);
        }
    }

    /** The least disruptive first: pods that have a spare replica, are not the platform's, and have a low priority. */
    static Comparator<PlacedPod> leastDisruptiveFirst(Workloads workloads, Roles roles) {
        return Comparator.comparing((PlacedPod pod) -> workloads.isOnlyReadyReplica(pod.pod()))
                .thenComparing(pod -> roles.standingOf(pod.podClass()) == Roles.Standing.BELONGS)
                .thenComparingInt(pod -> pod.podClass().priority());
    }
}
