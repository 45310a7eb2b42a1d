package io.skewctl.core.rehearsal;

import io.skewctl.core.disruption.Obstacle;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.placement.Shape;
import io.skewctl.core.scheduler.Preemption;
import io.skewctl.core.scheduler.Scheduler;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pods that wait for a node, and take any room that opens. */
final class SchedulingQueue {
    private static final BitSet NO_NODES = new BitSet();

    private final Scheduler scheduler;
    private final Placement placement;
    private final Preemption preemption;
    private final Map<Shape, Boolean> contends = new HashMap<>();

    SchedulingQueue(Scheduler scheduler) {
        this.scheduler = scheduler;
        placement = scheduler.placement();
        preemption = new Preemption(scheduler);
        // Asked now, before a cordon makes a node look unsuitable for good.
        placement
                .waiting()
                .forEach(pod -> contends.computeIfAbsent(
                        pod.shape(),
                        shape -> !shape.spec().gated()
                                && !scheduler.filter(shape).suitable().isEmpty()));
    }

    Preemption preemption() {
        return preemption;
    }

    /** One waiting pod of each shape that some node could suit, in the order of kube-scheduler's queue. */
    List<Replica> contenders() {
        if (placement.waiting().isEmpty()) {
            return List.of();
        }
        Set<Shape> seen = new HashSet<>();
        return placement.waiting().stream()
                .filter(pod -> contends.getOrDefault(pod.shape(), true) && seen.add(pod.shape()))
                .sorted(Comparator.comparingInt(
                                (Replica pod) -> pod.shape().spec().priority())
                        .reversed())
                .toList();
    }

    /** Binds and preempts until nothing more can happen, as the cluster will before a plan's first step. */
    void open(Chance chance) {
        for (Replica preemptor = bindAll(placement.present(), chance);
                preemptor != null;
                preemptor = bindAll(placement.present(), chance)) {
            int[] options = preemptionOptions(preemptor);
            int node = options[chance.pick(options.length)];
            for (Replica victim : preemption.victims(preemptor.shape(), node)) {
                if (victim.pod().controller() != null && victim.holdsNode()) {
                    placement.enqueue(placement.create(victim.pod(), scheduler.replacementOf(victim)));
                }
                // A pod that was already terminating may keep its room for a long time yet.
                if (!victim.isTerminating() || chance.pick(2) == 1) {
                    placement.delete(victim);
                }
            }
            placement.bind(preemptor, node);
        }
    }

    /** The nodes that a waiting pod may preempt on: the one that it is nominated to, if that will do. */
    int[] preemptionOptions(Replica pod) {
        int[] options = preemption.options(pod.shape(), placement.present());
        int nominated = placement.nodes().numberOf(pod.pod().status().nominatedNodeName());
        return Arrays.binarySearch(options, nominated) >= 0 ? new int[] {nominated} : options;
    }

    /**
     * Lets waiting pods react to a change that made room on {@code opened}, or on no node if that is negative. Empty
     * unless one would preempt.
     */
    Optional<Obstacle> react(int opened, Chance chance) {
        if (placement.waiting().isEmpty()) {
            return Optional.empty();
        }
        BitSet nodes = NO_NODES;
        if (opened >= 0) {
            nodes = new BitSet();
            nodes.set(opened);
        }
        return Optional.ofNullable(bindAll(nodes, chance))
                .map(pod -> new Obstacle("Preemption", "the Pending pod " + pod + " would then preempt other pods"));
    }

    /** Binds every pod that fits, and returns one of the rest that would preempt. */
    private @Nullable Replica bindAll(BitSet opened, Chance chance) {
        while (true) {
            List<Replica> woken = contenders().stream()
                    .filter(pod -> !reach(pod, opened).isEmpty())
                    .toList();
            List<Replica> fitting = woken.stream()
                    .filter(pod -> scheduler.filter(pod.shape()).nodes().intersects(reach(pod, opened)))
                    .toList();
            if (fitting.isEmpty()) {
                return woken.stream()
                        .filter(pod -> preemption.options(pod.shape(), reach(pod, opened)).length > 0)
                        .findFirst()
                        .orElse(null);
            }
            // Back-off can put any of them first, whatever their priorities.
            Replica next = fitting.get(chance.pick(fitting.size()));
            placement.bind(next, chance.land(scheduler.decide(next)));
        }
    }

    /** The nodes on which a change can have altered the pod's prospects. */
    private BitSet reach(Replica pod, BitSet opened) {
        return scheduler.dependsOnOtherNodes(pod.shape()) ? placement.present() : opened;
    }
}
