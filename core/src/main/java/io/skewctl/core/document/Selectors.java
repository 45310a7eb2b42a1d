package io.skewctl.core.document;

import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.model.NodeSelectorTerm;
import io.skewctl.core.model.Requirement;
import io.skewctl.core.model.SpreadConstraint;
import io.skewctl.core.model.Weighted;
import java.util.List;

/** Reads the selectors and placement rules that both snapshots and configuration files hold. */
public final class Selectors {
    private Selectors() {}

    /** {@code matchLabels} and {@code matchExpressions}. An absent selector selects nothing. */
    public static LabelSelector labelSelector(Value selector) {
        if (selector.isAbsent()) {
            return LabelSelector.NOTHING;
        }
        return LabelSelector.of(selector.get("matchLabels").stringMap())
                .and(new LabelSelector(selector.get("matchExpressions").list(Selectors::requirement)));
    }

    /** A {@code nodeAffinity}, with no {@code nodeSelector}. */
    public static NodeConstraints nodeAffinity(Value affinity) {
        return new NodeConstraints(
                LabelSelector.EVERYTHING,
                affinity.get("requiredDuringSchedulingIgnoredDuringExecution").orNull(Selectors::nodeSelectorTerms),
                affinity.get("preferredDuringSchedulingIgnoredDuringExecution")
                        .list(term -> new Weighted<>(
                                term.get("weight").integer(), nodeSelectorTerm(term.get("preference")))));
    }

    /** The alternatives under an object's {@code nodeSelectorTerms}. */
    public static List<NodeSelectorTerm> nodeSelectorTerms(Value required) {
        return required.get("nodeSelectorTerms").list(Selectors::nodeSelectorTerm);
    }

    /** One item of {@code topologySpreadConstraints}. */
    public static SpreadConstraint spreadConstraint(Value constraint) {
        return new SpreadConstraint(
                constraint.get("topologyKey").text(),
                positive(constraint.get("maxSkew")),
                isFirst(constraint.get("whenUnsatisfiable"), "DoNotSchedule", "ScheduleAnyway", true),
                labelSelector(constraint.get("labelSelector")),
                constraint.get("matchLabelKeys").strings(),
                constraint.get("minDomains").isAbsent() ? 1 : positive(constraint.get("minDomains")),
                isFirst(constraint.get("nodeAffinityPolicy"), "Honor", "Ignore", true),
                isFirst(constraint.get("nodeTaintsPolicy"), "Honor", "Ignore", false));
    }

    /** A {@code key}, {@code operator} and {@code values}. */
    public static Requirement requirement(Value expression) {
        Value operator = expression.get("operator");
        return new Requirement(
                expression.get("key").text(),
                Requirement.Operator.spelled(operator.text(""))
                        .orElseThrow(() -> operator.expected("In, NotIn, Exists, DoesNotExist, Gt or Lt")),
                expression.get("values").strings());
    }

    private static NodeSelectorTerm nodeSelectorTerm(Value term) {
        return new NodeSelectorTerm(
                term.get("matchExpressions").list(Selectors::requirement),
                term.get("matchFields").list(Selectors::requirement));
    }

    private static int positive(Value number) {
        if (number.integer() < 1) {
            throw number.expected("1 or more");
        }
        return number.integer();
    }

    private static boolean isFirst(Value choice, String first, String second, boolean byDefault) {
        String chosen = choice.text(byDefault ? first : second);
        if (!chosen.equals(first) && !chosen.equals(second)) {
            throw choice.expected(first + " or " + second);
        }
        return chosen.equals(first);
    }
}
