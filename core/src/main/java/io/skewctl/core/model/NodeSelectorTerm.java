package io.skewctl.core.model;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One alternative of a node affinity. A term with no contents matches no node. */
public record NodeSelectorTerm(List<Requirement> matchExpressions, List<Requirement> matchFields) {
    public static final String NAME_FIELD = "metadata.name";

    public boolean matches(Node node) {
        if (matchExpressions.isEmpty() && matchFields.isEmpty()) {
            return false;
        }
        for (Requirement expression : matchExpressions) {
            if (!expression.matches(node.labels())) {
                return false;
            }
        }
        for (Requirement field : matchFields) {
            if (!field.key().equals(NAME_FIELD) || field.values().size() != 1 || !field.accepts(node.name())) {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return Stream.concat(matchExpressions.stream(), matchFields.stream())
                .map(Requirement::toString)
                .collect(Collectors.joining(","));
    }
}
