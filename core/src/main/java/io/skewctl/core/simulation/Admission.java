package io.skewctl.core.simulation;

import io.skewctl.core.model.ClusterSettings;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Demand;
import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Requirement;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.ByPodClass;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A replacement is a new pod: it is admitted again, and may differ from the one that it replaces. */
final class Admission {

    private final Snapshot snapshot;
    private final ByPodClass<PodClass> replacements;

    Admission(Placement placement) {
        snapshot = placement.snapshot();
        replacements = new ByPodClass<>(old -> placement.index().classOf(readmit(old.sample())));
    }

    PodClass replacementOf(PodClass old) {
        return replacements.get(old);
    }

    /**
     * The pod that the sibling's controller would create from the template, with what admission injected into the
     * sibling. It has the sibling's name, and the sibling's own spec if the two come to the same.
     */
    Pod fromTemplate(Controller.Template template, Pod sibling) {
        Controller controller = snapshot.controllerOf(sibling);
        Controller.Template base =
                controller == null || controller.template() == null ? template : controller.template();
        boolean editable = controller == null || isEditable(controller);
        Map<String, String> labels = new LinkedHashMap<>(sibling.labels());
        base.labels().keySet().stream()
                .filter(key -> !template.labels().containsKey(key))
                .forEach(labels::remove);
        template.labels().forEach((key, value) -> {
            if (editable || !value.equals(base.labels().get(key))) {
                labels.put(key, value);
            }
        });
        PodSpec live = withoutStaleSelector(sibling, base.spec());
        Pod pod = sibling.recreated(new Injections(live, base.spec().forRevision(labels), editable)
                .into(template.spec().forRevision(labels)));
        return admit(labels.equals(sibling.labels()) ? pod : pod.withLabels(labels));
    }

    /** Whether its template can change without a trace. A Deployment or a StatefulSet makes a new revision. */
    private static boolean isEditable(Controller controller) {
        return controller.controller() == null
                && (controller.id().is("ReplicaSet") || controller.id().is("ReplicationController"));
    }

    /** The pod's spec without the values that an earlier node selector of its namespace gave it. */
    private PodSpec withoutStaleSelector(Pod pod, PodSpec template) {
        PodSpec spec = pod.spec();
        NodeConstraints own = spec.nodeConstraints();
        List<Requirement> imposed = imposedSelector(pod).requirements();
        List<Requirement> kept = own.nodeSelector().requirements().stream()
                .filter(each ->
                        template.nodeConstraints().nodeSelector().requirements().contains(each)
                                || imposed.stream().noneMatch(other -> conflict(each, other)))
                .toList();
        return kept.size() == own.nodeSelector().requirements().size()
                ? spec
                : spec.with(
                        spec.demand(),
                        new NodeConstraints(new LabelSelector(kept), own.required(), own.preferred()),
                        spec.tolerations());
    }

    private static boolean conflict(Requirement one, Requirement other) {
        return one.key().equals(other.key()) && !one.equals(other);
    }

    /** Why the replacement might not be created, or not be like the pod. */
    Optional<String> whyUnpredictable(Pod pod) {
        Controller controller = snapshot.controllerOf(pod);
        if (controller != null && controller.setsNodeName()) {
            return Optional.of("its template sets nodeName, which bypasses the scheduler and any cordon");
        }
        if (controller != null && controller.ordinals() != null) {
            String newest = controller.ordinals().updateRevision();
            if (!newest.isEmpty() && !newest.equals(pod.labels().getOrDefault(Pod.REVISION, newest))) {
                return Optional.of("it is on an old revision of its StatefulSet, and may come back different");
            }
        }
        String priorityClass = pod.spec().priorityClassName();
        if (snapshot.lacksPriorityClass(priorityClass)) {
            return Optional.of("its PriorityClass " + priorityClass + " is gone, so a replacement would be refused");
        }
        for (Requirement imposed : imposedSelector(pod).requirements()) {
            if (readmit(pod).spec().nodeConstraints().nodeSelector().requirements().stream()
                    .anyMatch(own -> conflict(own, imposed))) {
                return Optional.of("its nodeSelector conflicts with its namespace's " + imposed
                        + ", so a replacement would be refused");
            }
        }
        return Optional.empty();
    }

    private Pod readmit(Pod pod) {
        Controller controller = snapshot.controllerOf(pod);
        // A DaemonSet's template lacks the pin to the pod's node.
        return controller == null || controller.template() == null || pod.isNodeBound()
                ? admit(pod)
                : fromTemplate(controller.template(), pod);
    }

    /** Applies what the snapshot shows of admission: LimitRanges, VerticalPodAutoscalers and node selectors. */
    Pod admit(Pod pod) {
        PodSpec spec = pod.spec();
        Demand demand =
                withRecommendations(snapshot.namespaceOf(pod).limitRange().withDefaults(spec.demand()), pod);
        NodeConstraints own = spec.nodeConstraints();
        NodeConstraints constraints =
                new NodeConstraints(own.nodeSelector().and(imposedSelector(pod)), own.required(), own.preferred());
        boolean same = demand.equals(spec.demand()) && constraints.equals(own);
        return pod.recreated(same ? spec : spec.with(demand, constraints, spec.tolerations()));
    }

    private Demand withRecommendations(Demand demand, Pod pod) {
        return snapshot.namespaceOf(pod).autoscalers().stream()
                .filter(autoscaler -> autoscaler.updates()
                        && (autoscaler.targets(snapshot.workloadOf(pod)) || autoscaler.targets(pod.controller())))
                .findFirst()
                .map(autoscaler ->
                        demand.containers().stream().map(autoscaler::resize).toList())
                .filter(resized -> !resized.equals(demand.containers()))
                .map(resized -> demand.withContainers(resized, demand.initContainers()))
                .orElse(demand);
    }

    /** The namespace's node selector, or else OpenShift's cluster-wide default. */
    private LabelSelector imposedSelector(Pod pod) {
        LabelSelector project = snapshot.namespaceOf(pod).nodeSelector();
        ClusterSettings.OpenShiftScheduler cluster = snapshot.settings().openShiftScheduler();
        if (project != null) {
            return project;
        }
        return cluster != null && !pod.isStatic() ? cluster.defaultNodeSelector() : LabelSelector.EVERYTHING;
    }
}
