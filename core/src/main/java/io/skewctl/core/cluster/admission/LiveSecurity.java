package io.skewctl.core.cluster.admission;

import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSecurity;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.SecurityCheck;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.UpdateStrategy;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * What live pods show of the security settings that webhooks and OpenShift's SecurityContextConstraints give a pod
 * before it is validated.
 */
final class LiveSecurity {
    private final Snapshot original;
    private final Map<Owner, PodSecurity> byWorkload = new HashMap<>();

    /** By namespace, the checks that some pod passes although its template fails them. */
    private final Map<String, Set<SecurityCheck>> mended = new HashMap<>();

    private boolean read;

    LiveSecurity(Snapshot original) {
        this.original = original;
    }

    /** Of a new pod from the template {@code wanted}, which is taken to be changed as its live sibling was. */
    PodSecurity next(PodSecurity wanted, Pod sibling) {
        PodSecurity own = sibling.spec().security();
        Controller controller = original.controllerOf(sibling);
        Controller.Template template = controller == null ? null : controller.template();
        PodSecurity base =
                template == null ? PodSecurity.UNKNOWN : template.spec().security();
        boolean current = controller != null && isMadeFromTemplate(sibling, controller);
        if (wanted.equals(own) || (current && wanted.equals(base))) {
            return own;
        }
        if (template == null || !own.whole() || !base.whole()) {
            PodSecurity least = wanted.filledInLike(own);
            return least.equals(wanted) ? wanted : least.partial();
        }
        // An older template may be what made the sibling differ. If nothing points to one, the usual work of webhooks
        // counts.
        boolean older = controller == null
                || PodFactory.mayBeNewer(controller, sibling)
                || controller.strategy().type() == UpdateStrategy.Type.ON_DELETE;
        PodSecurity kept = wanted.without(
                check -> base.fails(check) && !own.fails(check) && (current || (!older && check.isOmission())));
        return current || hasMoreContainers(sibling.spec(), template.spec())
                ? kept.and(own.without(base::fails))
                : kept;
    }

    private static boolean hasMoreContainers(PodSpec pod, PodSpec template) {
        return pod.demand().allContainers().size()
                > template.demand().allContainers().size();
    }

    /** Whether the controller's template is known to be the one that the pod was made from. */
    private static boolean isMadeFromTemplate(Pod pod, Controller controller) {
        Owner id = controller.id();
        return controller.ordinals() != null
                ? controller.ordinals().updateRevision().equals(pod.labels().getOrDefault(Pod.REVISION, ""))
                : id.is("Job")
                        || (controller.controller() != null && (id.is("ReplicaSet") || id.is("ReplicationController")));
    }

    /** Without the omissions that are filled in for other pods of the namespace, unless the workload's pods have them. */
    PodSecurity filledIn(PodSecurity security, Owner workload) {
        PodSecurity own = of(workload);
        Set<SecurityCheck> others = mended.getOrDefault(workload.namespace(), Set.of());
        return security.without(check ->
                check.isOmission() && !own.fails(check) && (original.settings().openShift() || others.contains(check)));
    }

    /** All that the workload's pods fail. */
    PodSecurity of(Owner workload) {
        if (!read) {
            original.pods().forEach(this::learnFrom);
            read = true;
        }
        return byWorkload.getOrDefault(workload, PodSecurity.UNKNOWN);
    }

    private void learnFrom(Pod pod) {
        if (pod.isFinished()) {
            return;
        }
        PodSecurity own = pod.spec().security();
        byWorkload.merge(original.workloadOf(pod), own, (one, other) -> one.equals(other) ? one : one.and(other));
        Controller controller = original.controllerOf(pod);
        Controller.Template template = controller == null ? null : controller.template();
        if (controller != null
                && template != null
                && own.whole()
                && !own.equals(template.spec().security())
                && isMadeFromTemplate(pod, controller)) {
            template.spec()
                    .security()
                    .without(own::fails)
                    .failures()
                    .forEach(failure -> mended.computeIfAbsent(
                                    pod.namespace(), unused -> EnumSet.noneOf(SecurityCheck.class))
                            .add(failure.check()));
        }
    }
}
