package io.skewctl.core.verify;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.concurrent.Background;
import io.skewctl.core.disruption.EvictionLimits;
import io.skewctl.core.disruption.EvictionProtections;
import io.skewctl.core.disruption.NeededNodes;
import io.skewctl.core.disruption.RequiredAffinity;
import io.skewctl.core.disruption.WaveBudgets;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.policy.Protections;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.rehearsal.LandingForecast;
import io.skewctl.core.rehearsal.Manifests;
import io.skewctl.core.rehearsal.Rehearsal;
import io.skewctl.core.rehearsal.ResolvedStep;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.TieBreaker;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges finished steps against a snapshot, on a placement of its own that no search has touched. */
public final class Verifier {

    private final Placement placement;
    private final Rehearsal rehearsal;
    private final EvictionProtections protections;
    private final NeededNodes neededNodes;
    private final RequiredAffinity affinity;
    private final WaveBudgets wave;
    private final EvictionLimits limits;
    private final Policy policy;
    private final List<Step> steps;
    private final Set<String> drained;
    private final Map<String, PlacedPod> pods = new HashMap<>();
    private final Set<String> evicted = new HashSet<>();
    private final List<ResolvedStep> resolvedSteps = new ArrayList<>();

    private Verifier(Snapshot snapshot, SchedulerConfig config, Policy policy, List<Step> steps, Set<String> drained) {
        Protections protections = policy.protections();
        rehearsal = rehearsalOf(snapshot, config, policy, steps);
        placement = rehearsal.placement();
        this.protections = new EvictionProtections(rehearsal.cluster(), protections);
        neededNodes = new NeededNodes(
                rehearsal,
                this.protections,
                policy.consolidation().reserve().minNodes(),
                !Step.only(Step.Remove.class, steps).isEmpty());
        limits = new EvictionLimits(placement, policy.limits());
        wave = new WaveBudgets(rehearsal, this.protections.workloads(), protections.noDowntime());
        BitSet emptied = new BitSet();
        Stream.concat(
                        drained.stream(),
                        Step.only(Step.Remove.class, steps).stream().map(Step::node))
                .mapToInt(placement.nodes()::numberOf)
                .filter(node -> node >= 0)
                .forEach(emptied::set);
        affinity = new RequiredAffinity(placement, emptied);
        this.policy = policy;
        this.steps = steps;
        this.drained = drained;
        placement.originals().forEach(pod -> pods.put(pod.pod().id(), pod));
    }

    /** On the snapshot, with a number for each node that the steps add. */
    private static Rehearsal rehearsalOf(Snapshot snapshot, SchedulerConfig config, Policy policy, List<Step> steps) {
        Set<String> names = snapshot.nodes().stream().map(Node::name).collect(Collectors.toCollection(HashSet::new));
        Placement placement = new Placement(
                snapshot,
                Step.only(Step.Provision.class, steps).stream()
                        .filter(step -> names.add(step.node()))
                        .map(step -> Manifests.toNode(step.manifest()))
                        .toList());
        return new Rehearsal(new Cluster(new Scheduler(placement, config)), policy.protections());
    }

    /** {@code drained} names the nodes that are meant to end empty and cordoned. */
    public static Verdict verify(
            Snapshot snapshot, SchedulerConfig config, Policy policy, List<Step> steps, Set<String> drained) {
        if (steps.isEmpty() && drained.isEmpty()) {
            return new Verdict.Holds(Plan.Assurance.PROVED, 0);
        }
        Verifier first = new Verifier(snapshot, config, policy, steps, drained);
        int nodes = snapshot.nodes().size();
        boolean small = nodes <= SearchBudget.NODES_FOR_TWO_THREADS
                || (long) steps.size() * nodes < SearchBudget.WORK_FOR_TWO_THREADS;
        return first.followExpectedPath()
                .or(() -> first.prover().proveWithoutReplays())
                .orElseGet(() -> small
                        ? first.replayInHalves(() -> rehearsalOf(snapshot, config, policy, steps))
                        : first.prover().replay(0, 1));
    }

    /** Always two, whatever the number of cores, so that every machine runs the same seeds. */
    private Verdict replayInHalves(Supplier<Rehearsal> fresh) {
        Supplier<Verdict> second = Background.start(() -> proverOn(fresh.get()).replay(1, 2));
        Verdict one = prover().replay(0, 2);
        Verdict other = second.get();
        if (one instanceof Verdict.Holds half && other instanceof Verdict.Holds rest) {
            return new Verdict.Holds(Plan.Assurance.REHEARSED, half.replays() + rest.replays());
        }
        return one instanceof Verdict.Breaks ? one : other;
    }

    /** For the checked steps on a placement of the same snapshot, whose nodes have the same numbers. */
    private Prover proverOn(Rehearsal twin) {
        IdentityHashMap<Pod, PlacedPod> own = new IdentityHashMap<>();
        twin.placement().originals().forEach(pod -> own.put(pod.pod(), pod));
        List<ResolvedStep> same = resolvedSteps.stream()
                .map(checked -> {
                    PlacedPod pod = checked.pod();
                    return pod == null ? checked : new ResolvedStep(checked.step(), checked.node(), own.get(pod.pod()));
                })
                .toList();
        return Prover.ofWholePlan(twin, same, drainedNodes(), policy.budget());
    }

    private Prover prover() {
        return Prover.ofWholePlan(rehearsal, resolvedSteps, drainedNodes(), policy.budget());
    }

    private int[] drainedNodes() {
        return drained.stream()
                .mapToInt(placement.nodes()::numberOf)
                .filter(node -> node >= 0)
                .sorted()
                .toArray();
    }

    /** Empty if every step holds, in which case the placement is back at the snapshot. */
    private Optional<Verdict> followExpectedPath() {
        rehearsal.pending().open(TieBreaker.EXPECTED);
        for (int index = 0; index < steps.size(); index++) {
            Step step = steps.get(index);
            if (index > 0 && step.wave() != steps.get(index - 1).wave()) {
                wave.advance();
            }
            Optional<Obstacle> obstacle = step.accept(new StepCheck());
            if (obstacle.isPresent()) {
                return Optional.of(new Verdict.Breaks(index, obstacle.get(), true));
            }
        }
        Optional<Verdict> unfinished = unfinished().or(this::undrained);
        placement.rollBack(0);
        return unfinished;
    }

    private Optional<Verdict> unfinished() {
        for (int index = resolvedSteps.size() - 1; index >= 0; index--) {
            int node = resolvedSteps.get(index).node();
            boolean staysCordoned = resolvedSteps.get(index).step() instanceof Step.Cordon
                    && placement.cordoned().get(node);
            Optional<Obstacle> obstacle = drained.contains(placement.nodes().name(node))
                    ? rehearsal.occupantOf(node)
                    : Obstacle.when(staysCordoned, Code.CORDON_LEFT, () -> "no later step lifts this cordon");
            if (obstacle.isPresent()) {
                return Optional.of(new Verdict.Breaks(index, obstacle.get(), true));
            }
        }
        return Optional.empty();
    }

    /** A plan's word that a node ends empty and cordoned is checked even if no step touches the node. */
    private Optional<Verdict> undrained() {
        return drained.stream()
                .sorted()
                .flatMap(name -> whyNotDrained(placement.nodes().numberOf(name)).stream()
                        .<Verdict>map(obstacle -> new Verdict.Undrained(name, obstacle)))
                .findFirst();
    }

    private Optional<Obstacle> whyNotDrained(int node) {
        if (node < 0) {
            return invalid("the node is not in the cluster");
        }
        boolean open = placement.present().get(node)
                && !placement.cordoned().get(node)
                && !placement.nodes().get(node).unschedulable();
        return rehearsal.occupantOf(node).or(() -> open ? invalid("the node would not be cordoned") : Optional.empty());
    }

    /** Checks one step, and carries it out as expected. */
    private final class StepCheck implements Step.Visitor<Optional<Obstacle>> {
        @Override
        public Optional<Obstacle> evict(Step.Evict step) {
            return checkEviction(step);
        }

        @Override
        public Optional<Obstacle> provision(Step.Provision step) {
            int node = placement.nodes().numberOf(step.node());
            return placement.present().get(node)
                    ? invalid("the cluster already has a node of that name")
                    : play(step, node);
        }

        @Override
        public Optional<Obstacle> cordon(Step.Cordon step) {
            return onNode(step, node -> placement.cordoned().get(node) ? Optional.empty() : limits.onCordoning());
        }

        @Override
        public Optional<Obstacle> uncordon(Step.Uncordon step) {
            return onNode(
                    step,
                    node -> Obstacle.when(
                            placement.nodes().get(node).unschedulable(),
                            Code.FOREIGN_CORDON,
                            () -> "someone else has cordoned the node, and this would undo it"));
        }

        @Override
        public Optional<Obstacle> remove(Step.Remove step) {
            return onNode(
                    step,
                    node -> protections
                            .keeps(node)
                            .or(() -> Obstacle.when(
                                    !policy.scope().covers(placement.nodes().get(node)),
                                    Code.OUT_OF_SCOPE,
                                    () -> "it is outside the policy's scope"))
                            .or(() -> wave.poolKeeps(node))
                            .or(() -> neededNodes.keeps(node, placement.present()))
                            .or(() -> disrupt(node)));
        }
    }

    private Optional<Obstacle> checkEviction(Step.Evict step) {
        PlacedPod pod = pods.get(step.pod());
        int from = placement.nodes().numberOf(step.from());
        if (pod == null) {
            return invalid("the pod is not running in this snapshot");
        }
        if (!evicted.add(step.pod())) {
            return Optional.of(new Obstacle(Code.EVICTED_TWICE, "an earlier step evicts the same pod"));
        }
        if (!step.uid().isEmpty()
                && !pod.pod().uid().isEmpty()
                && !step.uid().equals(pod.pod().uid())) {
            return invalid("the pod of that name has been recreated since the plan was made");
        }
        if (from < 0 || pod.node() != from) {
            return invalid("the pod is not on " + step.from());
        }
        Optional<Obstacle> barred = protections.protects(pod, step.surge()).stream()
                .findFirst()
                .or(() -> protections.byScope(pod, List.of(policy.scope())))
                .or(() -> limits.onEvicting(from, pod.pod().namespace()))
                .or(() -> wave.refuses(pod.pod()))
                .or(() -> drained.contains(step.from()) ? disrupt(from) : Optional.empty());
        if (barred.isPresent()) {
            return barred;
        }
        ResolvedStep resolved = new ResolvedStep(step, from, pod);
        resolvedSteps.add(resolved);
        wave.spend(pod);
        limits.countEviction(from, pod.pod().namespace());
        LandingForecast forecast = rehearsal.forecast(pod, step.surge());
        return forecast.obstacle()
                .or(() -> Obstacle.when(forecast.couldLandOn(from), Code.WOULD_RETURN, resolved::returning))
                .or(() -> affinity.domainToStayIn(pod)
                        .filter(domain -> !Arrays.stream(forecast.candidates()).allMatch(domain.nodes()::get))
                        .map(RequiredAffinity.MustStayIn::obstacle))
                .or(() -> {
                    int to = placement.nodes().numberOf(step.to());
                    int[] candidates = forecast.candidates();
                    boolean stillExpected = Arrays.stream(candidates).anyMatch(node -> node == to);
                    return rehearsal.evict(
                            pod,
                            step.surge(),
                            TieBreaker.expecting(stillExpected || candidates.length == 0 ? to : candidates[0]));
                });
    }

    private Optional<Obstacle> onNode(Step step, IntFunction<Optional<Obstacle>> check) {
        int node = placement.nodes().numberOf(step.node());
        return node < 0 || !placement.present().get(node)
                ? invalid("the node is not in the cluster")
                : check.apply(node).or(() -> play(step, node));
    }

    private Optional<Obstacle> play(Step step, int node) {
        ResolvedStep resolved = new ResolvedStep(step, node, null);
        resolvedSteps.add(resolved);
        return resolved.play(rehearsal, TieBreaker.EXPECTED);
    }

    private Optional<Obstacle> disrupt(int node) {
        Optional<Obstacle> obstacle = Obstacle.when(
                !wave.admitsDisruption(node), Code.NODE_POOL, () -> "its NodePool's budget for this wave is spent");
        wave.disrupt(node);
        return obstacle;
    }

    private static Optional<Obstacle> invalid(String reason) {
        return Optional.of(new Obstacle(Code.OUT_OF_DATE, reason));
    }
}
