package io.skewctl.core.load.objects;

import static io.skewctl.core.load.objects.Fields.annotations;
import static io.skewctl.core.load.objects.Fields.keep;
import static io.skewctl.core.load.objects.Fields.metadata;
import static io.skewctl.core.load.objects.Fields.spec;

import io.skewctl.core.document.Projection;
import io.skewctl.core.document.Value;
import io.skewctl.core.load.applied.ForeignFields;
import java.util.EnumMap;
import java.util.Map;

/**
 * What is read besides the {@link Fields}, to tell what applying a manifest would change, and for the {@link SecurityFields}.
 * It may hold passwords, so it is {@linkplain #strip stripped} from whatever is modelled or written.
 */
public final class AppliedFields {
    private static final Projection WORKLOAD = keep("spec")
            .and(annotations(ForeignFields.LAST_APPLIED, ForeignFields.ANNOTATION))
            .and(metadata(keep().with("managedFields", keep("operation").with("fieldsV1", keep("f:spec")))));

    private static final Map<Kind, Projection> WITH_FIELDS = new EnumMap<>(Kind.class);

    static {
        for (Kind kind : Kind.values()) {
            if (kind.isController()) {
                add(kind, WORKLOAD);
            }
        }
        add(Kind.POD, SecurityFields.POD);
        add(Kind.SERVICE, spec(keep("clusterIP")));
        add(Kind.STORAGE_CLASS, keep("parameters", "reclaimPolicy"));
        add(Kind.RUNTIME_CLASS, keep("handler"));
    }

    /** What to keep of an object whose kind is still to come. */
    public static final Projection ANY = WITH_FIELDS.values().stream().reduce(Kind.ANY, Projection::and);

    private AppliedFields() {}

    private static void add(Kind kind, Projection more) {
        WITH_FIELDS.put(kind, kind.fields().and(more));
    }

    /** These and the kind's own. */
    public static Projection of(Kind kind) {
        return WITH_FIELDS.getOrDefault(kind, kind.fields());
    }

    /** The object with only the fields of its kind. */
    public static Value strip(Kind kind, Value object) {
        return WITH_FIELDS.containsKey(kind) ? object.trimmed(kind.typedFields()) : object;
    }
}
