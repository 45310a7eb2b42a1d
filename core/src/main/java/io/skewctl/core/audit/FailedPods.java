package io.skewctl.core.audit;

import io.skewctl.core.policy.descheduler.Plugin;
import java.util.Collections;

/** RemoveFailedPods. */
record FailedPods(Plugin.RemoveFailedPods args) implements Strategy {
    @Override
    public void run(Turn turn) {
        turn.evictEach(
                turn.all()
                        .filter(pod -> pod.phase().equals("Failed")
                                && pod.ageSeconds(turn.view().now())
                                        >= args.minPodLifetime().toSeconds()
                                && !pod.hasOwnerOf(args.excludeOwnerKinds())
                                && (args.reasons().isEmpty() || hasReason(pod))
                                && (args.exitCodes().isEmpty() || hasExitCode(pod))),
                pod -> Motive.toLeave("it has failed", true));
    }

    private boolean hasReason(Resident pod) {
        return args.reasons().contains(pod.health().reason())
                || pod.containers(args.includingInitContainers())
                        .anyMatch(states -> states.hasReasonAmong(args.reasons()));
    }

    private boolean hasExitCode(Resident pod) {
        return pod.containers(args.includingInitContainers())
                .anyMatch(states -> !Collections.disjoint(states.exitCodes(), args.exitCodes()));
    }

    @Override
    public String advice(boolean barred) {
        return "Narrow reasons or exitCodes";
    }
}
