package io.skewctl.core.placement;

import io.skewctl.core.model.LabelSelector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Things that select pods, filed so that a pod need not be tried against the thousands that cannot select it. */
final class SelectorIndex<T> {
    private final List<T> all = new ArrayList<>();

    /** Positions in {@link #all}, under a label that the selector insists on. */
    private final Map<Map.Entry<String, String>, List<Integer>> byLabel = new HashMap<>();

    private final List<Integer> unfiled = new ArrayList<>();

    void add(LabelSelector selector, T thing) {
        selector.requiredLabels().stream()
                .map(label -> byLabel.computeIfAbsent(label, unused -> new ArrayList<>()))
                .min(Comparator.comparingInt(List::size))
                .orElse(unfiled)
                .add(all.size());
        all.add(thing);
    }

    int size() {
        return all.size();
    }

    /** In the order added: every thing whose selector matches the labels, and perhaps others. */
    List<T> candidates(Map<String, String> labels) {
        if (all.isEmpty()) {
            return List.of();
        }
        List<Integer> found = new ArrayList<>(unfiled);
        labels.forEach((key, value) -> found.addAll(byLabel.getOrDefault(Map.entry(key, value), List.of())));
        return found.stream().sorted().map(all::get).toList();
    }
}
