package io.skewctl.core.load.applied;

import io.skewctl.core.document.Documents;
import io.skewctl.core.document.Value;
import io.skewctl.core.model.PodSecurity;
import io.skewctl.core.report.InputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a workload's spec that no manifest set, and that applying one therefore keeps.
 *
 * @param paths from the spec down. An item of a list is named by its merge key
 * @param goWithParent a field goes if the manifest drops the object that holds it, as under client-side apply
 * @param serverSide manifests are applied by the API server
 */
public record ForeignFields(List<List<String>> paths, boolean goWithParent, boolean serverSide) {
    public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    /** In a redacted snapshot, this record. It names only fields that the file has, and holds no value. */
    public static final String ANNOTATION = "skewctl.io/foreign-fields";

    public static final List<String> REPLICAS = List.of("replicas");

    /** What is taken to be another's when nothing says: the count, and the mark of {@code kubectl rollout restart}. */
    public static final ForeignFields USUAL = new ForeignFields(
            List.of(REPLICAS, List.of("template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt")),
            false,
            false);

    /** The API server fills these in, and they outlive the field that they came with. */
    private static final List<List<String>> FILLED_IN = List.of(
            List.of("strategy", "rollingUpdate"),
            List.of("updateStrategy", "rollingUpdate"),
            List.of("template", "spec", "serviceAccount"));

    /** The objects that server-side apply replaces whole, and that a patch merges. */
    private static final Set<String> ATOMIC = Set.of(
            "nodeSelector", "selector", "configMapKeyRef", "secretKeyRef", "fieldRef", "resourceFieldRef", "secretRef");

    /** Field names, without values. */
    private record FieldSet(Map<String, FieldSet> parts) {
        FieldSet() {
            this(new LinkedHashMap<>());
        }

        FieldSet part(String name) {
            return parts.computeIfAbsent(name, unused -> new FieldSet());
        }

        boolean has(List<String> path) {
            return path.isEmpty()
                    || (parts.containsKey(path.get(0)) && part(path.get(0)).has(path.subList(1, path.size())));
        }

        FieldSet add(String name, Value value) {
            Map<String, Value> own = PlainTrees.parts(name, value);
            if (own != null) {
                own.forEach((key, field) -> part(key).add(key, field));
            }
            return this;
        }

        /** Reads the notation of {@code managedFields}. */
        void addManaged(String name, Value fieldsV1) {
            String mergeKey = PlainTrees.mergeKey(name);
            fieldsV1.forEach((step, below) -> {
                if (step.startsWith("f:")) {
                    part(step.substring(2)).addManaged(step.substring(2), below);
                } else if (step.startsWith("k:") && mergeKey != null) {
                    part(parse(step.substring(2)).get(mergeKey).text("")).addManaged("", below);
                }
            });
        }
    }

    /** Empty if the object does not say who set what, or says it in a way that cannot be read. */
    static Optional<ForeignFields> of(Value live) {
        Value annotations = live.get("metadata").get("annotations");
        try {
            if (annotations.get(LAST_APPLIED).textOrNull() != null) {
                Value applied = parse(annotations.get(LAST_APPLIED).text());
                return applied.get("spec").isObject() ? Optional.of(notIn(applied, live, true)) : Optional.empty();
            }
            if (annotations.get(ANNOTATION).isPresent()) {
                Value kept = parse(annotations.get(ANNOTATION).text());
                return Optional.of(new ForeignFields(
                        kept.get("paths").list(Value::strings),
                        kept.get("goWithParent").bool(false),
                        kept.get("serverSide").bool(false)));
            }
            return ofManagers(live);
        } catch (InputException unreadable) {
            return Optional.empty();
        }
    }

    /** The manager that applies manifests is the one that set what every manifest sets and nobody edits. */
    private static Optional<ForeignFields> ofManagers(Value live) {
        FieldSet applier = new FieldSet();
        FieldSet others = new FieldSet();
        boolean serverSide = false;
        for (Value entry : live.get("metadata").get("managedFields").items()) {
            Value spec = entry.get("fieldsV1").get("f:spec");
            boolean applies = spec.get("f:selector").isPresent()
                    || spec.get("f:template")
                            .get("f:spec")
                            .get("f:restartPolicy")
                            .isPresent();
            (applies ? applier : others).addManaged("spec", spec);
            serverSide |= applies && entry.get("operation").text("").equals("Apply");
        }
        return applier.parts().isEmpty()
                ? Optional.empty()
                : Optional.of(new ForeignFields(between(live, applier, others), false, serverSide));
    }

    /** All that the live object has and the manifest lacks. */
    public static ForeignFields notIn(Value manifest, Value live, boolean goWithParent) {
        FieldSet applier = new FieldSet().add("spec", manifest.get("spec"));
        return new ForeignFields(
                between(live, applier, new FieldSet().add("spec", live.get("spec"))), goWithParent, false);
    }

    private static List<List<String>> between(Value live, FieldSet applier, FieldSet others) {
        List<List<String>> paths = new ArrayList<>();
        collect(List.of(), "spec", Defaults.strip(live).get("spec"), applier, others, paths);
        // The count may have changed since, so whose it is matters even if it is not there.
        if (!applier.parts().containsKey("replicas") && !paths.contains(REPLICAS)) {
            paths.add(REPLICAS);
        }
        for (List<String> path : FILLED_IN) {
            if (PlainTrees.at(live.get("spec"), path).isPresent() && !applier.has(path) && !paths.contains(path)) {
                paths.add(path);
            }
        }
        return List.copyOf(paths);
    }

    private static void collect(
            List<String> path, String name, Value live, FieldSet applier, FieldSet others, List<List<String>> found) {
        Map<String, Value> parts = PlainTrees.parts(name, live);
        // A manager owns an atomic object without naming its fields.
        if (parts == null || (applier.parts().isEmpty() && others.parts().isEmpty())) {
            return;
        }
        parts.forEach((key, part) -> {
            List<String> below = Stream.concat(path.stream(), Stream.of(key)).toList();
            if (applier.parts().containsKey(key)) {
                collect(below, key, part, applier.part(key), others.part(key), found);
            } else {
                found.add(below);
            }
        });
    }

    private static Value parse(String json) {
        return Documents.parse("", json).stream().findFirst().orElse(PlainTrees.root(Map.of()));
    }

    /** The text of {@link #ANNOTATION} for this redacted object. */
    String annotationFor(Value redacted) {
        Map<String, Object> kept = new LinkedHashMap<>();
        // Security settings are not kept, so the list of failed checks stands for another's.
        Stream<List<String>> security = paths.stream().anyMatch(path -> path.contains("securityContext"))
                ? Stream.of(List.of("template", "spec", PodSecurity.LISTED))
                : Stream.empty();
        kept.put(
                "paths",
                Stream.concat(paths.stream(), security)
                        .filter(path -> path.equals(REPLICAS) || has("spec", redacted.get("spec"), path))
                        .toList());
        kept.put("goWithParent", Boolean.toString(goWithParent));
        if (serverSide) {
            kept.put("serverSide", "true");
        }
        return Documents.toJson(PlainTrees.root(kept));
    }

    private static boolean has(String name, Value value, List<String> path) {
        if (path.isEmpty()) {
            return true;
        }
        Map<String, Value> parts = PlainTrees.parts(name, value);
        Value part = parts == null ? null : parts.get(path.get(0));
        return part != null && has(path.get(0), part, path.subList(1, path.size()));
    }

    /** The manifest, with those of these fields of the live object that it does not set itself. */
    public Value merge(Value manifest, Value live) {
        return manifest.with(List.of("spec"), merge("spec", manifest.get("spec"), live.get("spec"), paths));
    }

    private Object merge(String name, Value written, Value live, List<List<String>> kept) {
        Map<String, Value> own = written.isAbsent() ? Map.of() : PlainTrees.parts(name, written);
        Map<String, Value> theirs = PlainTrees.parts(name, live);
        if (kept.isEmpty()
                || own == null
                || theirs == null
                || (written.isPresent() && written.isList() != live.isList())) {
            return PlainTrees.of(written);
        }
        List<String> order = new ArrayList<>(own.keySet());
        Map<String, Object> merged = new LinkedHashMap<>();
        int place = 0;
        for (Map.Entry<String, Value> part : theirs.entrySet()) {
            String key = part.getKey();
            Object tree = mergePart(key, own.get(key), part.getValue(), below(kept, key), live.isList());
            if (tree != null) {
                merged.put(key, tree);
                if (!own.containsKey(key)) {
                    order.add(place, key);
                }
                place = order.indexOf(key) + 1;
            }
        }
        own.forEach((key, part) -> merged.putIfAbsent(key, part.tree()));
        return live.isList() ? order.stream().map(merged::get).toList() : merged;
    }

    /**
     * Null if nothing is to be kept of the live part. A null in a manifest deletes the field, whoever set it, but
     * server-side apply merges a null into an object as it would an empty one.
     */
    private @Nullable Object mergePart(
            String key, @Nullable Value written, Value live, List<List<String>> kept, boolean isItem) {
        boolean whole = kept.contains(List.of());
        boolean atomic = !isItem && ATOMIC.contains(key);
        if (written == null || (serverSide && !atomic && written.isAbsent() && live.isObject())) {
            if (whole) {
                return live.tree();
            }
            if (kept.isEmpty() || goWithParent || isItem || PlainTrees.parts(key, live) == null) {
                return null;
            }
            return merge(key, PlainTrees.root(Map.of()).get(key), live, kept);
        }
        if (written.isAbsent() || (serverSide && atomic)) {
            return null;
        }
        Map<String, Value> parts = PlainTrees.parts(key, live);
        // What the manifest sets inside another's object is merged into it.
        return merge(
                key,
                written,
                live,
                whole && parts != null ? parts.keySet().stream().map(List::of).toList() : kept);
    }

    private static List<List<String>> below(List<List<String>> paths, String key) {
        return paths.stream()
                .filter(path -> !path.isEmpty() && path.get(0).equals(key))
                .map(path -> path.subList(1, path.size()))
                .toList();
    }
}
