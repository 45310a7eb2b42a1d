package io.skewctl.core.autoscaler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.cluster.pods.Budgets;
import io.skewctl.core.disruption.LocalStorage;
import io.skewctl.core.model.Annotations;
import io.skewctl.core.model.ClusterAutoscaler;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodeGroup;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Taint;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.report.Prose;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Cluster-autoscaler's scale-down. It deletes underused nodes whose pods pass the filters elsewhere, and ignores prices. */
final class GroupScaleDown implements Shrinker {
    static final Taint CANDIDATE = new Taint("DeletionCandidateOfClusterAutoscaler", "", Taint.PREFER_NO_SCHEDULE);
    private static final List<String> KNOWN_OWNERS =
            List.of("ReplicaSet", "ReplicationController", "StatefulSet", "Job");

    private final Cluster cluster;
    private final Placement placement;
    private final Machines machines;
    private final ClusterAutoscaler settings;
    private final ClusterAutoscaler.ScaleDown rules;
    private final Map<Integer, Obstacle> kept = new TreeMap<>();
    /** Its search for room goes round the nodes, and starts after the last hit. */
    private int lastHit;

    GroupScaleDown(Cluster cluster, Machines machines, ClusterAutoscaler settings) {
        this.cluster = cluster;
        this.machines = machines;
        this.settings = settings;
        placement = cluster.placement();
        rules = settings.scaleDown();
    }

    @Override
    public Map<Integer, Obstacle> kept() {
        return kept;
    }

    @Override
    public Map<Integer, Obstacle> held() {
        kept.clear();
        NodeGroups groups = new NodeGroups(settings, placement, machines);
        groups.groupOf()
                .forEach((node, group) -> whyIneligible(node)
                        .or(() -> atMinimum(group, groups.size(group)))
                        .ifPresent(why -> kept.put(node, why)));
        return kept;
    }

    private static Optional<Obstacle> atMinimum(NodeGroup group, int size) {
        int least = requireNonNullElse(group.min(), 0);
        return Obstacle.when(
                size <= least,
                Code.MIN_NODES,
                () -> "the node group " + group.name() + " is at its minimum of " + Prose.count(least, "node"));
    }

    @Override
    public boolean step() {
        kept.clear();
        List<Integer> unneeded = placement.journal().trial(this::unneeded);
        markCandidates(unneeded);
        // It drains one node at a time, in no set order, and looks again after each. A large cluster looks less often.
        List<Integer> left = new ArrayList<>(unneeded);
        for (int turn = 0; turn <= unneeded.size() / 20 && !left.isEmpty(); turn++) {
            int node = left.remove(cluster.workloads().tieBreaker().pick(left.size()));
            if (turn == 0
                    || placement
                            .journal()
                            .trial(() -> whyIneligible(node)
                                    .or(() -> whyNeeded(node))
                                    .isEmpty())) {
                machines.drain(List.of(node), this::isExpendable);
            }
        }
        return !unneeded.isEmpty();
    }

    /** Its soft taint steers evicted pods away from the nodes that are to go next. */
    private void markCandidates(List<Integer> unneeded) {
        List<Node> changed = placement.present().stream()
                .filter(node -> isCandidate(node) != unneeded.contains(node))
                .mapToObj(number -> {
                    Node node = placement.nodes().get(number);
                    Stream<Taint> others =
                            node.taints().stream().filter(taint -> !taint.key().equals(CANDIDATE.key()));
                    return node.with(
                            node.labels(),
                            Stream.concat(others, Stream.ofNullable(isCandidate(number) ? null : CANDIDATE))
                                    .toList(),
                            node.unschedulable(),
                            node.ready());
                })
                .toList();
        if (!changed.isEmpty()) {
            cluster.edit(changed);
        }
    }

    private boolean isCandidate(int node) {
        return placement.nodes().get(node).taints().stream()
                .anyMatch(taint -> taint.key().equals(CANDIDATE.key()));
    }

    /** Takes each out of the placement, with its pods where they were found to fit. */
    private List<Integer> unneeded() {
        NodeGroups groups = new NodeGroups(settings, placement, machines);
        Map<String, Integer> gone = new HashMap<>();
        List<Integer> unneeded = new ArrayList<>();
        Map<String, Integer> spent = new HashMap<>();
        Map<Integer, Obstacle> ineligible = new HashMap<>();
        groups.groupOf().keySet().forEach(node -> whyIneligible(node).ifPresent(why -> ineligible.put(node, why)));
        kept.putAll(ineligible);
        for (int node : groups.groupOf().keySet().stream()
                .filter(each -> !ineligible.containsKey(each))
                .sorted(Comparator.comparing((Integer each) -> !podsToMove(each).isEmpty())
                        .thenComparing(each -> !isCandidate(each)))
                .toList()) {
            NodeGroup group = requireNonNull(groups.groupOf().get(node));
            // The pods of all unneeded nodes count against a budget together, although they leave one node at a time.
            List<Budgets.Spends> spending = podsToMove(node).stream()
                    .map(cluster.budgets()::ruleOn)
                    .flatMap(ruling -> ruling instanceof Budgets.Spends spends ? Stream.of(spends) : Stream.empty())
                    .toList();
            int mark = placement.mark();
            Optional<Obstacle> why = atMinimum(group, groups.size(group) - gone.getOrDefault(group.name(), 0))
                    .or(() -> settings.least().amounts().entrySet().stream()
                            .filter(floor -> groups.total(floor.getKey())
                                            - PoolLimits.sizeOf(
                                                    placement.nodes().get(node), floor.getKey())
                                    < floor.getValue())
                            .findFirst()
                            .map(floor ->
                                    new Obstacle(Code.MIN_NODES, "the cluster is at its minimum of " + floor.getKey())))
                    .or(() -> spending.stream()
                            .filter(each -> spent.getOrDefault(each.budget(), 0) >= each.allowed())
                            .findFirst()
                            .map(each -> new Obstacle(
                                    Code.POD_DISRUPTION_BUDGET,
                                    "other nodes have used up the PodDisruptionBudget " + each.budget())))
                    .or(() -> whyNeeded(node));
            if (why.isPresent()) {
                placement.rollBack(mark);
                kept.put(node, why.get());
            } else {
                gone.merge(group.name(), 1, Integer::sum);
                spending.forEach(each -> spent.merge(each.budget(), 1, Integer::sum));
                unneeded.add(node);
            }
        }
        return unneeded;
    }

    private Optional<Obstacle> whyIneligible(int node) {
        Node own = placement.nodes().get(node);
        String gpu = own.allocatable().amounts().keySet().stream()
                .filter(name -> name.endsWith("/gpu") && own.allocatable().get(name) > 0)
                .findFirst()
                .orElse(null);
        double threshold = gpu == null ? rules.utilization() : rules.gpuUtilization();
        double used = gpu == null
                ? Math.max(utilization(node, NodeTable.CPU), utilization(node, NodeTable.MEMORY))
                : utilization(node, placement.nodes().resources().indexOf(gpu));
        boolean equalIsEnough = cluster.scheduler().config().version().atLeast(35);
        return machines.whyStuck(node)
                .or(() -> Obstacle.when(!rules.enabled(), Code.OPT_OUT, () -> "scale-down is switched off"))
                .or(() -> Obstacle.when(!own.ready(), Code.NODE_NOT_READY, () -> "it is not Ready"))
                .or(() -> Obstacle.when(
                        "true".equals(own.annotations().get(Annotations.SCALE_DOWN_DISABLED)),
                        Code.OPT_OUT,
                        () -> "it is annotated " + Annotations.SCALE_DOWN_DISABLED))
                .or(() -> Obstacle.when(
                        equalIsEnough ? used > threshold : used >= threshold,
                        Code.ABOVE_THRESHOLD,
                        () -> "its requests are not below the threshold of " + Prose.percent(100 * threshold)))
                .or(() -> podsToMove(node).stream()
                        .flatMap(pod -> whyBlocks(pod).stream())
                        .findFirst());
    }

    private double utilization(int node, int resource) {
        long ignored = placement.podsOn(node).stream()
                .filter(pod -> pod.pod().isStatic()
                        ? rules.ignoresMirrorPods()
                        : pod.pod().isNodeBound() && rules.ignoresDaemonSets())
                .mapToLong(pod -> pod.podClass().request(resource))
                .sum();
        long expendable = placement.podsOn(node).stream()
                .filter(this::isExpendable)
                .mapToLong(pod -> pod.podClass().request(resource))
                .sum();
        return (double) (placement.requested(resource)[node] - ignored - expendable)
                / Math.max(1, placement.nodes().allocatable(resource)[node] - ignored);
    }

    private boolean isExpendable(PlacedPod pod) {
        return pod.podClass().priority() < settings.priorityCutoff();
    }

    private List<PlacedPod> podsToMove(int node) {
        return cluster.pods().on(node).stream()
                .filter(pod -> pod.holdsNode() && !isExpendable(pod))
                .toList();
    }

    private Optional<Obstacle> whyBlocks(PlacedPod placed) {
        Pod pod = placed.pod();
        Snapshot snapshot = placement.snapshot();
        String of = "a pod of " + snapshot.workloadOf(pod);
        Optional<Obstacle> budget = cluster.budgets().ruleOn(placed) instanceof Budgets.Refused refused
                ? Optional.of(refused.obstacle())
                : Optional.empty();
        if (pod.isSafeToEvict()) {
            return budget;
        }
        Duration young = rules.systemPodsBlockFor();
        boolean known = rules.customControllersBlock()
                ? KNOWN_OWNERS.stream().anyMatch(pod::isControlledBy)
                : pod.controller() != null;
        return Obstacle.when(
                        !known,
                        pod.controller() == null ? Code.NO_CONTROLLER : Code.CUSTOM_RESOURCE,
                        () -> "the pod " + pod.id() + " has no controller that cluster-autoscaler knows")
                .or(() -> Obstacle.when(
                        pod.namespace().equals("kube-system")
                                && cluster.budgets().covering(pod).isEmpty()
                                && (young == null || pod.isYoungerThan(young, snapshot.now())),
                        Code.SYSTEM_CRITICAL,
                        () -> of + " is in kube-system, and has no PodDisruptionBudget"))
                .or(() -> Obstacle.when(
                        List.of("false", "on-completion")
                                .contains(pod.annotations().getOrDefault(Annotations.SAFE_TO_EVICT, "")),
                        Code.OPT_OUT,
                        () -> of + " is annotated " + Annotations.SAFE_TO_EVICT + "="
                                + pod.annotations().get(Annotations.SAFE_TO_EVICT)))
                .or(() -> Obstacle.when(
                        rules.localStorageBlocks() && LocalStorage.holdsNodeForAutoscaler(pod),
                        Code.LOCAL_STORAGE,
                        () -> of + " has an emptyDir or a hostPath"))
                .or(() -> budget);
    }

    /** Takes the node out of the placement, and moves its pods as far as they go. */
    private Optional<Obstacle> whyNeeded(int node) {
        List<PlacedPod> pods = podsToMove(node);
        placement.remove(node);
        for (PlacedPod pod : pods) {
            machines.work += placement.nodes().size() + SearchBudget.PER_DECISION;
            BitSet feasible = cluster.scheduler().filter(pod.podClass()).nodes();
            if (feasible.isEmpty()) {
                return Optional.of(new Obstacle(
                        Code.NO_OTHER_NODE,
                        "a pod of " + placement.snapshot().workloadOf(pod.pod()) + " fits on no other node"));
            }
            int next = feasible.nextSetBit(lastHit + 1);
            lastHit = next >= 0 ? next : feasible.nextSetBit(0);
            placement.bind(pod, lastHit);
        }
        return Optional.empty();
    }
}
