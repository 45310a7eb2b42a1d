package io.skewctl.core.disruption;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.model.ClusterAutoscaler;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.JobState;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.model.Taint;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.scheduler.Feasibility;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that Pending pods and queued Jobs wait for, and that are therefore not idle. Work that fits in today's room
 * needs only the nodes that it would take. Other work needs a node for each pod that it could use once that node is
 * empty, and enough others like it to take in the pods that must leave.
 */
public final class WaitingWork {
    /** How many nodes may be ranked or tried in all. After that, work keeps every node that it might use. */
    private static final int NODE_BUDGET = 20_000;
    /** A trial prepares every filter anew, so it counts for this many. */
    private static final int COST_OF_A_TRIAL = 20;

    private final Cluster cluster;
    private final EvictionProtections protections;
    private final Map<Integer, Boolean> pinned = new HashMap<>();
    private final Map<Integer, List<PlacedPod>> leaving = new HashMap<>();
    /** The nodes that are emptied for the work, and the pods that were on them. */
    private final Map<Integer, List<PlacedPod>> emptied = new HashMap<>();
    /** For each sort of pod that needed that, every node that it might use. */
    private final List<Wait> alike = new ArrayList<>();

    private final Placement placement;
    private final Map<Integer, long[]> roomOnceEmpty = new HashMap<>();
    private final List<Wait> waits = new ArrayList<>();
    private int budget = NODE_BUDGET;

    /** {@code pods} is empty for a queued Job, which has none yet. {@code fewest} of the nodes must stay. */
    private record Wait(List<PlacedPod> pods, BitSet nodes, int fewest, String reason) {
        Wait(List<PlacedPod> pods, BitSet nodes, String reason) {
            this(pods, nodes, nodes.cardinality(), reason);
        }

        boolean needs(int node, BitSet present) {
            return nodes.get(node)
                    && goesOn()
                    && nodes.stream()
                                    .filter(other -> other != node && present.get(other))
                                    .count()
                            < fewest;
        }

        boolean goesOn() {
            return pods.isEmpty() || pods.stream().anyMatch(PlacedPod::isWaiting);
        }
    }

    /** The cluster must be as the snapshot has it. */
    public WaitingWork(Cluster cluster, EvictionProtections protections) {
        this.protections = protections;
        this.cluster = cluster;
        placement = cluster.placement();
        Map<PodClass, List<PlacedPod>> pending = new LinkedHashMap<>();
        placement.waiting().stream()
                .filter(pod -> !pod.pod().isNodeBound()
                        && !pod.podClass().spec().isPlaceholder()
                        && pod.nominatedNode() == PlacedPod.NOWHERE)
                .forEach(pod -> pending.computeIfAbsent(pod.podClass(), unused -> new ArrayList<>())
                        .add(pod));
        Map<Controller, PodClass> queued = new LinkedHashMap<>();
        placement.snapshot().controllers().values().stream()
                .filter(WaitingWork::isQueued)
                .forEach(job -> cluster.admission().nextPodOf(job, job.id()).ifPresent(pod -> queued.put(job, pod)));
        int mark = placement.mark();
        pending.forEach((podClass, pods) -> add(podClass, pods.size(), pods, "the Pending pod " + pods.get(0)));
        queued.forEach((job, podClass) -> add(
                podClass,
                job.wanted(),
                List.of(),
                "the queued Job " + job.id().namespace() + "/" + job.id().name()));
        Map<BitSet, Integer> needed = new HashMap<>();
        for (Wait wait : alike) {
            int fewest =
                    needed.computeIfAbsent(wait.nodes(), nodes -> RoughPacking.nodesFor(placement, nodes, emptied));
            waits.add(new Wait(wait.pods(), wait.nodes(), fewest, wait.reason()));
        }
        placement.rollBack(mark);
    }

    /** Why the node may not go from among these. A pod that has been bound since the snapshot keeps none. */
    public Optional<Obstacle> keeps(int node, BitSet present) {
        return waits.stream()
                .filter(wait -> wait.needs(node, present))
                .map(wait -> new Obstacle(Code.AWAITED, wait.reason()))
                .findFirst();
    }

    private static boolean isQueued(Controller controller) {
        JobState job = controller.job();
        return job != null
                && job.queue() != null
                && !job.isFinished()
                && controller.strategy().paused();
    }

    private void add(PodClass podClass, int count, List<PlacedPod> pods, String who) {
        BitSet taken = new BitSet();
        int left = take(podClass, count, taken);
        waits.add(new Wait(pods, taken, who + " is waiting for it"));
        if (left == 0) {
            return;
        }
        Feasibility feasibility = cluster.scheduler().filter(podClass);
        BitSet onceEmpty = new BitSet();
        for (int node : machines().stream().toArray()) {
            if (feasibility.mayFitOnceEmpty(node)) {
                onceEmpty.set(node, fitsBesideDaemons(podClass, node));
            } else {
                startupTaintInTheWay(podClass, node, feasibility).ifPresent(taint -> {
                    BitSet one = new BitSet();
                    one.set(node);
                    waits.add(new Wait(
                            pods, one, who + " could run there once its startup taint " + taint + " is lifted"));
                });
            }
        }
        BitSet kept = emptyFor(podClass, left, onceEmpty);
        waits.add(new Wait(pods, kept, who + " could use it once it is empty"));
        if (!kept.isEmpty() && !kept.equals(onceEmpty)) {
            onceEmpty.or(taken);
            alike.add(new Wait(pods, onceEmpty, "without it, no node could be emptied for " + who));
        }
    }

    /** Binds the pods to the nodes that are easiest to empty, and returns those. */
    private BitSet emptyFor(PodClass podClass, int count, BitSet among) {
        if (budget <= 0) {
            return among;
        }
        budget -= among.cardinality();
        List<Integer> candidates = among.stream()
                .boxed()
                .sorted(Comparator.comparingInt(node -> leaving(node).size()))
                .collect(Collectors.toCollection(ArrayList::new));
        BitSet kept = new BitSet();
        for (int left = count; left > 0; left = take(podClass, left, kept)) {
            Integer node = firstEmptied(candidates, podClass);
            if (node == null) {
                return budget <= 0 ? among : kept;
            }
            candidates.remove(node);
            placement.bind(placement.create(podClass.sample(), podClass), node);
            kept.set(node);
            left--;
        }
        return kept;
    }

    /** Nodes with a protected pod come last. Null if none would do, or the budget runs out. */
    private @Nullable Integer firstEmptied(List<Integer> candidates, PodClass podClass) {
        for (boolean protectedPods : List.of(false, true)) {
            for (Integer node : candidates) {
                if (isPinned(node) == protectedPods) {
                    if (empties(node, podClass)) {
                        return node;
                    }
                    if (budget <= 0) {
                        return null;
                    }
                }
            }
        }
        return null;
    }

    private List<PlacedPod> leaving(int node) {
        return leaving.computeIfAbsent(
                node,
                unused -> placement.podsToEvict(node).stream()
                        .filter(PlacedPod::isBoundInSnapshot)
                        .toList());
    }

    private boolean isPinned(int node) {
        return pinned.computeIfAbsent(
                node,
                unused -> leaving(node).stream()
                        .anyMatch(pod -> !protections.protects(pod).isEmpty()));
    }

    /** Takes the node's pods off it, unless the pod would still not fit. Terminating pods go by themselves. */
    private boolean empties(int node, PodClass podClass) {
        budget -= COST_OF_A_TRIAL;
        int mark = placement.mark();
        List<PlacedPod> pods = leaving(node);
        placement.podsOn(node).stream()
                .filter(pod -> pod.isTerminating() || pods.contains(pod))
                .toList()
                .forEach(placement::delete);
        if (!cluster.scheduler().filter(podClass).allows(node)) {
            placement.rollBack(mark);
            return false;
        }
        emptied.putIfAbsent(node, pods);
        leaving.put(node, List.of());
        return true;
    }

    private BitSet machines() {
        BitSet machines = (BitSet) placement.present().clone();
        machines.andNot(placement.nodes().virtual());
        return machines;
    }

    /** Binds each to the fullest node that has room, which is the least likely to be spare. Returns how many find none. */
    private int take(PodClass podClass, int count, BitSet taken) {
        for (int i = 0; i < count; i++) {
            Optional<Integer> node = cluster.scheduler().filter(podClass).nodesAmong(machines()).stream()
                    .boxed()
                    .max(Comparator.comparingDouble(each -> placement.percent(NodeTable.CPU, each)));
            if (node.isEmpty()) {
                return count - i;
            }
            placement.bind(placement.create(podClass.sample(), podClass), node.get());
            taken.set(node.get());
        }
        return 0;
    }

    private boolean fitsBesideDaemons(PodClass podClass, int node) {
        long[] room = roomOnceEmpty.computeIfAbsent(node, unused -> {
            long[] left = placement.nodes().vector(placement.nodes().get(node).allocatable());
            placement.podsOn(node).stream()
                    .filter(pod -> pod.pod().isNodeBound())
                    .forEach(pod -> Arrays.setAll(
                            left, resource -> left[resource] - pod.podClass().request(resource)));
            return left;
        });
        for (int resource = 0; resource < room.length; resource++) {
            if (podClass.request(resource) > Math.max(0, room[resource])) {
                return false;
            }
        }
        return true;
    }

    /** If nothing but startup taints keeps the pod off a node that is Ready and empty. */
    private Optional<Taint> startupTaintInTheWay(PodClass podClass, int number, Feasibility feasibility) {
        Node node = placement.nodes().get(number);
        if (podClass.tolerated().get(number)
                || !node.ready()
                || !placement.podsToEvict(number).isEmpty()) {
            return Optional.empty();
        }
        List<Taint> refusing = node.taints().stream()
                .filter(taint ->
                        taint.isHard() && !taint.isToleratedBy(podClass.spec().tolerations()))
                .toList();
        boolean alone = refusing.stream().allMatch(taint -> isOfStartup(taint, node))
                && feasibility.refusals(number).stream()
                        .allMatch(refusal -> refusal.plugin().equals("TaintToleration"));
        return alone ? refusing.stream().findFirst() : Optional.empty();
    }

    /** By its name, by cluster-autoscaler's flags, or since the node's NodePool does not mean it to last. */
    private boolean isOfStartup(Taint taint, Node node) {
        ClusterAutoscaler autoscaler =
                placement.snapshot().settings().autoscaling().clusterAutoscaler();
        NodePool pool = placement.snapshot().nodePoolOf(node);
        return taint.isNamedForStartup()
                || (autoscaler != null && autoscaler.startupTaints().contains(taint.key()))
                || (pool != null && !taint.isFromState() && !pool.taints().contains(taint));
    }
}
