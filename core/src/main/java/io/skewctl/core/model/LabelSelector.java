package io.skewctl.core.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Requirements that must all hold. */
public record LabelSelector(List<Requirement> requirements) {
    /** What {@code {}} means. */
    public static final LabelSelector EVERYTHING = new LabelSelector(List.of());
    /** What a null selector means. */
    public static final LabelSelector NOTHING =
            new LabelSelector(List.of(new Requirement("", Requirement.Operator.IN, List.of())));

    public LabelSelector {
        // One order, so that equal selectors are equal values and share their counts.
        requirements = requirements.size() < 2
                ? List.copyOf(requirements)
                : requirements.stream()
                        .distinct()
                        .sorted(Comparator.comparing(Requirement::key).thenComparing(Requirement::operator))
                        .toList();
    }

    public static LabelSelector of(Map<String, String> matchLabels) {
        List<Requirement> requirements = new ArrayList<>();
        matchLabels.forEach((key, value) -> requirements.add(Requirement.equal(key, value)));
        return new LabelSelector(requirements);
    }

    public LabelSelector and(LabelSelector other) {
        List<Requirement> both = new ArrayList<>(requirements);
        both.addAll(other.requirements);
        return new LabelSelector(both);
    }

    public boolean isEmpty() {
        return requirements.isEmpty();
    }

    /** The labels, each with its one value, that whatever it selects must have. */
    public List<Map.Entry<String, String>> requiredLabels() {
        return requirements.stream()
                .filter(requirement -> requirement.operator() == Requirement.Operator.IN
                        && requirement.values().size() == 1)
                .map(requirement ->
                        Map.entry(requirement.key(), requirement.values().get(0)))
                .toList();
    }

    public boolean matches(Map<String, String> labels) {
        for (Requirement requirement : requirements) {
            if (!requirement.matches(labels)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return requirements.stream().map(Requirement::toString).collect(Collectors.joining(","));
    }
}
