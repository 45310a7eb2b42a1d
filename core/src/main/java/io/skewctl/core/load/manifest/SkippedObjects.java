package io.skewctl.core.load.manifest;

import io.skewctl.core.document.Value;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.model.Operator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which of the objects that are not applied may bear on pods. */
public final class SkippedObjects {
    private static final List<String> COUNTS = FieldRules.words("replicas instances size count replicaCount");

    /** They hold pod specs as patterns, samples or defaults, and start none. */
    private static final List<String> INERT = FieldRules.words("""
            PodTemplate ControllerRevision.apps CustomResourceDefinition.apiextensions.k8s.io
            WorkflowTemplate.argoproj.io ClusterWorkflowTemplate.argoproj.io AnalysisTemplate.argoproj.io
            ClusterAnalysisTemplate.argoproj.io Task.tekton.dev Pipeline.tekton.dev""");

    private SkippedObjects() {}

    /** Why it matters that the object is skipped, as a clause. {@code type} is {@code Kind.group}. */
    public static Optional<String> whyNotSimulated(@Nullable Kind kind, String type, Value object) {
        if (kind != null && kind != Kind.VIRTUAL_MACHINE_INSTANCE) {
            return Optional.ofNullable(ofMachinery(kind, object));
        }
        if (INERT.contains(type)) {
            return Optional.empty();
        }
        if (type.equals("CronJob.batch")) {
            return Optional.of("it starts its pods on a schedule, and time is not played");
        }
        if (type.equals("Template.template.openshift.io") || type.equals("Template")) {
            return Optional.of("it is a template: apply what `oc process -f` prints for it");
        }
        if (type.endsWith(".admissionregistration.k8s.io")) {
            return Optional.of("it may change or refuse new pods")
                    .filter(why -> holds(object, SkippedObjects::admitsPods));
        }
        return Operator.actingOn(type)
                .map(operator -> operator + " makes or scales pods for it, and is not modelled")
                .or(() -> Optional.of("it describes pods, and its controller is not modelled")
                        .filter(why -> holds(object.get("spec"), SkippedObjects::describesPods)));
    }

    private static @Nullable String ofMachinery(Kind kind, Value object) {
        return switch (kind) {
            case CONFIG_MAP ->
                object.trimmed(kind.fields()).get("data").entries().isEmpty()
                        ? null
                        : "it configures a scheduler or a descheduler, and the snapshot's settings are used";
            case NODE -> "a Node is not applied: use --add-nodes, --label or --taint";
            default -> "it configures the cluster itself, and the snapshot's settings are used";
        };
    }

    /** Whether the test is true of an object at any depth. */
    private static boolean holds(Value value, Predicate<Value> test) {
        if (value.isList()) {
            return value.items().stream().anyMatch(item -> holds(item, test));
        }
        return value.isObject()
                && (test.test(value) || value.entries().values().stream().anyMatch(part -> holds(part, test)));
    }

    private static boolean admitsPods(Value rule) {
        return (names(rule.get("apiGroups"), "") || names(rule.get("apiGroups"), "*"))
                && (names(rule.get("operations"), "CREATE") || names(rule.get("operations"), "*"))
                && Stream.of("pods", "*", "*/*").anyMatch(name -> names(rule.get("resources"), name));
    }

    private static boolean names(Value list, String name) {
        return list.isList() && list.items().stream().anyMatch(item -> name.equals(item.tree()));
    }

    private static boolean describesPods(Value part) {
        Value containers = part.get("containers");
        Value resources = part.get("resources");
        boolean asksForRoom = resources.isObject()
                && Stream.of("requests", "limits")
                        .map(resources::get)
                        .anyMatch(amounts -> amounts.isObject()
                                && (amounts.get("cpu").isPresent()
                                        || amounts.get("memory").isPresent()));
        Map<String, Value> fields = part.entries();
        return (containers.isList()
                        && containers.items().stream()
                                .anyMatch(each ->
                                        each.isObject() && each.get("image").isPresent()))
                || Stream.of("podTemplate", "jobTemplate").map(part::get).anyMatch(Value::isObject)
                || (part.get("template").isObject() && part.get("replicas").isPresent())
                || (COUNTS.stream().anyMatch(fields::containsKey)
                        && (asksForRoom || part.get("image").isPresent()))
                || (asksForRoom && part.get("image").isPresent());
    }
}
