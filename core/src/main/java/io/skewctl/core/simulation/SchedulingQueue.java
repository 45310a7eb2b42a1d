package io.skewctl.core.simulation;

import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.report.Allow;
import io.skewctl.core.scheduler.Decision;
import io.skewctl.core.scheduler.FilterDependencies;
import io.skewctl.core.scheduler.Preemption;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.simulation.Contenders.Contender;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pods that wait for a node, and take any room that opens. */
final class SchedulingQueue {
    private final Scheduler scheduler;
    private final Placement placement;
    private final Controllers controllers;
    private final EvictionApi evictionApi;
    private final Preemption preemption;
    private final Map<PodClass, Boolean> contends = new HashMap<>();
    private final Map<PodClass, FilterDependencies> dependenciesByClass = new HashMap<>();
    private final boolean preemptsPlaceholders;
    private int knownTerms;
    private long nodesAsked;
    private List<PlacedPod> knownWaiting = List.of();
    private int knownLowestPriority;
    private @Nullable Contenders contenders;

    /**
     * What has changed since no waiting pod could bind or preempt. Only that needs another look.
     *
     * @param opened a node that may have more room than it had, or {@link PlacedPod#NOWHERE}
     * @param affects whether a pod that depends on this may have new prospects on any node
     */
    record Change(int opened, Predicate<FilterDependencies> affects) {
        /** Before the first look, every pod may have prospects anywhere. */
        static final Change UNKNOWN = new Change(PlacedPod.NOWHERE, dependencies -> true);
    }

    SchedulingQueue(
            Scheduler scheduler, Controllers controllers, EvictionApi evictionApi, boolean preemptsPlaceholders) {
        this.evictionApi = evictionApi;
        this.controllers = controllers;
        this.preemptsPlaceholders = preemptsPlaceholders;
        this.scheduler = scheduler;
        placement = scheduler.placement();
        preemption = new Preemption(scheduler);
        // Asked now, before a cordon makes a node look unsuitable for good.
        placement
                .waiting()
                .forEach(pod -> contends.computeIfAbsent(
                        pod.podClass(),
                        podClass -> !podClass.spec().gated()
                                && scheduler.filter(podClass).couldEverFit()));
    }

    Preemption preemption() {
        return preemption;
    }

    /** How often a step has had a node looked at for a waiting pod. */
    long nodesAsked() {
        return nodesAsked;
    }

    @SuppressWarnings("ReferenceEquality") // The placement hands out one instance until the pods change.
    Contenders contenders() {
        // A new class of pods may bring a term that bears on a waiting pod.
        boolean newTerms = knownTerms != placement.index().carriedTerms();
        if (newTerms) {
            knownTerms = placement.index().carriedTerms();
            dependenciesByClass.clear();
        }
        int lowestPriority = placement.index().lowestPriority();
        if (contenders == null
                || newTerms
                || knownWaiting != placement.waiting()
                || knownLowestPriority != lowestPriority) {
            knownLowestPriority = lowestPriority;
            knownWaiting = placement.waiting();
            Set<PodClass> seen = new HashSet<>();
            List<Contender> all = knownWaiting.stream()
                    .filter(pod -> contends.getOrDefault(pod.podClass(), true) && seen.add(pod.podClass()))
                    .sorted(Comparator.comparingInt(
                                    (PlacedPod pod) -> pod.podClass().spec().priority())
                            .reversed())
                    .map(pod -> new Contender(
                            pod,
                            dependenciesByClass.computeIfAbsent(pod.podClass(), scheduler::dependenciesOf),
                            scheduler.roomFor(pod.podClass())))
                    .toList();
            contenders = new Contenders(all, scheduler, preemption);
        }
        return contenders;
    }

    /** False if no waiting pod could bind or preempt because this pod terminates or goes. */
    boolean contendsFor(PlacedPod pod, Predicate<FilterDependencies> affects) {
        if (contenders().all().isEmpty()) {
            return false;
        }
        int node = pod.node();
        int mark = placement.mark();
        placement.delete(pod);
        BitSet opened = new BitSet();
        opened.set(node);
        boolean contested = contenders().concernedBy(affects, opened).stream()
                .anyMatch(contender -> affects.test(contender.dependencies()) || mayTake(contender, node));
        placement.rollBack(mark);
        return contested;
    }

    /** Most evictions open too little room, or open it on a cordoned node, and that is quicker to see than to filter. */
    private boolean mayTake(Contender contender, int node) {
        PodClass pod = contender.pod().podClass();
        return (contender.hasRoom().test(node) || preemption.isOpenTo(pod)) && !scheduler.isClosedTo(pod, node);
    }

    /** Binds and preempts until nothing more can happen, as the cluster will before a plan's first step. */
    void open(TieBreaker tieBreaker) {
        for (PlacedPod preemptor = bindAll(Change.UNKNOWN, tieBreaker);
                preemptor != null;
                preemptor = bindAll(Change.UNKNOWN, tieBreaker)) {
            int[] options = preemptionOptions(preemptor);
            PodClass pod = preemptor.podClass();
            // A plan's waves are fixed, so they must hold whichever node is chosen.
            evictionApi.preempt(Arrays.stream(options)
                    .mapToObj(node -> preemption.victims(pod, node))
                    .toList());
            takeNode(preemptor, options[tieBreaker.pick(options.length)], tieBreaker);
        }
    }

    /** Binds the pod in place of its victims. */
    void preempt(PlacedPod preemptor, int node, TieBreaker tieBreaker) {
        evictionApi.preempt(List.of(preemption.victims(preemptor.podClass(), node)));
        takeNode(preemptor, node, tieBreaker);
    }

    private void takeNode(PlacedPod preemptor, int node, TieBreaker tieBreaker) {
        // A pod that was already terminating may keep its room for a long time yet.
        displace(preemption.victims(preemptor.podClass(), node), () -> tieBreaker.pick(2) == 1);
        placement.bind(preemptor, node);
    }

    /** Deletes a preemption's victims, whose replacements join the queue. */
    void displace(List<PlacedPod> victims, BooleanSupplier terminatingEnds) {
        for (PlacedPod victim : victims) {
            if (victim.pod().controller() != null && victim.holdsNode()) {
                placement.enqueue(controllers.recreate(victim));
            }
            if (!victim.isTerminating() || terminatingEnds.getAsBoolean()) {
                placement.delete(victim);
            }
        }
    }

    /** The nodes that a waiting pod may preempt on: the one that it is nominated to, if that will do. */
    int[] preemptionOptions(PlacedPod pod) {
        int[] options = preemption.options(pod.podClass(), placement.present());
        int nominated = pod.nominatedNode();
        return Arrays.binarySearch(options, nominated) >= 0 ? new int[] {nominated} : options;
    }

    /** Lets waiting pods react to a change. Empty unless one would preempt. */
    Optional<Obstacle> react(Change change, TieBreaker tieBreaker) {
        if (placement.waiting().isEmpty()) {
            return Optional.empty();
        }
        for (PlacedPod pod = bindAll(change, tieBreaker); pod != null; pod = bindAll(Change.UNKNOWN, tieBreaker)) {
            Optional<Decision> harmless = preemption.ofPlaceholders(pod.podClass());
            if (harmless.isEmpty() || !preemptsPlaceholders) {
                return Optional.of(new Obstacle(
                        Code.PREEMPTION,
                        "the Pending pod " + pod + " would then preempt other pods",
                        harmless.isEmpty() ? null : Allow.PREEMPTION));
            }
            preempt(pod, tieBreaker.land(harmless.get()), tieBreaker);
        }
        return Optional.empty();
    }

    /** Binds every pod that fits, and returns one of the rest that would preempt. */
    private @Nullable PlacedPod bindAll(Change change, TieBreaker tieBreaker) {
        BitSet opened = new BitSet();
        addIfAny(opened, change.opened());
        List<PodClass> bound = new ArrayList<>();
        while (true) {
            Map<PlacedPod, BitSet> woken = new LinkedHashMap<>();
            for (Contender contender : contenders().concernedBy(change.affects(), opened)) {
                FilterDependencies dependencies = contender.dependencies();
                boolean affected = change.affects().test(dependencies) || dependencies.onAny(bound);
                BitSet reach = affected ? placement.present() : reachOf(contender, opened);
                if (reach != null) {
                    woken.put(contender.pod(), reach);
                    nodesAsked += change.equals(Change.UNKNOWN) ? 0 : reach.cardinality();
                }
            }
            if (woken.isEmpty()) {
                return null;
            }
            List<PlacedPod> fitting = passing(
                            woken,
                            (pod, reach) ->
                                    !scheduler.filter(pod).nodesAmong(reach).isEmpty())
                    .toList();
            if (fitting.isEmpty()) {
                return passing(woken, (pod, reach) -> preemption.options(pod, reach).length > 0)
                        .findFirst()
                        .orElse(null);
            }
            // Back-off can put any of them first, whatever their priorities.
            PlacedPod next = fitting.get(tieBreaker.pick(fitting.size()));
            placement.bind(next, tieBreaker.land(scheduler.decide(next)));
            bound.add(next.podClass());
            // If it landed elsewhere, the room that was held for it is free.
            addIfAny(opened, next.nominatedNode());
        }
    }

    /** Those of the opened nodes that the pod may take, or null if there is none. */
    private @Nullable BitSet reachOf(Contender contender, BitSet opened) {
        BitSet reach = null;
        for (int node = opened.nextSetBit(0); node >= 0; node = opened.nextSetBit(node + 1)) {
            if (mayTake(contender, node)) {
                reach = reach == null ? new BitSet() : reach;
                reach.set(node);
            }
        }
        return reach;
    }

    private static void addIfAny(BitSet opened, int node) {
        if (node >= 0) {
            opened.set(node);
        }
    }

    private static Stream<PlacedPod> passing(Map<PlacedPod, BitSet> woken, BiPredicate<PodClass, BitSet> test) {
        return woken.entrySet().stream()
                .filter(pod -> test.test(pod.getKey().podClass(), pod.getValue()))
                .map(Map.Entry::getKey);
    }
}
