package io.skewctl.core.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pod's {@code nodeSelector} and node affinity, or the like on a volume or scheduler profile.
 *
 * @param required alternatives, of which one must match; null when nothing is required
 */
public record NodeConstraints(
        LabelSelector nodeSelector,
        @Nullable List<NodeSelectorTerm> required,
        List<Weighted<NodeSelectorTerm>> preferred) {
    public static final NodeConstraints NONE = new NodeConstraints(LabelSelector.EVERYTHING, null, List.of());

    public boolean allows(Node node) {
        return nodeSelector.matches(node.labels())
                && (required == null || required.stream().anyMatch(term -> term.matches(node)));
    }

    /** The one node that it may allow, if it names that as a DaemonSet's pod does. */
    public @Nullable String pinnedTo() {
        List<Requirement> fields =
                required != null && required.size() == 1 ? required.get(0).matchFields() : List.of();
        return fields.size() == 1
                        && fields.get(0).operator() == Requirement.Operator.IN
                        && fields.get(0).values().size() == 1
                ? fields.get(0).values().get(0)
                : null;
    }

    /** The summed weights of the preferred terms that the node meets. */
    public int preference(Node node) {
        int sum = 0;
        for (Weighted<NodeSelectorTerm> weighted : preferred) {
            sum += weighted.term().matches(node) ? weighted.weight() : 0;
        }
        return sum;
    }

    /** Every label requirement that is binding in some alternative. */
    public List<Requirement> requirements() {
        List<Requirement> all = new ArrayList<>(nodeSelector.requirements());
        if (required != null) {
            required.forEach(term -> all.addAll(term.matchExpressions()));
        }
        return all;
    }
}
