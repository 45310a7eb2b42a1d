package io.skewctl.core.change.apply;

import io.skewctl.core.document.Value;
import io.skewctl.core.load.ManifestFiles.Manifest;
import io.skewctl.core.load.applied.ForeignFields;
import io.skewctl.core.load.applied.PlainTrees;
import io.skewctl.core.load.objects.AppliedFields;
import io.skewctl.core.load.objects.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies a manifest that makes no pods. Its spec is the manifest's, and what the cluster has added stays. */
public final class ObjectMerge {
    /** The immutable fields whose absence from a live object says nothing. */
    private static final List<String> MAY_BE_REDACTED =
            List.of("parameters", "reclaimPolicy", "handler", "spec.clusterIP");

    private ObjectMerge() {}

    public static Value of(Manifest manifest, @Nullable Value live) {
        Kind kind = manifest.kind();
        Value object = manifest.written()
                .trimmed(AppliedFields.of(kind))
                .with(List.of("metadata"), manifest.object().get("metadata").tree())
                .with(
                        List.of("apiVersion"),
                        manifest.written().get("apiVersion").text());
        if (live == null) {
            return object;
        }
        for (String key : List.of("labels", "annotations")) {
            Map<String, String> both =
                    new LinkedHashMap<>(live.get("metadata").get(key).stringMap());
            both.putAll(object.get("metadata").get(key).stringMap());
            // A null deletes the key.
            object.get("metadata").get(key).forEach((name, value) -> {
                if (value.isAbsent()) {
                    both.remove(name);
                }
            });
            object = both.isEmpty() && object.get("metadata").get(key).isAbsent()
                    ? object
                    : object.with(List.of("metadata", key), both);
        }
        if (live.get("status").isPresent()) {
            object = object.with(List.of("status"), live.get("status").tree());
        }
        if (kind == Kind.CLAIM || kind == Kind.PERSISTENT_VOLUME) {
            // Binding and admission fill in the volume, the claim and the class.
            object = ForeignFields.notIn(object, live, false).merge(object, live);
        }
        List<String> address = List.of("spec", "clusterIP");
        if (PlainTrees.at(object, address).textOrNull() == null
                && PlainTrees.at(live, address).isPresent()) {
            object = object.with(address, PlainTrees.at(live, address).tree());
        }
        ImmutableFields.check(
                kind,
                manifest.written(),
                live,
                object,
                field -> !MAY_BE_REDACTED.contains(field)
                        || PlainTrees.at(live, ImmutableFields.path(field)).isPresent());
        return object;
    }
}
