package io.skewctl.core.load.fields;

import io.skewctl.core.document.Value;
import io.skewctl.core.model.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds the fields that an object sets and {@link FieldTable} calls unmodelled, as sorted paths with no indexes. */
public final class UnmodelledFields {
    /** The key under which a pod's spec lists those that do not stand in it: its controller's, or all in a saved snapshot. */
    public static final String LISTED = "skewctl.io/unmodelled";

    private static final String POD_SPEC = "PodSpec";
    private static final String TEMPLATE_PATH = "spec.template.spec.";

    private final boolean withUnknown;
    private final Set<String> found = new TreeSet<>();
    private final List<String> path = new ArrayList<>();

    private UnmodelledFields(boolean withUnknown) {
        this.withUnknown = withUnknown;
    }

    public static List<String> of(String type, Value object) {
        return object.isAbsent() ? List.of() : new UnmodelledFields(false).find(type, object);
    }

    /** Of a whole manifest. A field that the table lacks counts too, since a later Kubernetes may act on it. */
    public static List<String> ofManifest(String kind, Value manifest) {
        UnmodelledFields fields = new UnmodelledFields(true);
        if (FieldTable.fieldsOf(kind).isEmpty()) {
            // Of a custom workload, the table has only the pod template.
            fields.path.addAll(List.of("spec", "template"));
            return fields.find("PodTemplate", manifest.get("spec").get("template"));
        }
        return fields.find(kind, manifest);
    }

    public static List<String> ofPodSpec(Value spec) {
        UnmodelledFields fields = new UnmodelledFields(false);
        fields.found.addAll(spec.get(LISTED).strings());
        return fields.find(POD_SPEC, spec);
    }

    /** The spec of the controller's template, in which the controller's own are listed. */
    public static Value templateSpecOf(String kind, Value controller) {
        Value spec = controller.get("spec").get("template").get("spec");
        List<String> own = of(kind, controller).stream()
                .filter(field -> !field.startsWith(TEMPLATE_PATH))
                .toList();
        return own.isEmpty() ? spec : spec.with(List.of(LISTED), own);
    }

    private List<String> find(String type, Value object) {
        visit(type, object);
        return List.copyOf(found);
    }

    private void visit(String type, Value value) {
        if (!withUnknown && !FieldTable.hasUnmodelled(type)) {
            return;
        }
        if (value.isList()) {
            value.items().forEach(item -> visit(type, item));
        } else if (value.isObject()) {
            Map<String, FieldTable.Field> fields = FieldTable.fieldsOf(type);
            value.forEach((name, part) -> {
                FieldTable.Field field = fields.get(name);
                path.add(name);
                if (field != null && field.type() != null) {
                    if (!(name.equals("os") && selectsItsSystem(value))) {
                        visit(field.type(), part);
                    }
                } else if (field == null ? withUnknown && isUnknown(name, part) : isUnmodelled(field, part)) {
                    found.add(String.join(".", path));
                }
                path.remove(path.size() - 1);
            });
        }
    }

    /** Charts misplace fields such as {@code imagePullPolicy}, and the API server then drops them. */
    private static boolean isUnknown(String name, Value value) {
        return isSet(value)
                && !(value.isObject() && value.entries().isEmpty())
                && !name.equals("apiVersion")
                && !name.equals("kind")
                && !FieldTable.isIgnoredBySchedulerSomewhere(name);
    }

    private static boolean isUnmodelled(FieldTable.Field field, Value value) {
        return field.place() == FieldTable.Place.UNMODELLED
                && isSet(value)
                && !(value.isScalar() && field.harmless().contains(value.text()));
    }

    private static boolean isSet(Value value) {
        return value.isObject() || (value.isList() ? !value.items().isEmpty() : value.textOrNull() != null);
    }

    /** Then no kubelet of another system gets to reject the pod. */
    private static boolean selectsItsSystem(Value spec) {
        Value os = spec.get("os");
        return os.isObject()
                && Node.OS_LABELS.stream()
                        .anyMatch(label -> os.get("name")
                                .text("")
                                .equals(spec.get("nodeSelector").get(label).textOrNull()));
    }
}
