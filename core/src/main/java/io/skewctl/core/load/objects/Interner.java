package io.skewctl.core.load.objects;

import io.skewctl.core.document.Value;
import io.skewctl.core.model.Owner;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One instance of each value that many objects repeat. */
public final class Interner {
    private final Map<String, String> texts = new HashMap<>();
    private final Map<Owner, Owner> owners = new HashMap<>();
    private final Map<Object, Map<String, String>> maps = new HashMap<>();

    String text(String text) {
        String known = texts.putIfAbsent(text, text);
        return known == null ? text : known;
    }

    /** Owners are looked up several times for each pod, and the same instance compares at once. */
    Owner owner(Owner owner) {
        Owner known = owners.get(owner);
        if (known == null) {
            known = new Owner(owner.group().intern(), owner.kind().intern(), text(owner.namespace()), owner.name());
            owners.put(known, known);
        }
        return known;
    }

    @Nullable
    Owner controllerOf(Value object) {
        Owner controller = Metadata.controller(object);
        return controller == null ? null : owner(controller);
    }

    /** Labels or annotations. */
    Map<String, String> map(Value value) {
        if (value.isAbsent()) {
            return Map.of();
        }
        Map<String, String> known = maps.get(value.tree());
        if (known != null) {
            return known;
        }
        Map<String, String> map = new LinkedHashMap<>();
        value.stringMap().forEach((key, text) -> map.put(text(key), text(text)));
        // A tree of text equals the map made from it, so the map is its own key and the tree can go.
        return maps.computeIfAbsent(map, unused -> Collections.unmodifiableMap(map));
    }
}
