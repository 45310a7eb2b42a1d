package io.skewctl.core.load;

import io.skewctl.core.document.Value;
import io.skewctl.core.model.Owner;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** One instance of each value that many objects repeat. */
final class Shared {
    private final Map<String, String> texts = new HashMap<>();
    private final Map<Object, Map<String, String>> maps = new HashMap<>();
    private final Map<Owner, Owner> owners = new HashMap<>();

    String text(String text) {
        return texts.computeIfAbsent(text, same -> same);
    }

    Owner owner(Owner owner) {
        return owners.computeIfAbsent(owner, same -> same);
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
