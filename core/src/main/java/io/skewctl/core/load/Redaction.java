package io.skewctl.core.load;

import io.skewctl.core.document.Documents;
import io.skewctl.core.document.Value;
import io.skewctl.core.load.applied.StoredWorkload;
import io.skewctl.core.load.coverage.CoverageEvidence;
import io.skewctl.core.load.objects.AppliedFields;
import io.skewctl.core.load.objects.DistinctObjects;
import io.skewctl.core.load.objects.FreeText;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.load.objects.Metadata;
import io.skewctl.core.load.objects.SecurityFields;
import io.skewctl.core.load.objects.autoscaling.AutoscalerObjects;
import io.skewctl.core.load.source.RedactionNote;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** A snapshot as a List of only the fields that skewctl reads, with a {@link RedactionNote}. */
final class Redaction {
    private final Map<Kind, DistinctObjects<String>> objects = new EnumMap<>(Kind.class);

    void add(Kind kind, String id, Value object) {
        Map<Object, Object> typed = new LinkedHashMap<>();
        typed.put("apiVersion", kind.apiVersion());
        typed.putAll((Map<?, ?>) redact(kind, object).tree());
        objects.computeIfAbsent(kind, unused -> new DistinctObjects<>()).add(id, object, unused -> json(typed));
    }

    private static Value redact(Kind kind, Value object) {
        if (AutoscalerObjects.includes(kind, Metadata.name(object))) {
            // It was cut down to the known settings as it was read.
            return kind == Kind.POD ? FreeText.cutMessages(object) : object;
        }
        Value stripped = SecurityFields.note(kind, AppliedFields.strip(kind, object), object);
        if (kind == Kind.POD) {
            return FreeText.cutMessages(stripped);
        }
        return kind.isController() ? StoredWorkload.noteForeignFields(stripped, object) : stripped;
    }

    String write(CoverageEvidence evidence, Instant now) {
        return RedactionNote.list(
                RedactionNote.write(evidence, now),
                objects.values().stream()
                        .flatMap(copies -> copies.sorted().stream())
                        .toList());
    }

    private static String json(Object tree) {
        return Documents.toJson(Value.of("", 0, tree));
    }
}
