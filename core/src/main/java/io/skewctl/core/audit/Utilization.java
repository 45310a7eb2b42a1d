package io.skewctl.core.audit;

import io.skewctl.core.model.Resources;
import io.skewctl.core.model.Taint;
import io.skewctl.core.model.Toleration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the two utilization plugins share: requests against allocatable, and evicting into the room of other nodes. */
final class Utilization {
    private final Turn turn;
    /** By resource and node. It follows the plugin's evictions, and then their landings. */
    private final Map<String, long[]> usage = new TreeMap<>();

    private final Map<String, Double> targets;

    /** {@code targets} are percentages. A node may be filled to the brim with a resource that has none. */
    Utilization(Turn turn, Map<String, Double> targets) {
        this.turn = turn;
        this.targets = targets;
        Stream.concat(Stream.of(Resources.CPU, Resources.MEMORY, Resources.PODS), targets.keySet().stream())
                .forEach(resource ->
                        usage.put(resource, turn.view().requested(resource).clone()));
    }

    /** As the run found it. */
    static double percent(Turn turn, String resource, int node) {
        long allocatable = turn.node(node).allocatable().get(resource);
        return allocatable > 0 ? (double) turn.view().requested(resource)[node] / allocatable * 100 : 0;
    }

    /** The resources in which the node is above the percentages. */
    static List<String> above(Turn turn, Map<String, Double> percentages, int node) {
        return percentages.entrySet().stream()
                .filter(limit -> percent(turn, limit.getKey(), node) > limit.getValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Such as {@code cpu 85%, pods 60%}. */
    static String describe(Collection<String> resources, ToDoubleFunction<String> percent) {
        return resources.stream()
                .map(resource -> resource + " " + Math.round(percent.applyAsDouble(resource)) + "%")
                .collect(Collectors.joining(", "));
    }

    /** Upstream adds millicores, bytes and pods, so memory decides. */
    Comparator<Integer> byRawSum() {
        return Comparator.comparingLong(node ->
                usage.values().stream().mapToLong(byNode -> byNode[node]).sum());
    }

    boolean isAboveTarget(int node) {
        return usage.entrySet().stream().anyMatch(each -> each.getValue()[node] > cap(each.getKey(), node));
    }

    boolean staysWithinTarget(Resident pod, int node) {
        return usage.entrySet().stream()
                .allMatch(each -> each.getValue()[node] + pod.request(each.getKey()) <= cap(each.getKey(), node));
    }

    /** Whether the pod holds any of what its node has too much of. */
    boolean relieves(Resident pod) {
        return usage.entrySet().stream()
                .anyMatch(each ->
                        pod.request(each.getKey()) > 0 && each.getValue()[pod.node()] > cap(each.getKey(), pod.node()));
    }

    void add(Resident pod, int node, int sign) {
        usage.forEach((resource, byNode) -> byNode[node] += sign * pod.request(resource));
    }

    /**
     * Evicts from each source in turn until the destinations' pooled room runs out.
     *
     * @param wanted whether a pod should go, given how many have left its node
     */
    void evict(
            List<Integer> sources,
            List<Integer> destinations,
            BiPredicate<Resident, Integer> wanted,
            Function<Resident, Motive> motive) {
        Map<String, Long> room = new HashMap<>();
        usage.forEach((resource, byNode) -> room.put(
                resource,
                destinations.stream()
                        .mapToLong(node -> cap(resource, node) - byNode[node])
                        .sum()));
        List<List<Taint>> taints = destinations.stream()
                .map(node -> turn.node(node).taints())
                .distinct()
                .toList();
        for (int source : sources) {
            int evicted = 0;
            for (Resident pod : turn.view().live(source).stream()
                    .filter(turn::passesFilter)
                    .sorted(Resident.LEAST_IMPORTANT_FIRST)
                    .toList()) {
                if (room.values().stream().anyMatch(left -> left <= 0)) {
                    return;
                }
                if (wanted.test(pod, evicted)
                        && taints.stream().anyMatch(ofNode -> toleratesAll(pod, ofNode))
                        && turn.covers(pod)
                        && turn.passesPreEviction(pod)
                        && turn.evict(pod, motive.apply(pod))) {
                    evicted++;
                    add(pod, source, -1);
                    room.replaceAll((resource, left) -> left - pod.request(resource));
                }
            }
        }
    }

    /** Upstream counts PreferNoSchedule too, and wants as many tolerations as taints. */
    private static boolean toleratesAll(Resident pod, List<Taint> taints) {
        List<Toleration> tolerations = pod.spec().tolerations();
        return tolerations.size() >= taints.size()
                && taints.stream().allMatch(taint -> taint.isToleratedBy(tolerations));
    }

    private long cap(String resource, int node) {
        long allocatable = turn.node(node).allocatable().get(resource);
        Double target = targets.get(resource);
        return target == null ? allocatable : (long) (target * 0.01 * allocatable);
    }
}
