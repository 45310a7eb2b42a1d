package io.skewctl.core.load;

import io.skewctl.core.document.Selectors;
import io.skewctl.core.document.Value;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.model.Requirement;
import io.skewctl.core.model.Resources;
import io.skewctl.core.model.Taint;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads nodes, and the Karpenter NodePools that make more of them. */
final class NodeReader {
    private NodeReader() {}

    static Node read(Value node, Shared shared) {
        Value status = node.get("status");
        Value allocatable = status.get("allocatable");
        Resources capacity = resources(status.get("capacity"));
        return new Node(
                shared.text(Metadata.name(node)),
                shared.map(Metadata.labels(node)),
                shared.map(Metadata.annotations(node)),
                Metadata.created(node),
                Metadata.isTerminating(node),
                node.get("spec").get("unschedulable").bool(false),
                node.get("spec").get("taints").list(NodeReader::taint),
                capacity,
                allocatable.isAbsent() ? capacity : resources(allocatable),
                status.get("conditions").items().stream()
                        .filter(condition -> condition.get("type").text("").equals("Ready"))
                        .allMatch(condition -> condition.get("status").text("").equalsIgnoreCase("True")),
                images(status.get("images"), shared),
                shared.text(status.get("nodeInfo").get("kubeletVersion").text("")));
    }

    static NodePool pool(Value pool) {
        Value spec = pool.get("spec");
        Value template = spec.get("template").get("spec");
        Value disruption = spec.get("disruption");
        Value budgets = disruption.get("budgets");
        String policy = disruption.get("consolidationPolicy").text("WhenUnderutilized");
        return new NodePool(
                Metadata.name(pool),
                Metadata.labels(spec.get("template")).stringMap(),
                template.get("requirements").list(NodeReader::poolRequirement),
                template.get("taints").list(NodeReader::taint),
                template.get("nodeClassRef").stringMap(),
                resources(spec.get("limits")),
                budgets.isAbsent() ? List.of(NodePool.Budget.DEFAULT) : budgets.list(NodeReader::budget),
                // The default had the shorter name before v1.
                policy.equals("WhenUnderutilized") ? "WhenEmptyOrUnderutilized" : policy,
                disruption.get("consolidateAfter").text("").equals("Never")
                        || spec.get("replicas").isPresent());
    }

    /** Karpenter adds {@code Gte} and {@code Lte} to Kubernetes' operators. */
    private static Requirement poolRequirement(Value requirement) {
        String operator = requirement.get("operator").text("");
        if (!operator.equals("Gte") && !operator.equals("Lte")) {
            return Selectors.requirement(requirement);
        }
        boolean lower = operator.equals("Gte");
        return new Requirement(
                requirement.get("key").text(),
                lower ? Requirement.Operator.GT : Requirement.Operator.LT,
                requirement.get("values").list(bound -> Long.toString(bound.longInteger() + (lower ? -1 : 1))));
    }

    private static NodePool.Budget budget(Value budget) {
        Value nodes = budget.get("nodes");
        return new NodePool.Budget(
                nodes.isAbsent() ? NodePool.Budget.DEFAULT.nodes() : Metadata.intOrPercent(nodes),
                budget.get("reasons").strings(),
                budget.get("schedule").textOrNull(),
                budget.get("duration").orNull(NodeReader::duration));
    }

    private static Duration duration(Value duration) {
        try {
            return Duration.parse("PT" + duration.text());
        } catch (DateTimeException e) {
            throw duration.expected("a duration such as 8h or 1h30m");
        }
    }

    private static Taint taint(Value taint) {
        return new Taint(
                taint.get("key").text(),
                taint.get("value").text(""),
                taint.get("effect").text());
    }

    private static Resources resources(Value list) {
        return Resources.ofQuantities(Metadata.quantities(list));
    }

    private static Map<String, Long> images(Value images, Shared shared) {
        Map<String, Long> sizes = new LinkedHashMap<>();
        for (Value image : images.items()) {
            Long size = image.get("sizeBytes").longInteger(0);
            image.get("names").strings().forEach(name -> sizes.putIfAbsent(shared.text(name), size));
        }
        return Collections.unmodifiableMap(sizes);
    }
}
