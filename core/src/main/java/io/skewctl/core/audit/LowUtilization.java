package io.skewctl.core.audit;

import io.skewctl.core.policy.descheduler.Plugin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** LowNodeUtilization: evicts from nodes above their target while others are underused, whatever the pods' size. */
record LowUtilization(Plugin.LowNodeUtilization args) implements Strategy {
    @Override
    public void run(Turn turn) {
        Map<String, Double> low = bounds(turn, args.thresholds(), -1);
        Map<String, Double> high = bounds(turn, args.targetThresholds(), 1);
        List<Integer> under = new ArrayList<>();
        List<Integer> over = new ArrayList<>();
        turn.nodes().stream().forEach(node -> {
            if (!turn.node(node).unschedulable()
                    && Utilization.above(turn, low, node).isEmpty()) {
                under.add(node);
            } else if (!Utilization.above(turn, high, node).isEmpty()) {
                over.add(node);
            }
        });
        if (under.size() <= args.numberOfNodes()) {
            return;
        }
        Utilization utilization = new Utilization(turn, high);
        over.sort(utilization.byRawSum().reversed());
        utilization.evict(
                over,
                under,
                (pod, evicted) -> evicted < args.nodeLimit() && utilization.isAboveTarget(pod.node()),
                pod -> motive(turn, utilization, high, pod));
    }

    private static Motive motive(Turn turn, Utilization utilization, Map<String, Double> high, Resident pod) {
        List<String> excess = Utilization.above(turn, high, pod.node());
        boolean relieves = utilization.relieves(pod);
        return Motive.toMove(
                turn.node(pod.node()).name() + " is at "
                        + Utilization.describe(excess, resource -> Utilization.percent(turn, resource, pod.node()))
                        + " against a target of "
                        + Utilization.describe(excess, resource -> high.getOrDefault(resource, 0.0)),
                node -> relieves && utilization.staysWithinTarget(pod, node),
                relieves ? "which is then above the target" : "and requests nothing of what is short",
                node -> utilization.add(pod, node, 1));
    }

    /** The mean takes in cordoned and control-plane nodes. */
    private Map<String, Double> bounds(Turn turn, SortedMap<String, Double> written, int side) {
        SortedMap<String, Double> bounds = new TreeMap<>(written);
        if (args.useDeviationThresholds()) {
            bounds.replaceAll((resource, deviation) -> {
                double mean = turn.nodes().stream()
                        .mapToDouble(node -> Utilization.percent(turn, resource, node))
                        .average()
                        .orElse(0);
                return Math.max(0, Math.min(100, mean + side * deviation));
            });
        }
        return bounds;
    }

    @Override
    public String advice(boolean barred) {
        return barred
                ? "Raise targetThresholds above the node's use, since pods go by priority and not by whether they can move"
                : "Raise targetThresholds above the node's use, since kube-scheduler does not prefer the underused nodes";
    }
}
