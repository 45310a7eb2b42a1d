package io.skewctl.core.scheduler;

import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Which pods stand between a waiting pod and a node. */
public final class Preemption {
    /** The order in which kube-scheduler spares victims. */
    private static final Comparator<PlacedPod> MOST_IMPORTANT_FIRST = Comparator.<PlacedPod>comparingInt(
                    pod -> pod.podClass().priority())
            .reversed()
            .thenComparing(pod -> pod.pod().status().startTime(), Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(pod -> pod.pod().id());

    private final Scheduler scheduler;
    private final Placement placement;

    /** By node, its pods when it was last asked about. Every preemption asks about every node, and changes one. */
    private final Map<Integer, List<PlacedPod>> sortedOn = new HashMap<>();

    public Preemption(Scheduler scheduler) {
        this.scheduler = scheduler;
        placement = scheduler.placement();
    }

    /** Whether the pod may preempt, and some pod has a lower priority. */
    public boolean isOpenTo(PodClass pod) {
        return pod.spec().mayPreempt() && pod.priority() > placement.index().lowestPriority();
    }

    /** Those of the nodes on which the pod would fit after deleting pods of lower priority. */
    public int[] options(PodClass pod, BitSet among) {
        return eachOption(pod, among).toArray();
    }

    public boolean hasOption(PodClass pod, BitSet among) {
        return eachOption(pod, among).findFirst().isPresent();
    }

    private IntStream eachOption(PodClass pod, BitSet among) {
        if (!isOpenTo(pod)) {
            return IntStream.empty();
        }
        Victims victims = victimsFor(pod);
        return among.stream()
                .filter(node -> couldMakeRoom(pod, node) && victims.fitsWithout(node, outranked(pod, node)));
    }

    /** Finds out who is in the pod's way on any number of nodes, while the placement stays as it is. */
    public Victims victimsFor(PodClass pod) {
        return new Victims(scheduler, pod);
    }

    /** The pods on the node that the pod could preempt. */
    public List<PlacedPod> mostImportantFirst(PodClass pod, int node) {
        List<PlacedPod> all = sortedOn.get(node);
        if (all == null || !isStillOn(all, node)) {
            all = placement.podsOn(node).stream().sorted(MOST_IMPORTANT_FIRST).toList();
            sortedOn.put(node, all);
        }
        List<PlacedPod> lower = new ArrayList<>(all);
        lower.removeIf(other -> !outranks(pod, other));
        return lower;
    }

    private boolean isStillOn(List<PlacedPod> pods, int node) {
        for (PlacedPod pod : pods) {
            if (pod.node() != node) {
                return false;
            }
        }
        return pods.size() == placement.podsOn(node).size();
    }

    /** As {@link Victims#among}. */
    public List<PlacedPod> inTheWay(PodClass pod, int node, List<PlacedPod> removable) {
        return victimsFor(pod).among(node, removable);
    }

    /** Rules most nodes out by sums alone, since a trial prepares every filter anew. */
    private boolean couldMakeRoom(PodClass pod, int node) {
        long cpu = placement.free(NodeTable.CPU, node);
        long memory = placement.free(NodeTable.MEMORY, node);
        boolean outranksAny = false;
        for (PlacedPod other : placement.podsOn(node)) {
            if (outranks(pod, other)) {
                outranksAny = true;
                cpu += other.podClass().request(NodeTable.CPU);
                memory += other.podClass().request(NodeTable.MEMORY);
            }
        }
        boolean enough =
                pod.request(NodeTable.CPU) <= Math.max(0, cpu) && pod.request(NodeTable.MEMORY) <= Math.max(0, memory);
        return outranksAny && (enough || !scheduler.runsFilter(pod, NodeResourcesFit.NAME));
    }

    private static boolean outranks(PodClass pod, PlacedPod other) {
        return other.podClass().priority() < pod.priority();
    }

    private List<PlacedPod> outranked(PodClass pod, int node) {
        List<PlacedPod> lower = new ArrayList<>(placement.podsOn(node));
        lower.removeIf(other -> !outranks(pod, other));
        return lower;
    }
}
