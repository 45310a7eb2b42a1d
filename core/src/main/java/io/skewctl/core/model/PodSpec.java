package io.skewctl.core.model;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The part of a pod's spec that scheduling reads. Replicas share one instance, which the scheduler's caches rely on
 * for speed, so it leaves out {@code nodeName}.
 *
 * @param mayPreempt false under {@code preemptionPolicy: Never}
 * @param gated it has {@code schedulingGates}
 * @param unmodelledFields those that it or its controller sets, and that may bear on it
 * @param nodeFeatures those that its node must declare
 * @param runtimeClassName empty if it names none
 * @param hasDeadline it has {@code activeDeadlineSeconds}
 */
public record PodSpec(
        Demand demand,
        NodeConstraints nodeConstraints,
        List<Toleration> tolerations,
        PodAffinity affinity,
        PodAffinity antiAffinity,
        List<SpreadConstraint> spread,
        List<Volume> volumes,
        List<ResourceClaim.Reference> resourceClaims,
        String schedulerName,
        int priority,
        String priorityClassName,
        boolean mayPreempt,
        boolean hostNetwork,
        boolean gated,
        List<String> unmodelledFields,
        List<NodeFeature> nodeFeatures,
        String runtimeClassName,
        boolean hasDeadline,
        PodSecurity security) {
    public static final String DEFAULT_SCHEDULER = "default-scheduler";
    public static final String FARGATE_SCHEDULER = "fargate-scheduler";
    /** The priority of {@code system-cluster-critical}. */
    public static final int SYSTEM_CRITICAL = 2_000_000_000;

    /** Begins the names of PriorityClasses that are reserved for critical pods. */
    public static final String SYSTEM_PRIORITY_CLASS_PREFIX = "system-";

    /** The PriorityClasses that every cluster has. */
    public static final Map<String, Integer> BUILT_IN_PRIORITIES =
            Map.of("system-cluster-critical", SYSTEM_CRITICAL, "system-node-critical", SYSTEM_CRITICAL + 1000);

    /** The spec as admission or a controller may rewrite it. */
    public PodSpec with(Demand newDemand, NodeConstraints newConstraints, List<Toleration> newTolerations) {
        return new PodSpec(
                newDemand,
                newConstraints,
                newTolerations,
                affinity,
                antiAffinity,
                spread,
                volumes,
                resourceClaims,
                schedulerName,
                priority,
                priorityClassName,
                mayPreempt,
                hostNetwork,
                gated,
                unmodelledFields,
                nodeFeatures,
                runtimeClassName,
                hasDeadline,
                security);
    }

    public PodSpec withPriority(String className, int value, boolean preempts) {
        return new PodSpec(
                demand,
                nodeConstraints,
                tolerations,
                affinity,
                antiAffinity,
                spread,
                volumes,
                resourceClaims,
                schedulerName,
                value,
                className,
                preempts,
                hostNetwork,
                gated,
                unmodelledFields,
                nodeFeatures,
                runtimeClassName,
                hasDeadline,
                security);
    }

    public PodSpec withVolumes(List<Volume> others) {
        return copy(affinity, antiAffinity, spread, others);
    }

    public PodSpec withPodAffinity(PodAffinity together, PodAffinity apart) {
        return copy(together, apart, spread, volumes);
    }

    public PodSpec withGate() {
        return new PodSpec(
                demand,
                nodeConstraints,
                tolerations,
                affinity,
                antiAffinity,
                spread,
                volumes,
                resourceClaims,
                schedulerName,
                priority,
                priorityClassName,
                mayPreempt,
                hostNetwork,
                true,
                unmodelledFields,
                nodeFeatures,
                runtimeClassName,
                hasDeadline,
                security);
    }

    public PodSpec withSecurity(PodSecurity other) {
        return other.equals(security)
                ? this
                : new PodSpec(
                        demand,
                        nodeConstraints,
                        tolerations,
                        affinity,
                        antiAffinity,
                        spread,
                        volumes,
                        resourceClaims,
                        schedulerName,
                        priority,
                        priorityClassName,
                        mayPreempt,
                        hostNetwork,
                        gated,
                        unmodelledFields,
                        nodeFeatures,
                        runtimeClassName,
                        hasDeadline,
                        other);
    }

    public PodSpec withSpread(List<SpreadConstraint> others) {
        return copy(affinity, antiAffinity, others, volumes);
    }

    /** With the selectors that {@code matchLabelKeys} narrows to one revision narrowed to that of these labels. */
    public PodSpec forRevision(Map<String, String> labels) {
        if (affinity.isEmpty() && antiAffinity.isEmpty() && spread.isEmpty()) {
            return this;
        }
        UnaryOperator<LabelSelector> narrow = selector -> new LabelSelector(selector.requirements().stream()
                .map(each -> (each.key().equals(Pod.TEMPLATE_HASH)
                                        || each.key().equals(Pod.ROLLOUT_HASH)
                                        || each.key().equals(Pod.REVISION))
                                && each.values().size() == 1
                                && labels.containsKey(each.key())
                        ? new Requirement(each.key(), each.operator(), List.of(labels.get(each.key())))
                        : each)
                .toList());
        PodSpec other = copy(
                affinity.withSelectors(narrow),
                antiAffinity.withSelectors(narrow),
                spread.stream()
                        .map(constraint -> constraint.with(
                                constraint.maxSkew(), narrow.apply(constraint.selector()), constraint.matchLabelKeys()))
                        .toList(),
                volumes);
        return other.equals(this) ? this : other;
    }

    private PodSpec copy(
            PodAffinity together, PodAffinity apart, List<SpreadConstraint> constraints, List<Volume> mounted) {
        return new PodSpec(
                demand,
                nodeConstraints,
                tolerations,
                together,
                apart,
                constraints,
                mounted,
                resourceClaims,
                schedulerName,
                priority,
                priorityClassName,
                mayPreempt,
                hostNetwork,
                gated,
                unmodelledFields,
                nodeFeatures,
                runtimeClassName,
                hasDeadline,
                security);
    }

    /** The spec as the DaemonSet controller pins it to a node. */
    public PodSpec onlyOn(String node) {
        Requirement name = new Requirement(NodeSelectorTerm.NAME_FIELD, Requirement.Operator.IN, List.of(node));
        List<NodeSelectorTerm> pin = List.of(new NodeSelectorTerm(List.of(), List.of(name)));
        return with(
                demand,
                new NodeConstraints(nodeConstraints.nodeSelector(), pin, nodeConstraints.preferred()),
                tolerations);
    }

    public boolean claimsDevices() {
        return !resourceClaims.isEmpty();
    }

    /** A negative priority marks a placeholder or spare work, which is meant to wait for room. */
    public boolean isPlaceholder() {
        return priority < 0;
    }
}
