package io.skewctl.core.cluster.pods;

import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.scheduler.FilterDependencies;
import io.skewctl.core.scheduler.Preemption;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.TieBreaker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pods that wait for a node. After a change it tries only those that may now fit. */
public final class SchedulingQueue {
    private static final Comparator<PlacedPod> HIGHEST_PRIORITY_FIRST = Comparator.comparingInt(
                    (PlacedPod pod) -> pod.podClass().priority())
            .reversed();

    private final Scheduler scheduler;
    private final Placement placement;
    private final LivePods pods;
    private final QueueEvents events;
    private final Preemptor preemptor;
    private final Preemption preemption;
    /** The classes that no node of the snapshot could ever take. */
    private final Set<PodClass> hopeless = new HashSet<>();

    private final Map<PodClass, FilterDependencies> dependenciesByClass = new HashMap<>();
    private final int firstVersion;
    private int knownVersion;
    private int knownTerms;
    private int knownLowestPriority;
    private List<PlacedPod> knownWaiting = List.of();
    private @Nullable CompetingPods competing;
    private long work;

    public SchedulingQueue(Scheduler scheduler, LivePods pods, QueueEvents events, Preemptor preemptor) {
        this.scheduler = scheduler;
        this.pods = pods;
        this.events = events;
        this.preemptor = preemptor;
        placement = scheduler.placement();
        preemption = new Preemption(scheduler);
        firstVersion = placement.version();
        // Asked now, before a cordon makes a node look unsuitable for good.
        placement.waiting().stream()
                .map(PlacedPod::podClass)
                .distinct()
                .filter(pod -> !scheduler.filter(pod).couldEverFit())
                .forEach(hopeless::add);
    }

    /** The effort so far, in nodes looked at. */
    public long work() {
        return work;
    }

    /** One waiting pod of each class that some node could take. */
    public List<PlacedPod> competitors() {
        return competing().all().stream().map(CompetingPods.Competitor::pod).toList();
    }

    public boolean hasCompetitors() {
        return !competing().all().isEmpty();
    }

    @SuppressWarnings("ReferenceEquality") // The placement hands out one instance until the pods change.
    private CompetingPods competing() {
        // A new class of pods may bring a term that bears on a waiting pod.
        boolean stale = knownTerms != placement.index().carriedTerms() || knownVersion != placement.version();
        if (stale) {
            knownTerms = placement.index().carriedTerms();
            knownVersion = placement.version();
            dependenciesByClass.clear();
        }
        int lowestPriority = placement.index().lowestPriority();
        if (competing == null
                || stale
                || knownWaiting != placement.waiting()
                || knownLowestPriority != lowestPriority) {
            knownLowestPriority = lowestPriority;
            knownWaiting = placement.waiting();
            Set<PodClass> passedOver = new HashSet<>(knownVersion == firstVersion ? hopeless : Set.of());
            List<CompetingPods.Competitor> all = knownWaiting.stream()
                    .filter(pod -> passedOver.add(pod.podClass())
                            && !pod.podClass().spec().gated())
                    .sorted(HIGHEST_PRIORITY_FIRST)
                    .map(pod -> new CompetingPods.Competitor(
                            pod,
                            dependenciesByClass.computeIfAbsent(pod.podClass(), scheduler::dependenciesOf),
                            scheduler.roomFor(pod.podClass())))
                    .toList();
            competing = new CompetingPods(all, scheduler, preemption);
        }
        return competing;
    }

    /** False if no waiting pod could bind or preempt because this pod terminates or goes, or its replacement comes. */
    public boolean competesWith(PlacedPod pod, PodClass replacement) {
        if (!hasCompetitors()) {
            return false;
        }
        int node = pod.node();
        BitSet opened = new BitSet();
        opened.set(node);
        return placement.journal().trial(() -> {
            placement.delete(pod);
            return competing().concernedBy(false, opened).stream()
                    .anyMatch(other -> other.dependencies().on(pod.podClass())
                            || other.dependencies().on(replacement)
                            || mayTake(other, node));
        });
    }

    /** Most evictions open too little room, or open it on a cordoned node, and that is quicker to see than to filter. */
    private boolean mayTake(CompetingPods.Competitor competitor, int node) {
        PodClass pod = competitor.pod().podClass();
        return (competitor.hasRoom().test(node) || preemption.isOpenTo(pod)) && !scheduler.isClosedTo(pod, node);
    }

    /** One pod of each class that the change may have helped, with the nodes on which it may have. */
    private Map<PlacedPod, BitSet> wokenBy(QueueEvents.Change change) {
        Map<PlacedPod, BitSet> woken = new LinkedHashMap<>();
        for (CompetingPods.Competitor competitor :
                competing().concernedBy(change.isAnything() || !change.added.isEmpty(), change.opened)) {
            BitSet reach = change.affects(competitor.dependencies())
                            || change.added.contains(competitor.pod().podClass())
                    ? placement.present()
                    : reachOf(competitor, change.opened);
            if (reach != null) {
                woken.put(competitor.pod(), reach);
            }
        }
        return woken;
    }

    /** Those of the opened nodes that the pod may take, or null if there is none. */
    private @Nullable BitSet reachOf(CompetingPods.Competitor competitor, BitSet opened) {
        BitSet reach = null;
        for (int node = opened.nextSetBit(0); node >= 0; node = opened.nextSetBit(node + 1)) {
            if (mayTake(competitor, node)) {
                reach = reach == null ? new BitSet() : reach;
                reach.set(node);
            }
        }
        return reach;
    }

    /** One pass through the queue, in which pods bind or preempt. False if none found a node. */
    public boolean schedule(TieBreaker tieBreaker) {
        if (!placement.hasWaitingPods()) {
            return false;
        }
        Set<PodClass> untried = wokenBy(events.takeInto(new QueueEvents.Change())).keySet().stream()
                .map(PlacedPod::podClass)
                .collect(Collectors.toCollection(HashSet::new));
        if (untried.isEmpty()) {
            return false;
        }
        List<PlacedPod> queue = new ArrayList<>(placement.waiting());
        if (queue.stream()
                                .map(pod -> placement.snapshot().workloadOf(pod.pod()))
                                .distinct()
                                .limit(2)
                                .count()
                        > 1
                && tieBreaker.pick(2) == 1) {
            // Controllers run side by side, and back-off reorders the pods that have waited.
            Collections.rotate(queue, tieBreaker.pick(queue.size()));
        }
        queue.sort(HIGHEST_PRIORITY_FIRST);
        boolean progress = false;
        for (PlacedPod pod : queue) {
            if (untried.contains(pod.podClass())) {
                if (place(pod, tieBreaker)) {
                    progress = true;
                } else {
                    untried.remove(pod.podClass());
                }
            }
        }
        return progress;
    }

    private boolean place(PlacedPod pod, TieBreaker tieBreaker) {
        work += placement.nodes().size() + SearchBudget.PER_DECISION;
        BitSet feasible = scheduler.filter(pod.podClass()).nodes();
        if (!feasible.isEmpty()) {
            int nominated = pod.nominatedNode();
            pods.bind(
                    pod,
                    nominated >= 0 && feasible.get(nominated)
                            ? nominated
                            : tieBreaker.land(scheduler, pod.podClass(), feasible));
            return true;
        }
        Optional<Preemptor.Candidate> choice = preemptor.choose(pod.podClass(), tieBreaker);
        choice.ifPresent(candidate -> preemptor.preempt(pod, candidate, () -> true));
        return choice.isPresent();
    }

    /**
     * Binds every pod that fits, and returns one of the rest that would preempt. A plan must hold however back-off orders
     * the pods, so here any of them may come first, whatever its priority.
     */
    public @Nullable PlacedPod bindInAnyOrder(TieBreaker tieBreaker) {
        QueueEvents.Change change = new QueueEvents.Change();
        while (placement.hasWaitingPods()) {
            Map<PlacedPod, BitSet> woken = wokenBy(events.takeInto(change));
            if (woken.isEmpty()) {
                return null;
            }
            work += change.isAnything()
                    ? 0
                    : woken.values().stream().mapToLong(BitSet::cardinality).sum();
            List<PlacedPod> fitting = passing(
                            woken,
                            (pod, reach) ->
                                    !scheduler.filter(pod).nodesAmong(reach).isEmpty())
                    .toList();
            if (fitting.isEmpty()) {
                return passing(woken, preemption::hasOption).findFirst().orElse(null);
            }
            PlacedPod next = fitting.get(tieBreaker.pick(fitting.size()));
            pods.bind(next, tieBreaker.land(scheduler.decide(next)));
        }
        return null;
    }

    private static Stream<PlacedPod> passing(Map<PlacedPod, BitSet> woken, BiPredicate<PodClass, BitSet> test) {
        return woken.entrySet().stream()
                .filter(pod -> test.test(pod.getKey().podClass(), pod.getValue()))
                .map(Map.Entry::getKey);
    }
}
