package io.skewctl.core.plan.rebalance;

import io.skewctl.core.model.Gang;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.plan.draft.Blockers;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.plan.draft.Move;
import io.skewctl.core.plan.draft.Steering;
import io.skewctl.core.policy.Scope;
import io.skewctl.core.scheduler.Preemption;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/** Moves the fewest and least important pods out of the way of Pending pods, the highest priority first. */
public final class RoomForPendingPods implements PodMover {
    private static final int MOST_NODES_TRIED = 20;

    /** Finding a node's victims runs the filters once for each of its pods. */
    private static final int MOST_NODES_EXAMINED = 60;

    private final Draft draft;
    private final Placement placement;
    private final Preemption preemption;
    private final boolean anyWorkload;

    private RoomForPendingPods(Draft draft, boolean anyWorkload) {
        this.draft = draft;
        this.anyWorkload = anyWorkload;
        placement = draft.placement();
        preemption = new Preemption(draft.rehearsal().scheduler());
    }

    /** For platform and DaemonSet pods. The least important pods leave, even if fewer others would do. */
    public static RoomForPendingPods ofPlatform(Draft draft) {
        return new RoomForPendingPods(draft, /* anyWorkload= */ false);
    }

    public static RoomForPendingPods ofAnyWorkload(Draft draft) {
        return new RoomForPendingPods(draft, /* anyWorkload= */ true);
    }

    @Override
    public int violationCount() {
        return (int) placement.waiting().stream().filter(this::deservesRoom).count();
    }

    private boolean deservesRoom(PlacedPod pod) {
        return (anyWorkload || draft.roles().isPlatform(pod.pod()))
                && !pod.podClass().spec().isPlaceholder()
                && !placement.isDaemonOfVirtualNode(pod);
    }

    @Override
    public void mend(Draft unused, List<PodMover> all, Blockers blockers) {
        List<PlacedPod> pods = placement.waiting().stream()
                .filter(pod -> pod.isOriginal()
                        && deservesRoom(pod)
                        && !pod.podClass().spec().gated()
                        && draft.rehearsal()
                                .cluster()
                                .whyUnmodelled(pod.podClass())
                                .isEmpty())
                .sorted(Comparator.comparingInt(
                                (PlacedPod pod) -> pod.podClass().priority())
                        .reversed())
                .toList();
        List<Integer> targets = anyWorkload && pods.size() > 1 ? targets(pods) : new ArrayList<>();
        while (true) {
            int mark = placement.mark();
            int start = draft.resolvedSteps().size();
            Blockers found = makeRoomFor(pods, targets);
            BitSet sources = sourcesSince(start);
            List<Integer> untouched =
                    targets.stream().filter(node -> !sources.get(node)).toList();
            if (untouched.isEmpty()) {
                blockers.addAll(found);
                return;
            }
            // These were kept clear in vain, and may be where the other nodes' pods have to go.
            placement.rollBack(mark);
            targets.removeAll(untouched.subList(untouched.size() / 2, untouched.size()));
        }
    }

    /** The nodes that the pods would take if every victim could move. One that landed there could not be evicted again. */
    private List<Integer> targets(List<PlacedPod> pods) {
        int mark = placement.mark();
        Set<Integer> targets = new LinkedHashSet<>();
        Set<PodClass> hopeless = new HashSet<>();
        for (PlacedPod pod : pods) {
            if (hopeless.contains(pod.podClass())) {
                continue;
            }
            BitSet open = draft.rehearsal().scheduler().filter(pod.podClass()).nodes();
            if (!open.isEmpty()) {
                placement.bind(pod, open.nextSetBit(0));
                continue;
            }
            List<Integer> nodes = fewestVictimsFirst(pod);
            List<PlacedPod> victims = nodes.isEmpty() ? List.of() : victims(pod, nodes.get(0), Set.of());
            if (victims.isEmpty()) {
                hopeless.add(pod.podClass());
            } else {
                victims.forEach(placement::delete);
                placement.bind(pod, nodes.get(0));
                targets.add(nodes.get(0));
            }
        }
        placement.rollBack(mark);
        return new ArrayList<>(targets);
    }

    private BitSet sourcesSince(int step) {
        BitSet sources = new BitSet();
        draft.resolvedSteps().subList(step, draft.resolvedSteps().size()).stream()
                .filter(resolved -> resolved.pod() != null)
                .forEach(resolved -> sources.set(resolved.node()));
        return sources;
    }

    /** A gang gets room for all its Pending pods, or for none. */
    private Blockers makeRoomFor(List<PlacedPod> pods, List<Integer> targets) {
        Map<Object, List<PlacedPod>> units = new LinkedHashMap<>();
        for (PlacedPod pod : pods) {
            Object unit = Gang.of(pod.pod(), placement.snapshot())
                    .map(Object.class::cast)
                    .orElse(pod);
            units.computeIfAbsent(unit, unused -> new ArrayList<>()).add(pod);
        }
        Blockers blockers = new Blockers();
        Set<PodClass> hopeless = new HashSet<>();
        int start = draft.resolvedSteps().size();
        units.forEach((unit, members) -> {
            int mark = placement.mark();
            int before = draft.resolvedSteps().size();
            for (PlacedPod pod : members) {
                if (pod.isWaiting() && !hopeless.contains(pod.podClass())) {
                    BitSet keptClear = new BitSet();
                    targets.forEach(keptClear::set);
                    keptClear.andNot(sourcesSince(start));
                    if (!makeRoomFor(pod, keptClear, blockers) && anyWorkload) {
                        hopeless.add(pod.podClass());
                    }
                }
            }
            members.stream().filter(PlacedPod::isWaiting).findFirst().ifPresent(left -> {
                Obstacle partial = new Obstacle(Code.GANG, "there would be room for only a part of " + unit);
                sourcesSince(before).stream().forEach(node -> blockers.add(draft.name(node), left, partial));
                placement.rollBack(mark);
            });
        });
        return blockers;
    }

    private boolean makeRoomFor(PlacedPod pending, BitSet keptClear, Blockers blockers) {
        Blockers inTheWay = new Blockers();
        boolean placed = fewestVictimsFirst(pending).stream()
                .limit(MOST_NODES_TRIED)
                .anyMatch(node -> clear(pending, node, keptClear, inTheWay));
        if (!placed) {
            blockers.addAll(inTheWay);
        }
        return placed;
    }

    /** The nodes that could take the pod if others left. Those where too few may leave come last. */
    private List<Integer> fewestVictimsFirst(PlacedPod pending) {
        PodClass podClass = pending.podClass();
        List<Integer> nodes = placement.present().stream()
                .filter(node -> !placement.nodes().virtual().get(node))
                .filter(node -> !draft.roles().wouldMisplace(podClass, node))
                .filter(draft.rehearsal().scheduler().filter(podClass)::mayFitOnceEmpty)
                .boxed()
                .toList();
        if (nodes.size() > MOST_NODES_EXAMINED) {
            nodes = rising(nodes, node -> new Shortfall(placement, podClass, node).fewestOf(movable(node)))
                    .subList(0, MOST_NODES_EXAMINED);
        }
        return rising(nodes, node -> {
            int victims = victims(pending, node, Set.of()).size();
            return victims == 0 ? Integer.MAX_VALUE : victims;
        });
    }

    private static List<Integer> rising(List<Integer> nodes, IntUnaryOperator measure) {
        Map<Integer, Integer> measures = new HashMap<>();
        nodes.forEach(node -> measures.put(node, measure.applyAsInt(node)));
        return nodes.stream()
                .sorted(Comparator.comparingInt(node -> measures.getOrDefault(node, 0)))
                .toList();
    }

    private boolean clear(PlacedPod pending, int node, BitSet keptClear, Blockers inTheWay) {
        Set<PlacedPod> immovable = new HashSet<>();
        for (List<PlacedPod> victims = victims(pending, node, immovable);
                !victims.isEmpty();
                victims = victims(pending, node, immovable)) {
            int mark = placement.mark();
            Steering steering = new Steering(draft, new BitSet(), keptClear);
            String reason = "makes room on " + draft.name(node) + " for the Pending pod " + pending;
            String undone = "the room can be taken again: give " + pending + " a higher PriorityClass";
            int before = immovable.size();
            for (PlacedPod victim : victims) {
                Optional<Obstacle> obstacle =
                        steering.carryOut(new Move(victim, landing -> !keptClear.get(landing), reason, undone));
                if (obstacle.isPresent()) {
                    inTheWay.add(draft.name(node), victim, obstacle.get());
                    immovable.add(victim);
                    break;
                }
            }
            if (immovable.size() == before && draft.uncordonAll(any -> true).isEmpty() && pending.node() >= 0) {
                return true;
            }
            placement.rollBack(mark);
            if (immovable.size() == before) {
                inTheWay.add(
                        draft.name(node),
                        pending,
                        new Obstacle(Code.CONTESTED, "another Pending pod would take the room first"));
                return false;
            }
        }
        List<PlacedPod> ordinary =
                placement.podsToEvict(node).stream().sorted(PlacedPod.BY_NAME).toList();
        preemption
                .inTheWay(pending.podClass(), node, ordinary)
                .forEach(pod -> draft.protects(pod, Scope.ALL)
                        .forEach(obstacle -> inTheWay.add(draft.name(node), pod, obstacle)));
        return false;
    }

    private List<PlacedPod> movable(int node) {
        return placement.podsToEvict(node).stream()
                .filter(pod -> pod.isBoundInSnapshot()
                        && draft.protects(pod, Scope.ALL).isEmpty())
                .toList();
    }

    private List<PlacedPod> victims(PlacedPod pending, int node, Set<PlacedPod> immovable) {
        List<PlacedPod> sparedFirst = movable(node).stream()
                .filter(pod -> !immovable.contains(pod))
                .sorted(BalanceRule.leastDisruptiveFirst(draft.workloads(), draft.roles())
                        .reversed()
                        .thenComparingLong(pod -> pod.podClass().request(NodeTable.CPU))
                        .thenComparing(PlacedPod.BY_NAME))
                .toList();
        List<PlacedPod> mildest = preemption.inTheWay(pending.podClass(), node, sparedFirst);
        if (!anyWorkload || mildest.size() < 2) {
            return mildest;
        }
        Shortfall shortfall = new Shortfall(placement, pending.podClass(), node);
        List<PlacedPod> largest = preemption.inTheWay(
                pending.podClass(),
                node,
                sparedFirst.stream()
                        .sorted(Comparator.comparingDouble(shortfall::coveredBy))
                        .toList());
        return largest.size() < mildest.size() ? largest : mildest;
    }
}
