package io.skewctl.core.change;

import io.skewctl.core.model.Controller;
import io.skewctl.core.model.HorizontalPodAutoscaler;
import io.skewctl.core.model.Namespace;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Snapshot;
import java.util.List;

/** Whatever its metrics say, a HorizontalPodAutoscaler brings its target within its bounds at once. */
final class AutoscalerBounds {
    private AutoscalerBounds() {}

    static List<HorizontalPodAutoscaler> autoscalersOf(Owner workload, Snapshot objects) {
        Namespace namespace = objects.namespaces().get(workload.namespace());
        return namespace == null
                ? List.of()
                : namespace.horizontalAutoscalers().stream()
                        .filter(autoscaler -> autoscaler.targets(workload))
                        .toList();
    }

    /** The workload with the replicas that its autoscalers leave it. Zero replicas switch them off. */
    static Controller hold(Controller workload, Snapshot objects, Run run) {
        int asked = workload.wanted();
        if (workload.replicas() == null || asked == 0) {
            return workload;
        }
        int held = asked;
        for (HorizontalPodAutoscaler autoscaler : autoscalersOf(workload.id(), objects)) {
            held = Math.min(Math.max(held, autoscaler.minReplicas()), autoscaler.maxReplicas());
        }
        if (held == asked) {
            return workload;
        }
        run.notes.add("A HorizontalPodAutoscaler takes " + workload.id() + " from " + asked + " to its "
                + (held > asked ? "minReplicas" : "maxReplicas") + " of " + held + ".");
        return workload.withReplicas(Math.min(held, Controller.MOST_PODS), workload.reportedPods());
    }
}
