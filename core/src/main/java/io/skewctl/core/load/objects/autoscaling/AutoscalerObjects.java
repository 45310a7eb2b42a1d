package io.skewctl.core.load.objects.autoscaling;

import static io.skewctl.core.load.objects.AutoscalerFields.PRIORITIES;
import static io.skewctl.core.load.objects.AutoscalerFields.STATUS;

import io.skewctl.core.document.Projection;
import io.skewctl.core.document.Value;
import io.skewctl.core.load.objects.FreeText;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.load.objects.Metadata;
import io.skewctl.core.load.objects.ObjectsByKind;
import io.skewctl.core.load.objects.SecurityFields;
import io.skewctl.core.model.AutoscalerProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The Deployments, pods and ConfigMaps that are an autoscaler's own. More is read of them than of others of their
 * kind, and is cut down to the known settings at once.
 */
public final class AutoscalerObjects {
    private static final Projection POD_SPEC = Projection.of()
            .with(
                    "containers",
                    Projection.of("command", "args")
                            .with("env", Projection.of("name", "value").with("valueFrom", Projection.of())));

    private static final Projection FIELDS = Projection.of()
            .with("data", Projection.of("status", "priorities"))
            .with("spec", POD_SPEC.with("template", Projection.of().with("spec", POD_SPEC)));

    private static final Map<Projection, Projection> WIDENED = new ConcurrentHashMap<>();

    private AutoscalerObjects() {}

    /** A kind's fields, and what is read of an autoscaler's own objects besides. */
    public static Projection widen(Projection fields) {
        return WIDENED.computeIfAbsent(fields, FIELDS::and);
    }

    /** For an object that is still being read, whose name is empty until it is known. */
    public static boolean mayInclude(@Nullable Kind kind, String name) {
        return name.isEmpty()
                ? kind == null || kind == Kind.CONFIG_MAP || kind == Kind.POD || kind == Kind.DEPLOYMENT
                : includes(kind, name);
    }

    /** The kind is null while it is not known. */
    public static boolean includes(@Nullable Kind kind, String name) {
        return ((kind == null || kind == Kind.CONFIG_MAP) && (name.equals(STATUS) || name.equals(PRIORITIES)))
                || ((kind == null || kind == Kind.POD || kind == Kind.DEPLOYMENT)
                        && AutoscalerProgram.named(name) != null);
    }

    /** The object with only its kind's fields and the known settings. */
    public static Value cut(Kind kind, Value object) {
        Value trimmed = object.trimmed(kind.fields().and(Projection.of("apiVersion", "kind")));
        Value slim = FreeText.cutConfiguration(kind, SecurityFields.note(kind, trimmed, object));
        if (kind == Kind.CONFIG_MAP) {
            Value data = object.get("data");
            return slim.with(
                    List.of("data"),
                    object.get("metadata").get("name").text().equals(STATUS)
                            ? Map.of("status", StatusText.cut(data.get("status").text("")))
                            : Map.of(
                                    "priorities",
                                    PriorityText.cut(data.get("priorities").text(""))));
        }
        List<Value> whole = containers(kind, object);
        List<Value> kept = containers(kind, slim);
        List<Object> cut = new ArrayList<>();
        for (int i = 0; i < kept.size(); i++) {
            List<String> flags = Flags.of(whole.get(i));
            cut.add((flags.isEmpty() ? kept.get(i) : kept.get(i).with(List.of("args"), flags)).tree());
        }
        return cut.isEmpty() ? slim : slim.with(pathOfContainers(kind), cut);
    }

    /** A Deployment or pod that was written from the model, with its program's settings if it is an autoscaler's. */
    public static Value withSettings(Kind kind, Value written, ObjectsByKind asRead) {
        AutoscalerProgram named =
                kind == Kind.POD || kind == Kind.DEPLOYMENT ? AutoscalerProgram.named(Metadata.name(written)) : null;
        if (named == null) {
            return written;
        }
        List<String> flags = asRead.all(kind).stream()
                .filter(object -> Metadata.id(object).equals(Metadata.id(written)))
                .findFirst()
                .map(object -> new Program(kind, object))
                .or(() -> Program.find(named, asRead))
                .map(Program::arguments)
                .orElse(List.of());
        List<Value> containers = new ArrayList<>(containers(kind, written));
        if (flags.isEmpty() || containers.isEmpty()) {
            return written;
        }
        containers.set(0, containers.get(0).with(List.of("args"), flags));
        return written.with(
                pathOfContainers(kind), containers.stream().map(Value::tree).toList());
    }

    static List<Value> containers(Kind kind, Value object) {
        Value at = object;
        for (String key : pathOfContainers(kind)) {
            at = at.get(key);
        }
        return at.items();
    }

    private static List<String> pathOfContainers(Kind kind) {
        return kind == Kind.POD ? List.of("spec", "containers") : List.of("spec", "template", "spec", "containers");
    }
}
