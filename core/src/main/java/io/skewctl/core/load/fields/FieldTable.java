package io.skewctl.core.load.fields;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.document.Projection;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** The table in {@code fields.txt}, which explains its own format. */
public final class FieldTable {
    public enum Place {
        MODELLED,
        CHECKED,
        NO_BEARING,
        UNMODELLED
    }

    /**
     * One field of a type.
     *
     * @param type null if its place is that of its whole subtree
     * @param harmless the values with which an unmodelled field has no bearing
     */
    public record Field(Place place, @Nullable String type, List<String> harmless) {}

    private static final Map<String, Map<String, Field>> TYPES = read();
    /** Only of the types in or under which a field is unmodelled. */
    private static final Map<String, Projection> MARKERS = markers();

    private FieldTable() {}

    /** By name. None if the table lacks the type. */
    public static Map<String, Field> fieldsOf(String type) {
        return Collections.unmodifiableMap(TYPES.getOrDefault(type, Map.of()));
    }

    /** Keeps enough of an object to show which unmodelled fields it sets, and nothing that stands under them. */
    public static Projection markersOf(String type) {
        return MARKERS.getOrDefault(type, Projection.of());
    }

    public static boolean isModelled(String type, String name) {
        Field field = fieldsOf(type).get(name);
        return field != null && field.place() == Place.MODELLED;
    }

    static boolean hasUnmodelled(String type) {
        return MARKERS.containsKey(type);
    }

    static boolean isIgnoredBySchedulerSomewhere(String name) {
        return TYPES.values().stream()
                .map(fields -> fields.get(name))
                .anyMatch(field ->
                        field != null && (field.place() == Place.NO_BEARING || field.place() == Place.CHECKED));
    }

    private static Map<String, Projection> markers() {
        Map<String, Projection> all = new HashMap<>();
        Set<String> seen = new HashSet<>();
        for (String type : TYPES.keySet()) {
            findMarkers(type, seen, all);
        }
        return all;
    }

    private static @Nullable Projection findMarkers(String type, Set<String> seen, Map<String, Projection> found) {
        if (!seen.add(type)) {
            return found.get(type);
        }
        Projection all = null;
        for (Map.Entry<String, Field> entry : fieldsOf(type).entrySet()) {
            Field field = entry.getValue();
            Projection part = field.type() != null
                    ? findMarkers(field.type(), seen, found)
                    : field.place() == Place.UNMODELLED ? Projection.of() : null;
            if (part != null) {
                all = (all == null ? Projection.of() : all).with(entry.getKey(), part);
                found.put(type, all);
            }
        }
        return all;
    }

    private static Map<String, Map<String, Field>> read() {
        Map<String, Map<String, Field>> types = new LinkedHashMap<>();
        Map<String, Field> fields = new LinkedHashMap<>();
        for (String line : text().lines().toList()) {
            if (line.startsWith(" ")) {
                StringTokenizer words = new StringTokenizer(line);
                Place place = place(words.nextToken());
                while (words.hasMoreTokens()) {
                    add(words.nextToken(), place, fields);
                }
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                fields = new LinkedHashMap<>();
                types.put(line, fields);
            }
        }
        return types;
    }

    private static Place place(String word) {
        return switch (word) {
            case "modelled" -> Place.MODELLED;
            case "checked" -> Place.CHECKED;
            case "no-bearing" -> Place.NO_BEARING;
            case "unmodelled" -> Place.UNMODELLED;
            default -> throw new IllegalStateException("fields.txt has an unknown place: " + word);
        };
    }

    private static void add(String word, Place place, Map<String, Field> fields) {
        int colon = word.indexOf(':');
        int equals = word.indexOf('=');
        int end = Math.max(colon, equals);
        String rest = word.substring(end + 1);
        Field field = new Field(place, colon < 0 ? null : rest, equals < 0 ? List.of() : List.of(rest.split(",", -1)));
        if (fields.put(end < 0 ? word : word.substring(0, end), field) != null) {
            throw new IllegalStateException("fields.txt has a field twice: " + word);
        }
    }

    private static String text() {
        try (InputStream in = requireNonNull(FieldTable.class.getResourceAsStream("fields.txt"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
