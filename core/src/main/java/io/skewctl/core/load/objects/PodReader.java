package io.skewctl.core.load.objects;

import io.skewctl.core.document.Value;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodCondition;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.PodStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads pods. */
public final class PodReader {
    private final Interner interner;
    private final PodSpecs specs;
    private final Resizes resizes = new Resizes();
    private final PodHealthReader health = new PodHealthReader();
    private final Map<List<Object>, Owners> knownOwners = new HashMap<>();

    private record Owners(@Nullable Owner controller, List<Owner> others) {}

    public PodReader(Interner interner, PodSpecs specs) {
        this.interner = interner;
        this.specs = specs;
    }

    public Pod read(Value pod) {
        String namespace = interner.text(Metadata.namespace(pod));
        Map<String, String> labels = interner.map(Metadata.labels(pod));
        Owners owners = ownersOf(pod, namespace);
        String nodeName = pod.get("spec").get("nodeName").textOrNull();
        Value containers = pod.get("spec").get("containers");
        if (containers.items().isEmpty()) {
            throw containers.error("a pod has at least one container; without any, its requests are unknown");
        }
        Value annotations = Metadata.annotations(pod);
        PodSpec spec = specs.read(pod.get("spec"), namespace, labels, annotations);
        return new Pod(
                namespace,
                Metadata.name(pod),
                pod.get("metadata").get("uid").text(""),
                labels,
                interner.map(annotations.isObject() ? annotations.trimmed(Fields.POD_ANNOTATIONS) : annotations),
                owners.controller(),
                owners.others(),
                Metadata.created(pod),
                Metadata.isTerminating(pod),
                nodeName == null ? null : interner.text(nodeName),
                spec,
                status(pod, spec));
    }

    private Owners ownersOf(Value pod, String namespace) {
        return knownOwners.computeIfAbsent(
                List.of(namespace, pod.get("metadata").get("ownerReferences").tree()),
                unused -> new Owners(interner.controllerOf(pod), List.copyOf(Metadata.owners(pod, false))));
    }

    private PodStatus status(Value pod, PodSpec spec) {
        Value status = pod.get("status");
        boolean ready = false;
        boolean resizeInfeasible = false;
        String unschedulable = null;
        List<PodCondition> conditions = new ArrayList<>();
        for (Value condition : status.get("conditions").items()) {
            String state = condition.get("status").text("");
            String type = condition.get("type").text("");
            Instant since = condition.get("lastTransitionTime").instant();
            conditions.add(new PodCondition(
                    interner.text(type),
                    interner.text(state),
                    interner.text(condition.get("reason").text("")),
                    since == null ? 0 : since.getEpochSecond()));
            switch (type) {
                case "Ready" -> ready = state.equalsIgnoreCase("True");
                case "PodScheduled" ->
                    unschedulable = state.equalsIgnoreCase("False")
                            ? interner.text(FreeText.schedulersMessage(condition.get("message")))
                            : null;
                case "PodResizePending" ->
                    resizeInfeasible = condition.get("reason").text("").equals("Infeasible");
                default -> {}
            }
        }
        return new PodStatus(
                interner.text(status.get("phase").text("Pending")),
                ready,
                status.get("startTime").instant(),
                status.get("nominatedNodeName").textOrNull(),
                unschedulable,
                resizes.held(pod, spec.demand(), resizeInfeasible),
                interner.text(status.get("qosClass").text("")),
                health.read(status),
                List.copyOf(conditions));
    }
}
