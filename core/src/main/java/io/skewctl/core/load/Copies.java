package io.skewctl.core.load;

import io.skewctl.core.document.Value;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The objects of one kind, each once however often it is seen. */
final class Copies<T> {
    private record Copy<T>(long resourceVersion, int contentHash, Instant newestTime, T object) {}

    /** The later copy wins. Content settles a tie, so that the order of the input does not. */
    private static final Comparator<Copy<?>> AGE =
            Comparator.<Copy<?>>comparingLong(Copy::resourceVersion).thenComparingInt(Copy::contentHash);

    private final Map<String, Copy<T>> byId = new HashMap<>();

    /** Returns the newest time in this copy. */
    Instant add(String id, Value source, T object) {
        Copy<T> copy = new Copy<>(resourceVersion(source), source.tree().hashCode(), newestTime(source), object);
        byId.merge(id, copy, (old, other) -> AGE.compare(old, other) >= 0 ? old : other);
        return copy.newestTime();
    }

    /** Sorted by {@code namespace/name}. */
    List<T> sorted() {
        return byId.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(entry -> entry.getValue().object())
                .toList();
    }

    Stream<Instant> times() {
        return byId.values().stream().map(Copy::newestTime);
    }

    private static long resourceVersion(Value object) {
        try {
            return Long.parseLong(object.get("metadata").get("resourceVersion").text("0"));
        } catch (NumberFormatException opaque) {
            return 0;
        }
    }

    private static Instant newestTime(Value object) {
        Instant newest = later(Instant.EPOCH, object.get("metadata").get("creationTimestamp"));
        for (Value condition : object.get("status").get("conditions").items()) {
            newest = later(later(newest, condition.get("lastHeartbeatTime")), condition.get("lastTransitionTime"));
        }
        return newest;
    }

    private static Instant later(Instant known, Value time) {
        Instant other = time.instant();
        return other != null && other.isAfter(known) ? other : known;
    }
}
