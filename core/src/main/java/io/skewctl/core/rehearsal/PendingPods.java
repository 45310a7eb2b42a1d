package io.skewctl.core.rehearsal;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.cluster.pods.Preemptor;
import io.skewctl.core.model.Pod;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.ByPodClass;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.report.Allow;
import io.skewctl.core.scheduler.Decision;
import io.skewctl.core.scheduler.TieBreaker;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** What the Pending pods do while a plan is rehearsed. Once it has begun, they must preempt nothing that matters. */
public final class PendingPods {
    private final Cluster cluster;
    private final Placement placement;
    private final Preemptor preemptor;
    private final boolean preemptsPlaceholders;
    /** The possible victims that belong to OrderedReady StatefulSets. */
    private final Set<PlacedPod> orderedVictims = new LinkedHashSet<>();

    private final ByPodClass<Boolean> ordered;

    private long work;

    PendingPods(Cluster cluster, boolean preemptsPlaceholders) {
        this.cluster = cluster;
        this.preemptsPlaceholders = preemptsPlaceholders;
        placement = cluster.placement();
        preemptor = cluster.preemptor();
        ordered = new ByPodClass<>(pod -> cluster.placement().snapshot().isOrderedReady(pod.sample()));
    }

    long work() {
        return work + cluster.queue().work();
    }

    boolean mayPreemptPlaceholders() {
        return preemptsPlaceholders;
    }

    /** Whether any could take room that a plan opens. */
    public boolean compete() {
        return cluster.queue().hasCompetitors();
    }

    /** Those that can preempt right now, with the nodes on which they can. */
    public Map<PlacedPod, int[]> imminentPreemptions() {
        Map<PlacedPod, int[]> found = new LinkedHashMap<>();
        for (PlacedPod pod : cluster.queue().competitors()) {
            int[] options =
                    cluster.scheduler().filter(pod.podClass()).nodes().isEmpty() ? preemptor.options(pod) : new int[0];
            if (options.length > 0) {
                found.put(pod, options);
            }
        }
        return found;
    }

    /** The pods that one of those outranks on such a node, each with the first that does. */
    public Map<PlacedPod, PlacedPod> possibleVictims() {
        Map<PlacedPod, PlacedPod> victims = new LinkedHashMap<>();
        // They come by falling priority, so the first on a node outranks all that the later ones do.
        BitSet seen = new BitSet();
        imminentPreemptions().forEach((preemptor, nodes) -> {
            for (int node : nodes) {
                if (!seen.get(node)) {
                    seen.set(node);
                    placement.podsOn(node).stream()
                            .filter(pod -> pod.podClass().priority()
                                    < preemptor.podClass().priority())
                            .forEach(pod -> victims.put(pod, preemptor));
                }
            }
        });
        return victims;
    }

    /** They bind and preempt until nothing more can happen, as they will before a plan's first step. */
    public void open(TieBreaker tieBreaker) {
        work += (long) placement.waiting().size() * (placement.nodes().size() + SearchBudget.PER_DECISION);
        cluster.retryWaitingPods();
        for (PlacedPod pod = cluster.queue().bindInAnyOrder(tieBreaker);
                pod != null;
                pod = cluster.queue().bindInAnyOrder(tieBreaker)) {
            // A plan's waves are fixed, so they must hold whichever node is chosen.
            int[] options = preemptor.options(pod);
            if (options.length == 0) {
                return;
            }
            preempt(pod, options, tieBreaker.pick(options.length), tieBreaker);
        }
    }

    /** Lets them react to what has happened. Empty unless one would preempt. */
    Optional<Obstacle> react(TieBreaker tieBreaker) {
        if (!placement.hasWaitingPods()) {
            return Optional.empty();
        }
        work += (long) placement.waiting().size() * SearchBudget.PER_DECISION / 3;
        for (PlacedPod pod = cluster.queue().bindInAnyOrder(tieBreaker);
                pod != null;
                pod = cluster.queue().bindInAnyOrder(tieBreaker)) {
            Optional<Decision> harmless = preemptor.ofPlaceholders(pod.podClass());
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

    /** Binds the pod in place of its victims, whose replacements join the queue. Returns the victims. */
    public List<PlacedPod> preempt(PlacedPod pod, int node, TieBreaker tieBreaker) {
        return preempt(pod, new int[] {node}, 0, tieBreaker);
    }

    private List<PlacedPod> preempt(PlacedPod pod, int[] nodes, int chosen, TieBreaker tieBreaker) {
        List<Preemptor.Candidate> candidates = preemptor.on(nodes, pod.podClass(), TieBreaker.EXPECTED);
        List<List<PlacedPod>> alternatives =
                candidates.stream().map(Preemptor.Candidate::victims).toList();
        List<PlacedPod> victims = alternatives.get(chosen);
        cluster.budgets().allowFor(victims, alternatives);
        alternatives.stream()
                .flatMap(List::stream)
                .filter(victim -> ordered.get(victim.podClass()))
                .forEach(victim -> placement.journal().add(orderedVictims, victim));
        List<PlacedPod> replaced = victims.stream()
                .filter(victim -> victim.pod().controller() != null && victim.holdsNode())
                .toList();
        // A pod that was already terminating may keep its room for a long time yet.
        preemptor.preempt(pod, candidates.get(chosen), () -> tieBreaker.pick(2) == 1);
        replaced.forEach(victim -> cluster.pods().replace(victim).ifPresent(cluster.pods()::enqueue));
        cluster.retryWaitingPods();
        return victims;
    }

    /** A plan does not wait for a preemption's victims, and an OrderedReady StatefulSet does. */
    Optional<Obstacle> holdsUp(Pod pod) {
        for (PlacedPod placed : orderedVictims) {
            Pod victim = placed.pod();
            if (Objects.equals(victim.controller(), pod.controller()) && victim.ordinal() < pod.ordinal()) {
                return Optional.of(new Obstacle(
                        Code.ORDERED_READY,
                        "its StatefulSet would not recreate it once " + victim.id() + " is preempted"));
            }
        }
        return Optional.empty();
    }
}
