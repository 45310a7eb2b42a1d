package io.skewctl.core.plan;

import io.skewctl.core.measure.Roles;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.policy.Scope;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/** One way in which pods can be badly placed, and that single moves can mend. */
interface Concern {

    /** Whose pods it may move. */
    Scope scope();

    /** What is wrong now. */
    List<Offence> offences();

    /** The landings that would do this concern no harm if another concern moved the pod. */
    IntPredicate tolerates(Replica pod);

    /** One thing that is wrong, such as a hot node. */
    interface Offence {
        /** The pods whose leaving might help, the best choice first. */
        List<Replica> suspects();

        boolean persists();

        /** The move of a suspect, or empty if it would no longer help. */
        Optional<Move> moveOf(Replica pod);
    }

    /** An offence by one pod, which any welcome landing ends. */
    record Stray(Move move) implements Offence {
        @Override
        public List<Replica> suspects() {
            return List.of(move.pod());
        }

        @Override
        public boolean persists() {
            return move.pod().node() != Replica.NOWHERE;
        }

        @Override
        public Optional<Move> moveOf(Replica pod) {
            return Optional.of(move);
        }
    }

    /** The least disruptive first: pods that have a spare replica, are not the platform's, and have a low priority. */
    static Comparator<Replica> gentlestFirst(Draft draft) {
        return Comparator.comparing((Replica pod) -> draft.guard.workloads().isOnlyReadyReplica(pod.pod()))
                .thenComparing(pod -> draft.roles.standingOf(pod.shape()) == Roles.Standing.BELONGS)
                .thenComparingInt(pod -> pod.shape().spec().priority());
    }
}
