package io.skewctl.core.plan.draft;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.disruption.EvictionLimits;
import io.skewctl.core.disruption.EvictionProtections;
import io.skewctl.core.disruption.NeededNodes;
import io.skewctl.core.disruption.WaveBudgets;
import io.skewctl.core.disruption.Workloads;
import io.skewctl.core.measure.Roles;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.policy.Scope;
import io.skewctl.core.rehearsal.LandingForecast;
import io.skewctl.core.rehearsal.Manifests;
import io.skewctl.core.rehearsal.Rehearsal;
import io.skewctl.core.rehearsal.ResolvedStep;
import io.skewctl.core.report.Step;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.TieBreaker;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A plan in the making, and the state that it is expected to lead to. It rolls back with its placement. */
public final class Draft {
    private final Policy policy;
    private final Placement placement;
    private final Rehearsal rehearsal;
    private final EvictionProtections protections;
    private final NeededNodes neededNodes;
    private final Roles roles;
    private final WaveBudgets wave;
    private final EvictionLimits evictionLimits;
    private final ObjectReferences references;
    private final Map<String, Obstacle> ruledOut;
    private final List<ResolvedStep> resolvedSteps = new ArrayList<>();
    private final boolean first;
    private boolean inGroups;
    private boolean uncertain;
    private int mostCordoned;

    /** {@code ruledOut} gives, by name, the pods and nodes that an earlier draft proved unsafe to touch. */
    public Draft(
            Snapshot snapshot,
            SchedulerConfig config,
            Policy policy,
            Map<String, Obstacle> ruledOut,
            List<Node> spareNodes,
            boolean removesNodes) {
        this.policy = policy;
        this.ruledOut = new HashMap<>(ruledOut);
        first = ruledOut.values().stream().noneMatch(obstacle -> obstacle.code() == Code.UNCERTAIN);
        placement = new Placement(snapshot, spareNodes);
        rehearsal = new Rehearsal(new Cluster(new Scheduler(placement, config)), policy.protections());
        protections = new EvictionProtections(rehearsal.cluster(), policy.protections());

        neededNodes = new NeededNodes(
                rehearsal, protections, policy.consolidation().reserve().minNodes(), removesNodes);
        roles = new Roles(placement, policy.platformNamespaces());
        wave = new WaveBudgets(
                rehearsal, protections.workloads(), policy.protections().noDowntime());
        evictionLimits = new EvictionLimits(placement, policy.limits());
        references = new ObjectReferences(snapshot);
        rehearsal
                .pending()
                .possibleVictims()
                .forEach((victim, preemptor) -> this.ruledOut.putIfAbsent(
                        victim.pod().id(),
                        new Obstacle(Code.PREEMPTION, "the Pending pod " + preemptor + " may be about to preempt it")));
        long before = placement.fingerprint();
        rehearsal.pending().open(TieBreaker.EXPECTED);
        if (placement.fingerprint() != before) {
            becomeUncertain();
        }
    }

    /** Whether a few nodes are emptied before the next few begin. That takes more waves, and packs less tightly. */
    public boolean emptiesInGroups() {
        return inGroups;
    }

    public void emptyInGroups(boolean wanted) {
        inGroups = wanted;
    }

    public Policy policy() {
        return policy;
    }

    /** The expected state, for reading. Steps change it through the methods below. */
    public Rehearsal rehearsal() {
        return rehearsal;
    }

    public Placement placement() {
        return placement;
    }

    public Workloads workloads() {
        return protections.workloads();
    }

    public Roles roles() {
        return roles;
    }

    public NeededNodes neededNodes() {
        return neededNodes;
    }

    public WaveBudgets wave() {
        return wave;
    }

    EvictionLimits evictionLimits() {
        return evictionLimits;
    }

    /** The first reason why the node may never be removed in this plan. */
    public Optional<Obstacle> keeps(int node) {
        return protections.keeps(node).or(() -> ruledOut(node));
    }

    /** The most nodes that the steps so far have cordoned at once. */
    public int mostCordoned() {
        return mostCordoned;
    }

    public List<ResolvedStep> resolvedSteps() {
        return Collections.unmodifiableList(resolvedSteps);
    }

    public String name(int node) {
        return placement.nodes().name(node);
    }

    /** Whether it has no step, and no earlier draft has ruled anything out. */
    public boolean isBlank() {
        return resolvedSteps.isEmpty() && first;
    }

    /** Whether no earlier draft has ruled anything out. */
    public boolean isFirst() {
        return first;
    }

    /** The node of the latest step, of which there must be one. */
    public String lastNode() {
        return name(resolvedSteps.get(resolvedSteps.size() - 1).node());
    }

    public int evictions() {
        return evictionLimits.evictions();
    }

    /** Whether the real cluster may by now differ from the expected state. */
    boolean isUncertain() {
        return uncertain;
    }

    /** Every reason why the pod may never be evicted in this plan. */
    public List<Obstacle> protects(PlacedPod pod, Scope scope) {
        List<Obstacle> obstacles = protections.protects(pod, List.of(scope, policy.scope()));
        return obstacles.isEmpty() && !ruledOut.isEmpty()
                ? Optional.ofNullable(ruledOut.get(pod.pod().id()))
                        .or(() -> rehearsal.whyNeverAgain(pod.pod()))
                        .stream()
                        .toList()
                : obstacles;
    }

    /** Where the pod's replacement could land, if this plan evicted it now. */
    public LandingForecast forecast(PlacedPod pod) {
        return rehearsal.forecast(pod, protections.surges(pod.pod()));
    }

    /** The filter that would then keep the replacement off all of these nodes, if one would. */
    Optional<Obstacle> refusal(PlacedPod pod, BitSet nodes, String consequence) {
        return rehearsal.refusal(pod, protections.surges(pod.pod()), nodes, consequence);
    }

    public Optional<Obstacle> ruledOut(int node) {
        return Optional.ofNullable(ruledOut.get(name(node)));
    }

    /** Starts a wave, unless nothing has happened in this one. */
    public void nextWave() {
        if (!resolvedSteps.isEmpty()
                && resolvedSteps.get(resolvedSteps.size() - 1).step().wave() == wave.number()) {
            wave.advance();
        }
    }

    public Optional<Obstacle> cordon(int node) {
        return evictionLimits.onCordoning().or(() -> add(new Step.Cordon(wave.number(), name(node)), node));
    }

    public Optional<Obstacle> uncordon(int node) {
        return add(new Step.Uncordon(wave.number(), name(node)), node);
    }

    /** Lifts the plan's cordons on those nodes that pass the test. */
    public Optional<Obstacle> uncordonAll(IntPredicate which) {
        for (int node : placement.cordoned().stream().filter(which).toArray()) {
            Optional<Obstacle> obstacle = uncordon(node);
            if (obstacle.isPresent()) {
                return obstacle;
            }
        }
        return Optional.empty();
    }

    public Optional<Obstacle> remove(int node) {
        Node gone = placement.nodes().get(node);
        Step step = new Step.Remove(wave.number(), gone.name(), references.ownerOf(gone), references.created(gone));
        return neededNodes.keeps(node, placement.present()).or(() -> add(step, node));
    }

    public Optional<Obstacle> provision(Node node, boolean allocatableEstimated) {
        int number = placement.nodes().numberOf(node.name());
        NodePool pool = placement.snapshot().nodePoolOf(node);
        return add(
                new Step.Provision(
                        wave.number(),
                        node.name(),
                        requireNonNull(node.instanceType()),
                        node.pool(),
                        Manifests.of(node),
                        rehearsal.cluster().daemonSets().on(node).stream()
                                .flatMap(daemon -> Stream.ofNullable(daemon.live()))
                                .map(Pod::id)
                                .toList(),
                        allocatableEstimated,
                        pool == null ? null : pool.nodeClassRef(),
                        pool == null ? null : NodeClaims.of(node, pool)),
                number);
    }

    /** Adds an eviction whose forecast has been found good. */
    Optional<Obstacle> evict(Move move, LandingForecast forecast) {
        PlacedPod placed = move.pod();
        Pod pod = placed.pod();
        int from = placed.node();
        boolean surge = protections.surges(pod);
        int[] candidates = forecast.candidates();
        Step.Certainty certainty = forecast.isSampled()
                ? Step.Certainty.SAMPLED
                : candidates.length > 1 ? Step.Certainty.TIED : Step.Certainty.EXACT;
        return redo(new ResolvedStep(
                new Step.Evict(
                        wave.number(),
                        pod.id(),
                        pod.uid(),
                        placement.snapshot().workloadOf(pod).toString(),
                        name(from),
                        candidates.length == 0 ? "" : name(candidates[0]),
                        placement.nodes().candidateNames(candidates),
                        candidates.length,
                        certainty,
                        protections.workloads().isOnlyReadyReplica(pod) && !surge,
                        surge,
                        move.reason(),
                        move.undone(),
                        pod.status().ready(),
                        references.controllerOf(pod, surge),
                        references.selectorOf(pod, surge),
                        references.created(placement.nodes().get(from))),
                from,
                placed));
    }

    private Optional<Obstacle> add(Step step, int node) {
        return redo(new ResolvedStep(step, node, null));
    }

    /** Adds a step as it stands, with everything falling as expected. */
    public Optional<Obstacle> redo(ResolvedStep resolved) {
        while (wave.number() < resolved.step().wave()) {
            wave.advance();
        }
        resolvedSteps.add(resolved);
        int mostBefore = mostCordoned;
        placement.onRollBack(() -> {
            resolvedSteps.remove(resolvedSteps.size() - 1);
            mostCordoned = mostBefore;
        });
        if (resolved.pod() == null || !(resolved.step() instanceof Step.Evict evict)) {
            Optional<Obstacle> obstacle = resolved.play(rehearsal, TieBreaker.EXPECTED);
            mostCordoned = Math.max(mostCordoned, placement.cordoned().cardinality());
            return obstacle;
        }
        Pod pod = resolved.pod().pod();
        wave.spend(resolved.pod());
        evictionLimits.countEviction(resolved.node(), pod.namespace());
        if (evict.certainty() != Step.Certainty.EXACT || rehearsal.pending().compete()) {
            becomeUncertain();
        }
        return rehearsal.evict(
                resolved.pod(),
                evict.surge(),
                TieBreaker.expecting(placement.nodes().numberOf(evict.to())));
    }

    /** Runs a change, and rolls it back if it meets an obstacle. */
    public Optional<Obstacle> attempt(Supplier<Optional<Obstacle>> change) {
        int mark = placement.mark();
        Optional<Obstacle> obstacle = change.get();
        if (obstacle.isPresent()) {
            placement.rollBack(mark);
        }
        return obstacle;
    }

    /** Runs a change only to see whether it would meet an obstacle. */
    public Optional<Obstacle> suppose(Supplier<Optional<Obstacle>> change) {
        int mark = placement.mark();
        Optional<Obstacle> obstacle = change.get();
        placement.rollBack(mark);
        return obstacle;
    }

    private void becomeUncertain() {
        if (!uncertain) {
            uncertain = true;
            placement.onRollBack(() -> uncertain = false);
        }
    }
}
