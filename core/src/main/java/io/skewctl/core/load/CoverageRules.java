package io.skewctl.core.load;

import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Coverage;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides how much of the cluster a snapshot holds. */
final class CoverageRules {
    // kubectl lists one kind after another, so a few pods come and go in between.
    private static final int FEW_PODS = 2;
    private static final int FEW_PERCENT = 5;

    private CoverageRules() {}

    static Coverage judge(
            Evidence evidence,
            List<Node> nodes,
            List<Pod> pods,
            Map<Owner, List<Pod>> podsByController,
            Map<Owner, Controller> controllers) {
        String namespacesMissing = evidence.whyNamespacesAreMissing();
        String podsMissing = namespacesMissing;
        if (podsMissing == null) {
            podsMissing = evidence.whyIncomplete(Kind.POD);
        }
        if (podsMissing == null) {
            podsMissing = unseenPods(nodes, pods, podsByController, controllers);
        }
        Map<String, Coverage.Level> levels = new LinkedHashMap<>();
        for (Kind kind : Kind.values()) {
            boolean partial = evidence.whyIncomplete(kind) != null
                    || (kind == Kind.POD && podsMissing != null)
                    || (kind.isNamespaced() && namespacesMissing != null);
            if (evidence.has(kind) && kind != Kind.CONFIG_MAP) {
                levels.put(kind.toString(), partial ? Coverage.Level.PARTIAL : Coverage.Level.COMPLETE);
            } else if (kind.isCaptured()) {
                levels.put(kind.toString(), Coverage.Level.ABSENT);
            }
        }
        String whyPartial = podsMissing == null ? evidence.whyIncomplete(Kind.NODE) : podsMissing;
        return new Coverage(Collections.unmodifiableMap(levels), whyPartial);
    }

    private static @Nullable String unseenPods(
            List<Node> nodes,
            List<Pod> pods,
            Map<Owner, List<Pod>> podsByController,
            Map<Owner, Controller> controllers) {
        Map<Owner, Integer> held = new HashMap<>();
        podsByController.forEach((owner, owned) -> held.merge(topOf(owner, controllers), owned.size(), Integer::sum));
        long unseen = 0;
        for (Controller controller : controllers.values()) {
            Owner id = controller.id();
            // A Job's pods are too short-lived to go by.
            if (!id.is("Job") && topOf(id, controllers).equals(id)) {
                int reported = id.is("DaemonSet")
                        ? Math.min(controller.reportedPods(), nodes.size())
                        : controller.reportedPods();
                unseen += Math.max(0, reported - held.getOrDefault(id, 0));
            }
        }
        if (unseen <= FEW_PODS) {
            return null;
        }
        long expected = unseen + pods.stream().filter(pod -> !pod.isFinished()).count();
        boolean clearly = unseen * 100 > expected * FEW_PERCENT;
        return clearly ? "its controllers report " + unseen + " pods that it does not hold" : null;
    }

    /** A Deployment reports the pods of its ReplicaSets. */
    private static Owner topOf(Owner owner, Map<Owner, Controller> controllers) {
        Controller controller = controllers.get(owner);
        Owner above = controller == null ? null : controller.controller();
        return above != null && above.is("Deployment") ? above : owner;
    }
}
