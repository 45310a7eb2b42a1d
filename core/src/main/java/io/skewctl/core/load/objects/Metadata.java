package io.skewctl.core.load.objects;

import io.skewctl.core.document.Value;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.IntOrPercent;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Quantity;
import io.skewctl.core.model.Resources;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Readers for the parts that many kinds have in common. */
public final class Metadata {
    private Metadata() {}

    public static String name(Value object) {
        return object.get("metadata").get("name").text();
    }

    public static String namespace(Value object) {
        String namespace = object.get("metadata").get("namespace").text("");
        return namespace.isEmpty() ? "default" : namespace;
    }

    public static String id(Value object) {
        return namespace(object) + "/" + name(object);
    }

    static Value labels(Value object) {
        return object.get("metadata").get("labels");
    }

    static Value annotations(Value object) {
        return object.get("metadata").get("annotations");
    }

    static @Nullable Instant created(Value object) {
        return object.get("metadata").get("creationTimestamp").instant();
    }

    public static boolean isTerminating(Value object) {
        return object.get("metadata").get("deletionTimestamp").instant() != null;
    }

    /** The owner references that are, or are not, its controller. */
    static List<Owner> owners(Value object, boolean controlling) {
        List<Owner> owners = new ArrayList<>();
        for (Value reference : object.get("metadata").get("ownerReferences").items()) {
            if (reference.get("controller").bool(false) == controlling) {
                String kind = reference.get("kind").text();
                Kind builtIn = Kind.of(null, kind);
                String apiVersion = reference.get("apiVersion").text("");
                String group = apiVersion.isEmpty() && builtIn != null ? builtIn.group() : Kind.groupOf(apiVersion);
                owners.add(new Owner(
                        group, kind, namespace(object), reference.get("name").text()));
            }
        }
        return owners;
    }

    static @Nullable Owner controller(Value object) {
        List<Owner> controllers = owners(object, true);
        return controllers.isEmpty() ? null : controllers.get(0);
    }

    /** A number of pods. Each may be simulated, so a larger one is refused at once. */
    static int podCount(Value count, int fallback) {
        if (count.integer(fallback) > Controller.MOST_PODS) {
            throw count.expected("at most " + Controller.MOST_PODS);
        }
        return count.integer(fallback);
    }

    /** A resource list, sorted by name. */
    static Map<String, BigDecimal> quantities(Value resources) {
        Map<String, BigDecimal> quantities = new TreeMap<>();
        resources.forEach((name, value) -> quantities.put(name, nonNegative(value)));
        return Collections.unmodifiableMap(quantities);
    }

    public static Resources resources(Value list) {
        return Resources.ofQuantities(quantities(list));
    }

    static long bytes(Value quantity) {
        return quantity.isAbsent() ? 0 : Quantity.amount(Resources.MEMORY, nonNegative(quantity));
    }

    public static IntOrPercent intOrPercent(Value value) {
        String text = value.text();
        if (!text.matches("\\d{1,9}%?")) {
            throw value.expected("a count or a percentage");
        }
        return new IntOrPercent(Integer.parseInt(text.replace("%", "")), text.endsWith("%"));
    }

    private static BigDecimal nonNegative(Value value) {
        BigDecimal quantity = value.isAbsent() ? Quantity.parse("0") : value.quantity();
        if (quantity.signum() < 0) {
            throw value.expected("a quantity that is not negative");
        }
        return quantity;
    }
}
