package io.skewctl.core.autoscaler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.cluster.pods.Budgets;
import io.skewctl.core.cost.Offer;
import io.skewctl.core.disruption.OptOuts;
import io.skewctl.core.disruption.PoolBudgets;
import io.skewctl.core.model.Annotations;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Platform;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Karpenter's disruption, as of 1.13: empty nodes, drifted ones, then a prefix of the cheapest to disrupt, then one at a time. */
final class KarpenterDisruption implements Shrinker {
    private static final int MOST_AT_ONCE = 101;
    private static final int TYPES_FOR_SPOT_TO_SPOT = 15;

    private final Karpenter karpenter;
    private final Cluster cluster;
    private final Placement placement;
    private final Map<Integer, Obstacle> kept = new TreeMap<>();

    /** Nodes that could not go alone are tried last from then on, which saves most of the search. */
    private final Set<Integer> fruitless = new HashSet<>();

    private record Candidate(
            int number, Node node, NodePool pool, List<PlacedPod> pods, double price, double disruption) {}

    private sealed interface Verdict {}

    /** {@code replacements} are equally likely offers for one new node; none if no node is needed. */
    private record Command(List<Candidate> nodes, List<Offer> replacements) implements Verdict {}

    private record Unconsolidatable(Obstacle why) implements Verdict {}

    KarpenterDisruption(Karpenter karpenter) {
        this.karpenter = karpenter;
        cluster = karpenter.cluster;
        placement = cluster.placement();
    }

    @Override
    public Map<Integer, Obstacle> kept() {
        return kept;
    }

    @Override
    public Map<Integer, Obstacle> held() {
        kept.clear();
        candidates();
        return kept;
    }

    @Override
    public boolean step() {
        kept.clear();
        List<Candidate> all = candidates();
        List<Candidate> empty =
                withinBudgets(all.stream().filter(each -> each.pods().isEmpty()).toList(), "Empty");
        List<Candidate> used =
                all.stream().filter(each -> !each.pods().isEmpty()).toList();
        if (empty.isEmpty() && replaceDrifted()) {
            return true;
        }
        Optional<Command> command = empty.isEmpty()
                ? several(withinBudgets(used, "Underutilized")).or(() -> single(used))
                : Optional.of(new Command(empty, List.of()));
        command.ifPresent(found -> {
            karpenter.launch(found.replacements().isEmpty() ? List.of() : List.of(found.replacements()));
            karpenter.machines.drain(
                    found.nodes().stream().map(Candidate::number).toList(), pod -> false);
        });
        return command.isPresent();
    }

    /** Takes the first node that no longer matches its NodePool. Drift ignores prices, and may launch several nodes. */
    private boolean replaceDrifted() {
        PoolBudgets budgets = new PoolBudgets(placement);
        for (int number : placement.present().stream().toArray()) {
            NodePool pool = placement.snapshot().nodePoolOf(placement.nodes().get(number));
            if (pool != null
                    && !pool.fixedSize()
                    && hasDrifted(number, pool)
                    && budgets.allowed(pool.name(), "Drifted") > 0
                    && whyHeld(number).isEmpty()
                    && (pool.hasGracePeriod() || whyHeldByPods(number).isEmpty())
                    && karpenter.launchInPlaceOf(List.of(number)).isEmpty()) {
                if (pool.hasGracePeriod()) {
                    karpenter.machines.drainByForce(number);
                } else {
                    karpenter.machines.drain(List.of(number), pod -> false);
                }
                return true;
            }
        }
        return false;
    }

    private boolean hasDrifted(int number, NodePool pool) {
        Map<String, String> labels = placement.nodes().get(number).labels();
        NodePool before = placement.start().nodePools().getOrDefault(pool.name(), pool);
        boolean edited = !before.labels().equals(pool.labels())
                || !before.taints().equals(pool.taints())
                || !Objects.equals(before.expireAfter(), pool.expireAfter())
                || before.hasGracePeriod() != pool.hasGracePeriod()
                || !before.nodeClassRef().equals(pool.nodeClassRef());
        // A snapshot may lack a label that the platform sets.
        return (edited && !karpenter.machines.launched().containsKey(number))
                || pool.requirements().stream()
                        .anyMatch(each -> (labels.containsKey(each.key()) || !Platform.setsLabel(each.key()))
                                && !each.matches(labels));
    }

    private List<Candidate> candidates() {
        List<Candidate> candidates = new ArrayList<>();
        PoolBudgets budgets = new PoolBudgets(placement);
        for (int number : placement.present().stream().toArray()) {
            Node node = placement.nodes().get(number);
            NodePool pool = placement.snapshot().nodePoolOf(node);
            if (pool != null) {
                List<PlacedPod> pods = placement.podsToEvict(number);
                whyNoCandidate(number, pool, pods, budgets)
                        .ifPresentOrElse(
                                why -> kept.put(number, why),
                                () -> candidates.add(new Candidate(
                                        number,
                                        node,
                                        pool,
                                        pods,
                                        karpenter.machines.supply.costOf(List.of(node)),
                                        disruption(node, pool, pods))));
            }
        }
        candidates.sort(Comparator.comparingDouble(Candidate::disruption));
        return candidates;
    }

    private Optional<Obstacle> whyNoCandidate(int number, NodePool pool, List<PlacedPod> pods, PoolBudgets budgets) {
        String its = "its NodePool " + pool.name();
        return Obstacle.when(pool.fixedSize(), Code.NODE_POOL, () -> its + " sets replicas")
                .or(() -> Obstacle.when(
                        pool.neverConsolidates(), Code.NODE_POOL, () -> its + " has consolidateAfter: Never"))
                .or(() -> whyHeld(number))
                .or(() -> whyHeldByPods(number))
                .or(() -> Obstacle.when(
                        !pods.isEmpty() && pool.consolidationPolicy().equals("WhenEmpty"),
                        Code.NODE_POOL,
                        () -> its + " has consolidationPolicy: WhenEmpty"))
                .or(() -> Obstacle.when(
                        budgets.allowed(pool.name(), pods.isEmpty()) == 0,
                        Code.NODE_POOL,
                        () -> "the budgets of " + its + " allow no disruption at "
                                + placement.snapshot().now()));
    }

    /** What keeps a node whatever the reason for disrupting it. */
    private Optional<Obstacle> whyHeld(int number) {
        Node node = placement.nodes().get(number);
        return karpenter
                .machines
                .whyStuck(number)
                .or(() -> Obstacle.when(
                        !node.ready() || node.terminating(),
                        Code.NODE_NOT_READY,
                        () -> "it is not Ready, or is being deleted"))
                .or(() -> Obstacle.when(
                        "true".equals(node.annotations().get(Annotations.DO_NOT_DISRUPT)),
                        Code.OPT_OUT,
                        () -> "it is annotated " + Annotations.DO_NOT_DISRUPT));
    }

    private Optional<Obstacle> whyHeldByPods(int number) {
        OptOuts optOuts = new OptOuts(placement.snapshot().now());
        List<PlacedPod> pods = placement.podsOn(number).stream()
                .filter(pod -> !pod.isTerminating())
                .toList();
        return pods.stream()
                .filter(pod -> optOuts.forbidsDisruption(pod.pod()))
                .findFirst()
                .map(pod -> new Obstacle(
                        Code.OPT_OUT, "a pod of " + workloadOf(pod) + " is annotated " + Annotations.DO_NOT_DISRUPT))
                .or(() -> pods.stream()
                        .filter(PlacedPod::holdsNode)
                        .map(cluster.budgets()::ruleOn)
                        .flatMap(ruling -> ruling instanceof Budgets.Refused refused
                                ? Stream.of(refused.obstacle())
                                : Stream.empty())
                        .findFirst());
    }

    private Owner workloadOf(PlacedPod pod) {
        return placement.snapshot().workloadOf(pod.pod());
    }

    /** Its pods' cost of eviction, times the share of its life that is left. */
    private double disruption(Node node, NodePool pool, List<PlacedPod> pods) {
        double cost = pods.stream()
                .mapToDouble(pod -> Math.max(
                        -10,
                        Math.min(
                                10,
                                1
                                        + pod.pod().deletionCost() / 0x1p27
                                        + pod.podClass().priority() / 0x1p25)))
                .sum();
        Duration life = pool.expireAfter();
        return life == null || life.isZero() || node.created() == null
                ? cost
                : cost
                        * Math.max(
                                0,
                                1
                                        - (double) Duration.between(
                                                                node.created(),
                                                                placement
                                                                        .snapshot()
                                                                        .now())
                                                        .toSeconds()
                                                / Math.max(1, life.toSeconds()));
    }

    private List<Candidate> withinBudgets(List<Candidate> candidates, String reason) {
        PoolBudgets budgets = new PoolBudgets(placement);
        Map<String, Integer> taken = new HashMap<>();
        return candidates.stream()
                .filter(each -> taken.merge(each.pool().name(), 1, Integer::sum)
                        <= budgets.allowed(each.pool().name(), reason))
                .toList();
    }

    /** A binary search for the longest prefix that works. No other subset is ever tried. */
    private Optional<Command> several(List<Candidate> candidates) {
        Command best = null;
        int least = 1;
        int most = Math.min(candidates.size(), MOST_AT_ONCE) - 1;
        while (least <= most) {
            int last = (least + most) / 2;
            if (consider(candidates.subList(0, last + 1)) instanceof Command command) {
                best = command;
                least = last + 1;
            } else {
                most = last - 1;
            }
        }
        return Optional.ofNullable(best);
    }

    /** Takes the pools in turn. */
    private Optional<Command> single(List<Candidate> candidates) {
        Map<String, Integer> seen = new HashMap<>();
        Map<Integer, Integer> turns = new HashMap<>();
        candidates.forEach(
                each -> turns.put(each.number(), seen.merge(each.pool().name(), 1, Integer::sum)));
        for (Candidate each : candidates.stream()
                .sorted(Comparator.comparing((Candidate one) -> fruitless.contains(one.number()))
                        .thenComparingInt(one -> requireNonNull(turns.get(one.number()))))
                .toList()) {
            Verdict verdict = consider(List.of(each));
            if (verdict instanceof Command command) {
                return Optional.of(command);
            }
            kept.put(each.number(), ((Unconsolidatable) verdict).why());
            fruitless.add(each.number());
        }
        return Optional.empty();
    }

    private Verdict consider(List<Candidate> nodes) {
        Batch.Result result = Batch.of(
                karpenter,
                nodes.stream().flatMap(each -> each.pods().stream()).toList(),
                nodes.stream().map(Candidate::number).toList(),
                2);
        if (result.nodes().size() > 1) {
            return no(Code.NO_SAVING, "its pods would need several new nodes, and Karpenter launches only one");
        }
        if (!result.unplaced().isEmpty()) {
            return no(
                    Code.NO_OTHER_NODE,
                    "a pod of " + workloadOf(result.unplaced().get(0)) + " fits on no other node, and on no new one");
        }
        return result.nodes().isEmpty()
                ? new Command(nodes, List.of())
                : replace(nodes, result.nodes().get(0));
    }

    private Verdict replace(List<Candidate> nodes, PlannedNode planned) {
        PoolOffers pool = planned.pool;
        BitSet offers = (BitSet) planned.offers().clone();
        if (offers.intersects(pool.spot())) {
            offers.and(pool.spot());
        }
        double ceiling = nodes.stream().mapToDouble(Candidate::price).sum();
        // Of several nodes, one might as well stay as be replaced by its like.
        List<String> types = nodes.size() > 1 ? pool.values(Node.INSTANCE_TYPE, offers) : List.of();
        for (Candidate each : nodes) {
            ceiling = types.contains(requireNonNullElse(each.node().instanceType(), ""))
                    ? Math.min(ceiling, each.price())
                    : ceiling;
        }
        pool.retainCheaperThan(ceiling, offers);
        if (offers.isEmpty() || pool.shortOfValues(offers).isPresent()) {
            return no(Code.NO_SAVING, "its pods need a new node, and no cheaper type holds them");
        }
        if (offers.intersects(pool.spot())
                && nodes.stream().allMatch(each -> each.node().isSpot())) {
            if (!karpenter.settings().replacesSpotBySpot()) {
                return no(Code.NODE_POOL, "it is a spot node, and the feature gate SpotToSpotConsolidation is off");
            }
            if (nodes.size() == 1 && pool.values(Node.INSTANCE_TYPE, offers).size() < TYPES_FOR_SPOT_TO_SPOT) {
                return no(
                        Code.NO_SAVING,
                        "it is a spot node, and fewer than " + TYPES_FOR_SPOT_TO_SPOT + " types are cheaper");
            }
        }
        return new Command(nodes, pool.launched(offers));
    }

    private static Verdict no(Code code, String reason) {
        return new Unconsolidatable(new Obstacle(code, reason));
    }
}
