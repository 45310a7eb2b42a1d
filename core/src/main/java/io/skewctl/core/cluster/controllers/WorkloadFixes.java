package io.skewctl.core.cluster.controllers;

import io.skewctl.core.model.Controller;
import io.skewctl.core.model.SecurityLevel;
import io.skewctl.core.model.UpdateStrategy;
import io.skewctl.core.model.WorkloadKind;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.scheduler.Scheduler;
import java.util.Optional;
import java.util.function.Predicate;

/** What to do about a workload that lacks pods, or whose rollout cannot finish. */
public final class WorkloadFixes {
    private WorkloadFixes() {}

    /** For a stuck rollout, another strategy with which it {@code finishes}. */
    public static Optional<String> byStrategy(Controller own, Obstacle obstacle, Predicate<UpdateStrategy> finishes) {
        if (WorkloadKind.of(own.id()) == null
                || own.strategy().type() == UpdateStrategy.Type.BLUE_GREEN
                || own.strategy().paused()) {
            return Optional.empty();
        }
        if (obstacle.code() == Code.SHARED_VOLUME && finishes.test(UpdateStrategy.RECREATE)) {
            return Optional.of(
                    "With the strategy Recreate it finishes, since the old pod then gives up the disk first. It is down meanwhile.");
        }
        return own.strategy().maxSurge().value() > 0 && finishes.test(UpdateStrategy.ONE_BY_ONE)
                ? Optional.of(
                        "With maxSurge: 0 and maxUnavailable: 1 it finishes, since an old pod then makes way for each new one.")
                : Optional.empty();
    }

    /** Empty if there is no general advice. */
    public static String of(Obstacle obstacle, Scheduler scheduler) {
        return switch (obstacle.code()) {
            case FILTER -> scheduler.adviceOn(obstacle.name());
            case RESOURCE_QUOTA -> "Raise the quota, or use less of it.";
            case LIMIT_RANGE -> "Set the requests and limits within the namespace's LimitRange.";
            case RUNTIME_CLASS -> "Name a RuntimeClass that exists, and whose node selector agrees with the pod's.";
            case SHARED_VOLUME ->
                "Run one replica with the strategy Recreate, give each pod its own claim, or use a ReadWriteMany volume.";
            case PRIORITY_CLASS -> "Create the PriorityClass, or name another.";
            case NAMESPACE_SELECTOR -> "Take that key out of the pod's nodeSelector, or change the namespace's.";
            case POD_SECURITY ->
                "Make the pod meet that level, or lower the namespace's label " + SecurityLevel.ENFORCE + ".";
            case NODE_NAME -> "Take nodeName out of the template, and select nodes by their labels.";
            case JOB -> "Raise backoffLimit, or add a podFailurePolicy that ignores DisruptionTarget.";
            case PAUSED -> "Resume the rollout.";
            case NODE_NOT_READY -> "Delete the node or force-delete the pod once the machine is known to be off.";
            case NO_CONTROLLER -> "Run it under a Deployment or another controller.";
            case POD_NOT_READY -> "Repair or delete that pod first.";
            default -> "";
        };
    }
}
