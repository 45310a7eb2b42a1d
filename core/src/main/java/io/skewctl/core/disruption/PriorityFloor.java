package io.skewctl.core.disruption;

import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.policy.Protections;
import java.util.Optional;

/** The priority from which the policy protects pods. Of a number and a PriorityClass, the lower one counts. */
record PriorityFloor(long priority, String reason) {
    static PriorityFloor of(Protections protections, Snapshot snapshot) {
        long floor = protections.minPriority() == null ? Long.MAX_VALUE : protections.minPriority();
        String name = protections.minPriorityClass();
        if (name != null) {
            Integer value = snapshot.priorityOf(name);
            if (value == null) {
                // Any pod might be at or above it.
                return new PriorityFloor(
                        Long.MIN_VALUE,
                        "the policy protects pods from the PriorityClass " + name
                                + " up, but the snapshot has no such class; check the name, or capture priorityclasses");
            }
            floor = Math.min(floor, value);
        }
        return new PriorityFloor(floor, "the policy protects pods of priority " + floor + " or more");
    }

    Optional<Obstacle> protects(Pod pod) {
        return Obstacle.when(pod.spec().priority() >= priority, "Priority", () -> reason);
    }
}
