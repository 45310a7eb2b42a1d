package io.skewctl.core.plan.drain;

import io.skewctl.core.disruption.RequiredAffinity;
import io.skewctl.core.disruption.UseLimits;
import io.skewctl.core.model.Pod;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.plan.draft.Move;
import io.skewctl.core.plan.draft.Steering;
import io.skewctl.core.report.Steer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Empties a set of nodes together. They are all cordoned first, or LeastAllocated would send the pods of one to the
 * very nodes that go next. Large pods go first, while there are still holes that fit them.
 */
public final class NodeDrainer {
    private final Draft draft;
    private final Placement placement;
    private final NodeChanges changes;
    private final BitSet nodes;
    private final boolean removes;
    private final Steering steering;
    private final BitSet unfinished;
    private final int[] podsLeft;
    private final BitSet sources = new BitSet();
    private final int[] arrivalsLeft;
    private final IdentityHashMap<Pod, Integer> targets = new IdentityHashMap<>();
    private final List<Failure> failures = new ArrayList<>();

    /** How strictly large pods come first. A stricter order packs better, and a looser one takes fewer waves. */
    public enum Order {
        /** Within each wave only. */
        LOOSE(0),
        /** Before any pod of less than half the size. */
        BANDED(1),
        /** Before any pod that is smaller by more than a few percent. */
        FINE(16),
        /** Before any smaller pod. */
        STRICT(1000);

        private final int bandsPerDoubling;

        Order(int bandsPerDoubling) {
            this.bandsPerDoubling = bandsPerDoubling;
        }

        long bandOf(double size) {
            return (long) Math.floor(bandsPerDoubling * Math.log(size) / Math.log(2));
        }
    }

    /** {@code pod} is null when the node itself is the trouble. */
    public record Failure(int node, @Nullable PlacedPod pod, Obstacle obstacle) {}

    /** The given nodes are removed once empty if {@code removes}, and else stay cordoned. */
    public NodeDrainer(Draft draft, NodeChanges changes, boolean removes) {
        this.draft = draft;
        placement = draft.placement();
        this.changes = changes;
        nodes = changes.removed();
        this.removes = removes;
        changes.targets().forEach(target -> sources.set(target.from()));
        steering = new Steering(draft, nodes, sources);
        arrivalsLeft = new int[placement.nodes().size()];
        changes.targets().forEach(target -> arrivalsLeft[placement.nodes().numberOf(target.to())]++);
        unfinished = changes.removed();
        podsLeft = new int[placement.nodes().size()];
        changes.targets()
                .forEach(target -> targets.put(target.pod(), placement.nodes().numberOf(target.to())));
    }

    /** Drains in the loosest order that works. If none does, leaves the draft as it was and says why the last failed. */
    public static List<Failure> inAnyOrder(Draft draft, NodeChanges changes, boolean removes) {
        List<Failure> failures = List.of();
        for (Order order : Order.values()) {
            int mark = draft.placement().mark();
            failures = new NodeDrainer(draft, changes, removes).run(order);
            if (failures.isEmpty()) {
                break;
            }
            draft.placement().rollBack(mark);
        }
        return failures;
    }

    /** Carries on past a pod that cannot move, to show how much is wrong. With any failure the caller must roll back. */
    public List<Failure> run(Order order) {
        return run(order, pod -> false);
    }

    /** The same, but the {@code early} pods go before all others, whatever their size. */
    public List<Failure> run(Order order, Predicate<Pod> early) {
        draft.nextWave();
        changes.add()
                .forEach(added -> check(
                        changes.remove().get(0),
                        draft.provision(added.node(), added.offer().allocatableEstimated())));
        draft.nextWave();
        for (int node : nodes.stream().toArray()) {
            podsLeft[node] = placement.podsToEvict(node).size();
            if (!placement.podsToEvict(node).stream().allMatch(PlacedPod::isBoundInSnapshot)) {
                check(node, Optional.of(new Obstacle(Code.OCCUPIED, "a pod lands on it earlier in the plan")));
            }
            if ((draft.policy().steer() != Steer.NONE || !removes)
                    && !placement.nodes().get(node).unschedulable()) {
                check(node, draft.cordon(node));
            }
        }
        if (!failures.isEmpty()) {
            return failures;
        }
        removeEmptied();
        repack();
        List<BitSet> groups = groups();
        for (int i = 0; i < groups.size(); i++) {
            if (i > 0) {
                draft.nextWave();
                removeEmptied();
            }
            for (List<PlacedPod> band : bands(order, early, groups.get(i))) {
                for (List<PlacedPod> left = fillWave(band); !left.isEmpty(); left = fillWave(left)) {
                    draft.nextWave();
                    removeEmptied();
                }
            }
        }
        check(changes.remove().get(changes.remove().size() - 1), draft.uncordonAll(node -> !nodes.get(node)));
        if (!removes && failures.isEmpty()) {
            nodes.stream().forEach(node -> check(node, draft.rehearsal().occupantOf(node)));
        }
        while (removes && failures.isEmpty() && !unfinished.isEmpty()) {
            draft.nextWave();
            removeEmptied();
        }
        return failures;
    }

    private void check(int node, Optional<Obstacle> outcome) {
        outcome.ifPresent(obstacle -> failures.add(new Failure(node, null, obstacle)));
    }

    /** All the nodes, or quarters of them with the emptiest first. */
    private List<BitSet> groups() {
        if (!draft.emptiesInGroups() || !targets.isEmpty()) {
            return List.of(nodes);
        }
        List<Integer> sorted = nodes.stream()
                .boxed()
                .sorted(Comparator.comparingInt(node -> podsLeft[node]))
                .toList();
        int size = (sorted.size() + 3) / 4;
        List<BitSet> groups = new ArrayList<>();
        for (int i = 0; i < sorted.size(); i += size) {
            groups.add(NodeChanges.removing(sorted.subList(i, Math.min(i + size, sorted.size())))
                    .removed());
        }
        return groups;
    }

    private Collection<List<PlacedPod>> bands(Order order, Predicate<Pod> early, BitSet group) {
        PodSizes sizes = new PodSizes(placement);
        // Pods with one target follow each other, which saves cordons.
        Comparator<PlacedPod> first = targets.isEmpty()
                ? Comparator.comparingDouble(pod -> -sizes.of(pod))
                : Comparator.comparingInt(pod -> targets.getOrDefault(pod.pod(), -1));
        // A wave may go down the ordinals of an OrderedReady StatefulSet, but not up.
        ToIntFunction<PlacedPod> downwards = pod ->
                placement.snapshot().isOrderedReady(pod.pod()) ? -pod.pod().ordinal() : 0;
        List<PlacedPod> pods = group.stream()
                .mapToObj(placement::podsToEvict)
                .flatMap(List::stream)
                .filter(PlacedPod::isBoundInSnapshot)
                .sorted(first.thenComparingInt(downwards).thenComparing(PlacedPod.BY_NAME))
                .toList();
        // A pod that must run beside another can only follow it.
        Map<PodClass, Integer> depths = new RequiredAffinity(placement, nodes).depths(pods);
        ToIntFunction<PlacedPod> turn =
                pod -> 2 * depths.getOrDefault(pod.podClass(), 0) + (early.test(pod.pod()) ? 0 : 1);
        return pods.stream()
                .sorted(Comparator.comparingInt(turn))
                .collect(Collectors.groupingBy(
                        pod -> Map.entry(turn.applyAsInt(pod), order.bandOf(sizes.of(pod))),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    /** Moves pods between the nodes that stay, in the given order, since each may need the room of the one before. */
    private void repack() {
        List<NodeChanges.Target> all = changes.targets();
        int end = IntStream.range(0, all.size())
                        .filter(i -> !nodes.get(all.get(i).from()))
                        .max()
                        .orElse(-1)
                + 1;
        for (NodeChanges.Target target : all.subList(0, end)) {
            int from = target.from();
            if (!draft.wave().admitsDisruption(from) && !isStuck(from)) {
                draft.nextWave();
                removeEmptied();
            }
            draft.wave().disrupt(from);
            for (PlacedPod pod : placement.podsToEvict(from)) {
                if (pod.isBoundInSnapshot()
                        && pod.pod().id().equals(target.pod().id())
                        && evict(
                                pod,
                                nodes.get(from)
                                        ? emptying(from)
                                        : "makes room on " + draft.name(from) + " for the pods of nodes that go")) {
                    podsLeft[from]--;
                }
            }
        }
    }

    private String emptying(int node) {
        return removes ? "empties " + draft.name(node) + " so that it can go" : "drains " + draft.name(node);
    }

    /** A pod must land on its target, or on a node that cannot be cordoned and awaits no other pod. */
    private boolean isAllowedLanding(@Nullable Integer target, int landing) {
        return target == null
                || landing == target
                || (draft.policy().steer() == Steer.SOURCES && !sources.get(landing) && arrivalsLeft[landing] == 0);
    }

    private List<PlacedPod> fillWave(List<PlacedPod> pods) {
        List<PlacedPod> later = new ArrayList<>();
        for (PlacedPod pod : pods) {
            int node = pod.node();
            if (!draft.wave().admits(pod.pod()) || (!draft.wave().admitsDisruption(node) && !isStuck(node))) {
                later.add(pod);
            } else if (evict(pod, emptying(node))) {
                podsLeft[node]--;
                draft.wave().disrupt(node);
            }
        }
        return later;
    }

    private boolean evict(PlacedPod pod, String reason) {
        Integer target = targets.get(pod.pod());
        int node = pod.node();
        Move move = new Move(pod, landing -> isAllowedLanding(target, landing), reason, null);
        UseLimits useLimits = new UseLimits(placement, draft.policy().thresholds());
        Optional<Obstacle> obstacle = draft.attempt(() -> (target != null
                                && placement.cordoned().get(target)
                        ? draft.uncordon(target)
                        : Optional.<Obstacle>empty())
                .or(() -> removes && !placement.use().isEmpty()
                        ? steering.carryOut(move, landing -> useLimits.admits(pod, landing), useLimits.obstacle())
                        : steering.carryOut(move)));
        if (target != null) {
            arrivalsLeft[target]--;
        }
        obstacle.ifPresent(found -> failures.add(new Failure(node, pod, found)));
        return obstacle.isEmpty();
    }

    /** A percentage budget shrinks with its pool, and may come to allow nothing. */
    private boolean isStuck(int node) {
        Optional<Obstacle> obstacle = draft.wave().budgetKeeps(node);
        check(node, obstacle);
        return obstacle.isPresent();
    }

    /** A node goes in the wave after its last eviction, when the replacements are Ready. */
    private void removeEmptied() {
        for (int node :
                unfinished.stream().filter(n -> removes && podsLeft[n] == 0).toArray()) {
            if (draft.wave().admitsDisruption(node) || isStuck(node)) {
                unfinished.clear(node);
                draft.wave().disrupt(node);
                check(node, draft.remove(node));
            }
        }
    }
}
