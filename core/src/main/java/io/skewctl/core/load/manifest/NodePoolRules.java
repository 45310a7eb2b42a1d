package io.skewctl.core.load.manifest;

import io.skewctl.core.document.Value;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Taint;
import java.util.ArrayList;
import java.util.List;

/** What the API server would refuse in the spec of a Karpenter NodePool, and what is not played. */
public final class NodePoolRules {
    private static final String DURATION = "(\\d+[smh])++";
    private static final int MOST_WEIGHT = 100;
    private static final int MOST_MIN_VALUES = 50;

    private NodePoolRules() {}

    static void check(Value spec) {
        FieldRules.only(spec, "template", "disruption", "limits", "weight", "replicas");
        FieldRules.between(spec.get("weight"), 1, MOST_WEIGHT);
        FieldRules.notNegative(spec.get("replicas"));
        if (spec.get("replicas").isPresent() && spec.get("weight").isPresent()) {
            throw spec.get("weight").error("it cannot be set together with replicas");
        }
        template(FieldRules.only(spec.get("template"), "metadata", "spec"));
        disruption(spec.get("disruption"));
    }

    /** As paths. Its template is of nodes, so the table of a pod's fields does not apply. */
    public static List<String> unmodelled(Value spec) {
        List<String> fields = new ArrayList<>();
        if (spec.get("disruption").get("consolidationPolicy").text("").equals("Balanced")) {
            fields.add("spec.disruption.consolidationPolicy");
        }
        if (spec.get("replicas").isPresent()) {
            fields.add("spec.replicas");
        }
        return fields;
    }

    private static void template(Value template) {
        Value labels = template.get("metadata").get("labels");
        FieldRules.labels(labels);
        labels.forEach(NodePoolRules::notRestricted);
        // Before v1 it also had kubelet and resources.
        Value spec = FieldRules.only(
                template.get("spec"),
                "requirements",
                "taints",
                "startupTaints",
                "nodeClassRef",
                "expireAfter",
                "terminationGracePeriod",
                "kubelet",
                "resources");
        spec.get("requirements").items().forEach(NodePoolRules::requirement);
        spec.get("taints").items().forEach(NodePoolRules::taint);
        spec.get("startupTaints").items().forEach(NodePoolRules::taint);
        durationOrNever(spec.get("expireAfter"));
        form(spec.get("terminationGracePeriod"), DURATION, "a duration such as 30m or 24h");
    }

    private static void requirement(Value requirement) {
        Value key = FieldRules.only(requirement, "key", "operator", "values", "minValues")
                .get("key");
        FieldRules.labelKey(key);
        notRestricted(key.text(), key);
        String operator = FieldRules.oneOf(
                requirement.get("operator"), "", "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte");
        Value values = requirement.get("values");
        int count = values.list(FieldRules::string).size();
        if (operator.equals("In") && count == 0) {
            throw values.error("the operator In takes at least one value");
        }
        if (operator.matches("[GL]te?")
                && (count != 1 || !values.strings().get(0).matches("\\d{1,18}"))) {
            throw values.error("the operator " + operator + " takes one whole number that is not negative");
        }
        FieldRules.between(
                requirement.get("minValues"),
                1,
                operator.equals("In") ? Math.min(count, MOST_MIN_VALUES) : MOST_MIN_VALUES);
    }

    private static void notRestricted(String key, Value at) {
        if (key.equals(Node.HOSTNAME) || key.equals(Node.KARPENTER_POOL)) {
            throw at.error("a NodePool cannot use the label " + key);
        }
    }

    private static void taint(Value taint) {
        FieldRules.labelKey(
                FieldRules.only(taint, "key", "value", "effect", "timeAdded").get("key"));
        FieldRules.oneOf(taint.get("effect"), "", Taint.NO_SCHEDULE, Taint.PREFER_NO_SCHEDULE, Taint.NO_EXECUTE);
    }

    private static void disruption(Value disruption) {
        // Before v1 it had expireAfter, and the default policy was named WhenUnderutilized.
        FieldRules.only(disruption, "consolidationPolicy", "consolidateAfter", "budgets", "expireAfter");
        Value policy = disruption.get("consolidationPolicy");
        if (!policy.text("").equals("WhenUnderutilized")) {
            FieldRules.oneOf(policy, "WhenEmpty", "WhenEmpty", "WhenEmptyOrUnderutilized", "Balanced");
        }
        durationOrNever(disruption.get("consolidateAfter"));
        disruption.get("budgets").items().forEach(NodePoolRules::budget);
    }

    private static void budget(Value budget) {
        FieldRules.only(budget, "nodes", "reasons", "schedule", "duration");
        form(budget.get("nodes"), "(100|\\d{1,2})%|\\d+", "a count, or a share of at most 100%");
        budget.get("reasons")
                .items()
                .forEach(reason -> FieldRules.oneOf(reason, "", "Underutilized", "Empty", "Drifted"));
        if (budget.get("schedule").isPresent() != budget.get("duration").isPresent()) {
            throw budget.error("schedule and duration must be set together");
        }
    }

    private static void durationOrNever(Value field) {
        form(field, DURATION + "|Never", "Never, or a duration such as 30s or 720h");
    }

    private static void form(Value field, String pattern, String expected) {
        if (field.isPresent() && !FieldRules.string(field).matches(pattern)) {
            throw field.expected(expected);
        }
    }
}
