package io.skewctl.core.analysis;

import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Severity;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Nodes at or near their pod limit. A count can only be too low, so this holds in a partial snapshot too. */
final class MaxPodsSaturation implements Rule {
    @Override
    public List<Finding> find(Survey survey) {
        SortedMap<String, List<Integer>> pools = new TreeMap<>();
        survey.placement.present().stream()
                .filter(node -> survey.nodes.allocatable(NodeTable.PODS)[node] > 0)
                .forEach(node -> pools.computeIfAbsent(survey.nodes.get(node).pool(), unused -> new ArrayList<>())
                        .add(node));
        BitSet crowded = new BitSet();
        Imbalance.of(survey, NodeTable.PODS).stream()
                .filter(imbalance -> imbalance.excuse(survey).isEmpty())
                .forEach(imbalance -> imbalance.over().forEach(crowded::set));
        List<Finding> findings = new ArrayList<>();
        pools.forEach((pool, nodes) -> {
            nodes.sort(Comparator.comparingDouble(node -> -percent(survey, node)));
            if (percent(survey, nodes.get(0)) >= survey.thresholds.maxPodsPercent()) {
                findings.add(finding(survey, pool, nodes, crowded));
            }
        });
        return findings;
    }

    private static Finding finding(Survey survey, String pool, List<Integer> fullestFirst, BitSet crowded) {
        double threshold = survey.thresholds.maxPodsPercent();
        List<Integer> saturated = fullestFirst.stream()
                .filter(node -> percent(survey, node) >= threshold)
                .toList();
        BitSet full = new BitSet();
        saturated.stream().filter(node -> percent(survey, node) >= 100).forEach(full::set);
        List<Wait> refused = full.isEmpty()
                ? List.of()
                : survey.waits.stream()
                        .filter(wait -> wait.lacksOnlyASlotOn(full, survey))
                        .toList();
        int emptiest = fullestFirst.get(fullestFirst.size() - 1);
        boolean allSaturated = saturated.size() == fullestFirst.size();
        String message = Prose.sentences(
                Prose.count(saturated.size(), "node") + " of pool " + pool
                        + Prose.agree(saturated.size(), " is", " are")
                        + " at " + Prose.percent(threshold) + " of the pod limit or more: "
                        + Prose.list(saturated, node -> slots(survey, node)) + ".",
                allSaturated || survey.isPartial() ? "" : "The emptiest is " + slots(survey, emptiest) + ".",
                full.isEmpty() ? "" : "A full node refuses every new pod, even a DaemonSet's.",
                refused.isEmpty()
                        ? ""
                        : "Waiting for a slot: "
                                + Prose.list(refused, wait -> wait.subject().toString()) + ".");
        Advice advice = allSaturated
                ? new Advice(
                        "Every node of the pool is this full, so the pool is short of pod slots.",
                        "Add nodes, or raise the kubelet's maxPods as far as the nodes' pod addresses allow.")
                : Crowding.explain(survey, saturated);
        // A node that is full at its fair share is merely well used, until a pod has to wait for it.
        boolean harmed = !refused.isEmpty() || full.intersects(crowded);
        return advice.finding(
                "max-pods-saturation",
                pool,
                harmed ? Severity.CRITICAL : Severity.WARNING,
                survey.names(saturated),
                List.of(),
                new Finding.Metric(Prose.rounded(percent(survey, saturated.get(0))), threshold, "percent"),
                message);
    }

    private static double percent(Survey survey, int node) {
        return survey.placement.percent(NodeTable.PODS, node);
    }

    private static String slots(Survey survey, int node) {
        return survey.nodes.name(node) + " (" + survey.placement.requested(NodeTable.PODS)[node] + " of "
                + survey.nodes.allocatable(NodeTable.PODS)[node] + ")";
    }
}
