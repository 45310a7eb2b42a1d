package io.skewctl.core.plan;

import io.skewctl.core.disruption.Obstacle;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.report.Blocked;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Collects what stood in the way, with one entry for the pods of a node that were stopped by the same thing. */
final class Blockers {
    /** The code of every brake. */
    static final String LIMIT = "Limit";
    /** The code of a move that is safe as expected, but not however earlier ties fall. */
    static final String UNCERTAIN = "Uncertain";

    private record Key(String node, String code, String reason) {}

    private final Map<Key, SortedSet<String>> pods = new LinkedHashMap<>();

    static Obstacle uncertain(Obstacle obstacle) {
        return new Obstacle(UNCERTAIN, "if earlier ties fall badly, " + obstacle.reason());
    }

    void add(String node, @Nullable Replica pod, Obstacle obstacle) {
        SortedSet<String> alike =
                pods.computeIfAbsent(new Key(node, obstacle.code(), obstacle.reason()), unused -> new TreeSet<>());
        if (pod != null) {
            alike.add(pod.pod().id());
        }
    }

    void addAll(Blockers others) {
        others.pods.forEach((key, names) ->
                pods.computeIfAbsent(key, unused -> new TreeSet<>()).addAll(names));
    }

    /** Whether planning again from the result might do more. */
    boolean cutsShort() {
        return has(LIMIT) || has(UNCERTAIN);
    }

    boolean has(String code) {
        return pods.keySet().stream().anyMatch(key -> key.code().equals(code));
    }

    boolean hasNode(String node) {
        return pods.keySet().stream().anyMatch(key -> key.node().equals(node));
    }

    List<Blocked> list() {
        return pods.entrySet().stream()
                .map(entry -> new Blocked(
                        entry.getKey().node(),
                        entry.getValue().isEmpty() ? null : entry.getValue().first(),
                        entry.getValue().size(),
                        entry.getKey().code(),
                        entry.getKey().reason()))
                .sorted(Comparator.comparing(Blocked::node)
                        .thenComparing(Blocked::code)
                        .thenComparing(Blocked::reason))
                .toList();
    }
}
