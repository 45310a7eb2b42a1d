package io.skewctl.core.simulation;

import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.policy.Protections;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.report.Allow;
import io.skewctl.core.scheduler.Decision;
import io.skewctl.core.scheduler.Feasibility;
import io.skewctl.core.scheduler.FilterDependencies;
import io.skewctl.core.scheduler.Preemption;
import io.skewctl.core.scheduler.Scheduler;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A small cluster of its own: controllers, a scheduling queue and the Eviction API over one placement. The Pending pods
 * react to each step. A step that breaks a promise returns the obstacle and leaves the placement half changed, for the
 * caller to roll back.
 */
public final class Simulation {

    private static final String WHILE_RUNNING = " while the pod still runs";

    private final Scheduler scheduler;
    private final Placement placement;
    private final SchedulingQueue queue;
    private final Controllers controllers;
    private final EvictionApi evictionApi;
    private final boolean preemptsPlaceholders;
    private final UnfitNodes unfitNodes;
    private long work;

    public Simulation(Scheduler scheduler) {
        this(scheduler, Protections.DEFAULT);
    }

    /** The protections say where a replacement may land, and whom it may preempt. */
    public Simulation(Scheduler scheduler, Protections protections) {
        preemptsPlaceholders = protections.allows(Allow.PREEMPTION);
        this.scheduler = scheduler;
        placement = scheduler.placement();
        controllers = new Controllers(scheduler);
        unfitNodes = new UnfitNodes(placement, controllers, protections);
        evictionApi = new EvictionApi(placement);
        queue = new SchedulingQueue(scheduler, controllers, evictionApi, preemptsPlaceholders);
    }

    public Controllers controllers() {
        return controllers;
    }

    public EvictionApi evictionApi() {
        return evictionApi;
    }

    public UnfitNodes unfitNodes() {
        return unfitNodes;
    }

    public Preemption preemption() {
        return queue.preemption();
    }

    /** The present state, as a snapshot that every command can read. */
    public Snapshot toSnapshot() {
        return SimulatedSnapshot.of(placement);
    }

    /** Makes room for the pod as preemption would, and returns the victims. */
    public List<PlacedPod> makeRoom(PodClass pod, int node) {
        List<PlacedPod> victims = queue.preemption().victims(pod, node);
        queue.displace(victims, () -> true);
        return victims;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public Placement placement() {
        return placement;
    }

    /** The effort so far, in nodes looked at. Searches are bounded by this, so that no result depends on the clock. */
    public long work() {
        return work + queue.nodesAsked();
    }

    public boolean hasCompetingPendingPods() {
        return !queue.contenders().all().isEmpty();
    }

    /** The Pending pods that can preempt right now, with the nodes on which they can. */
    public Map<PlacedPod, int[]> imminentPreemptions() {
        Map<PlacedPod, int[]> found = new LinkedHashMap<>();
        for (Contenders.Contender contender : queue.contenders().all()) {
            PlacedPod pod = contender.pod();
            int[] options =
                    scheduler.filter(pod.podClass()).nodes().isEmpty() ? queue.preemptionOptions(pod) : new int[0];
            if (options.length > 0) {
                found.put(pod, options);
            }
        }
        return found;
    }

    /** What happens before the first step: Pending pods take whatever they can. */
    public void open(TieBreaker tieBreaker) {
        work += (long) placement.waiting().size() * (placement.nodes().size() + SearchBudget.PER_DECISION);
        queue.open(tieBreaker);
    }

    public Optional<Obstacle> cordon(int node, TieBreaker tieBreaker) {
        placement.setCordoned(node, true);
        return react(PlacedPod.NOWHERE, FilterDependencies::onCordons, tieBreaker);
    }

    public Optional<Obstacle> uncordon(int node, TieBreaker tieBreaker) {
        placement.setCordoned(node, false);
        return react(node, FilterDependencies::onCordons, tieBreaker);
    }

    /** A spare node joins, and its daemons start before any other pod can take their room. */
    public Optional<Obstacle> provision(int node, TieBreaker tieBreaker) {
        placement.join(node);
        return controllers.startDaemons(node).or(() -> react(node, FilterDependencies::onOtherNodes, tieBreaker));
    }

    public Optional<Obstacle> remove(int node, TieBreaker tieBreaker) {
        Optional<Obstacle> occupied = occupantOf(node);
        if (occupied.isPresent()) {
            return occupied;
        }
        placement.remove(node);
        return react(PlacedPod.NOWHERE, FilterDependencies::onOtherNodes, tieBreaker);
    }

    /** A pod that would have to leave before the node could go. */
    public Optional<Obstacle> occupantOf(int node) {
        return placement.podsToEvict(node).stream()
                .min(Comparator.comparing(pod -> pod.pod().id()))
                .map(pod -> new Obstacle(
                        Code.OCCUPIED, "the node would hold " + (pod.isOriginal() ? "" : "the replacement of ") + pod));
    }

    /** Evicts a pod and binds its replacement. Landing back on its node is for the caller to rule out. */
    public Optional<Obstacle> evict(PlacedPod pod, TieBreaker tieBreaker) {
        return evict(pod, /* surge= */ false, tieBreaker);
    }

    /** With a {@code surge}, the replacement must find room while the pod still runs. */
    public Optional<Obstacle> evict(PlacedPod pod, boolean surge, TieBreaker tieBreaker) {
        List<TieBreaker.Timing> timings = timings(pod, surge);
        LandingWatch watch = new LandingWatch(tieBreaker, unfitNodes, pod);
        return evict(pod, timings.get(tieBreaker.pick(timings.size())), watch, tieBreaker)
                .or(watch::obstacle);
    }

    /** Where kube-scheduler could put the replacement, whether or not it could run there. */
    public LandingForecast forecast(PlacedPod pod, boolean surge) {
        List<Decision> decisions = new ArrayList<>();
        TieBreaker recording = new TieBreaker() {
            @Override
            public int pick(int options) {
                return 0;
            }

            @Override
            public int land(Scheduler unused, PodClass replacement, BitSet feasible) {
                decisions.add(scheduler.decide(replacement, feasible));
                return decisions.get(decisions.size() - 1).candidates()[0];
            }

            @Override
            public int preempt(Decision options) {
                decisions.add(options);
                return options.candidates()[0];
            }
        };
        for (TieBreaker.Timing timing : timings(pod, surge)) {
            int mark = placement.mark();
            Optional<Obstacle> obstacle = evict(pod, timing, recording, TieBreaker.EXPECTED);
            placement.rollBack(mark);
            if (obstacle.isPresent()) {
                return new LandingForecast(decisions, obstacle.get());
            }
        }
        return new LandingForecast(decisions, null);
    }

    /** The filter that would keep the pod's replacement off all of these nodes, if one would. */
    public Optional<Obstacle> refusal(PlacedPod pod, boolean surge, BitSet nodes, String consequence) {
        int mark = placement.mark();
        if (surge) {
            outdate(pod);
        } else {
            placement.delete(pod);
        }
        Optional<Obstacle> refusal = refusal(
                scheduler.filter(controllers.replacementOf(pod)), nodes, consequence + (surge ? WHILE_RUNNING : ""));
        placement.rollBack(mark);
        return refusal;
    }

    private Optional<Obstacle> refusal(Feasibility feasibility, BitSet nodes, String consequence) {
        return feasibility
                .lastRefusal(nodes)
                .map(refusal -> Obstacle.ofFilter(
                        refusal.plugin(),
                        consequence + " (" + placement.nodes().name(refusal.node()) + ": "
                                + refusal.reasons().get(0) + ")"));
    }

    /** The timings that can end differently for this pod. */
    private List<TieBreaker.Timing> timings(PlacedPod pod, boolean surge) {
        if (surge) {
            return List.of(TieBreaker.Timing.SURGE);
        }
        PodClass replacement = controllers.replacementOf(pod);
        boolean contested = queue.contendsFor(pod, affectedBy(pod, replacement));
        if (Controllers.reusesName(pod.pod())) {
            return contested
                    ? List.of(TieBreaker.Timing.GONE_AND_CONTESTED, TieBreaker.Timing.GONE)
                    : List.of(TieBreaker.Timing.GONE);
        }
        if (contested) {
            return List.of(TieBreaker.Timing.OVERLAP, TieBreaker.Timing.GONE, TieBreaker.Timing.GONE_AND_CONTESTED);
        }
        boolean oldPodMatters = !scheduler.isClosedTo(replacement, pod.node())
                || !replacement.spec().affinity().isEmpty()
                || !replacement.spec().antiAffinity().isEmpty()
                || replacement.holdsPortsOrVolumes();
        return oldPodMatters
                ? List.of(TieBreaker.Timing.OVERLAP, TieBreaker.Timing.GONE)
                : List.of(TieBreaker.Timing.OVERLAP);
    }

    private Optional<Obstacle> evict(PlacedPod pod, TieBreaker.Timing timing, TieBreaker landing, TieBreaker others) {
        Optional<Obstacle> spent = evictionApi.afterPreemption(pod.pod());
        if (spent.isPresent()) {
            return spent;
        }
        int from = pod.node();
        PodClass replacement = controllers.replacementOf(pod);
        work += placement.nodes().size() + SearchBudget.PER_DECISION;
        Predicate<FilterDependencies> affects = affectedBy(pod, replacement);
        if (timing == TieBreaker.Timing.SURGE) {
            return evictionApi.afterPreemptionAndSurge(pod.pod()).or(() -> surge(pod, affects, landing, others));
        }
        placement.terminate(pod);
        Optional<Obstacle> obstacle =
                timing == TieBreaker.Timing.GONE ? Optional.empty() : react(PlacedPod.NOWHERE, affects, others);
        if (obstacle.isPresent()) {
            return obstacle;
        }
        BitSet feasible = timing == TieBreaker.Timing.OVERLAP
                ? scheduler.filter(replacement).nodes()
                : new BitSet();
        if (feasible.isEmpty()) {
            if (timing == TieBreaker.Timing.OVERLAP && wouldPreempt(replacement)) {
                return preemptFor(pod, pod, from, landing, others);
            }
            placement.delete(pod);
            obstacle = timing == TieBreaker.Timing.GONE ? Optional.empty() : react(from, affects, others);
            if (obstacle.isPresent()) {
                return obstacle;
            }
            feasible = scheduler.filter(replacement).nodes();
        }
        if (feasible.isEmpty()) {
            return queue.preemption().ofPlaceholders(replacement).isPresent()
                    ? preemptFor(pod, pod, from, landing, others)
                    : Optional.of(stranded(replacement, from, ""));
        }
        placement.bind(controllers.recreate(pod), landing.land(scheduler, replacement, feasible));
        placement.delete(pod);
        return react(from, affects, others);
    }

    private static Predicate<FilterDependencies> affectedBy(PlacedPod pod, PodClass replacement) {
        return dependencies -> dependencies.on(pod.podClass()) || dependencies.on(replacement);
    }

    private Optional<Obstacle> surge(
            PlacedPod pod, Predicate<FilterDependencies> affects, TieBreaker landing, TieBreaker others) {
        int from = pod.node();
        PodClass replacement = controllers.replacementOf(pod);
        PlacedPod running = outdate(pod);
        Optional<Obstacle> obstacle = react(PlacedPod.NOWHERE, affects, others);
        if (obstacle.isPresent()) {
            return obstacle;
        }
        BitSet feasible = scheduler.filter(replacement).nodes();
        if (feasible.isEmpty()) {
            return queue.preemption().ofPlaceholders(replacement).isPresent()
                    ? preemptFor(pod, running, from, landing, others)
                    : Optional.of(stranded(replacement, from, WHILE_RUNNING));
        }
        placement.bind(controllers.recreate(pod), landing.land(scheduler, replacement, feasible));
        // The Pending pods have a turn while both run, and another once the old one is gone.
        return react(PlacedPod.NOWHERE, affects, others).or(() -> {
            placement.delete(running);
            return react(from, affects.or(dependencies -> dependencies.on(running.podClass())), others);
        });
    }

    /**
     * Sets the pod apart from its replacement's revision. What is returned holds the pod's room, and counts for every rule
     * that does not select by {@code pod-template-hash}.
     */
    private PlacedPod outdate(PlacedPod pod) {
        int node = pod.node();
        Pod outdated = pod.podClass().sample().withoutTemplateHash();
        PlacedPod running = placement.create(pod.pod(), placement.index().classOf(outdated));
        placement.delete(pod);
        placement.bind(running, node);
        return running;
    }

    /** The pod's replacement has found no room, and can preempt. {@code leaving} is what still holds the pod's room. */
    private Optional<Obstacle> preemptFor(
            PlacedPod pod, PlacedPod leaving, int from, TieBreaker landing, TieBreaker others) {
        PodClass replacement = controllers.replacementOf(pod);
        Optional<Decision> harmless = queue.preemption().ofPlaceholders(replacement);
        if (harmless.isEmpty()) {
            return Optional.of(
                    new Obstacle(Code.PREEMPTION, "its replacement would find no room and preempt other pods"));
        }
        if (!preemptsPlaceholders) {
            return Optional.of(new Obstacle(
                    Code.PREEMPTION,
                    "its replacement would find no room and preempt pods of negative priority",
                    Allow.PREEMPTION));
        }
        queue.preempt(controllers.recreate(pod), landing.preempt(harmless.get()), others);
        placement.delete(leaving);
        return react(from, dependencies -> true, others);
    }

    private boolean wouldPreempt(PodClass pod) {
        return queue.preemption().options(pod, placement.present()).length > 0;
    }

    private Obstacle stranded(PodClass replacement, int from, String when) {
        BitSet others = (BitSet) placement.present().clone();
        others.clear(from);
        return refusal(scheduler.filter(replacement), others, "its replacement would fit on no other node" + when)
                .orElse(new Obstacle(Code.NO_OTHER_NODE, "there is no other node for its replacement"));
    }

    private Optional<Obstacle> react(int opened, Predicate<FilterDependencies> affects, TieBreaker tieBreaker) {
        work += (long) placement.waiting().size() * SearchBudget.PER_DECISION / 3;
        return queue.react(new SchedulingQueue.Change(opened, affects), tieBreaker);
    }
}
