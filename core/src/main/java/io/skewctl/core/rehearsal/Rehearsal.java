package io.skewctl.core.rehearsal;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.cluster.pods.Budgets;
import io.skewctl.core.cluster.pods.LivePods;
import io.skewctl.core.model.Pod;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.policy.Protections;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.report.Allow;
import io.skewctl.core.scheduler.Decision;
import io.skewctl.core.scheduler.Feasibility;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.TieBreaker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Plays a plan's steps on a cluster, and checks that no eviction is futile. The Pending pods react to each step. A step
 * that breaks a promise returns the obstacle and leaves the cluster half changed, for the caller to roll back.
 *
 * <p>For speed it runs no controller, and asks for each replacement itself. {@code OneClusterTest} checks that this ends
 * as the controllers do.
 */
public final class Rehearsal {
    private static final String WHILE_RUNNING = " while the pod still runs";
    private final Cluster cluster;
    private final Scheduler scheduler;
    private final Placement placement;
    private final LivePods pods;
    private final PendingPods pending;
    private final UnfitNodes unfitNodes;
    /** The replacements of Ready pods that the next wave waits for. */
    private List<PlacedPod> awaited = new ArrayList<>();

    private long work;

    /** The order of events around an eviction. */
    private enum Timing {
        /** The replacement is scheduled while the old pod is still terminating. */
        OVERLAP,
        /** The old pod is gone, and the replacement is first in the queue. */
        GONE,
        /** The old pod is gone, and the Pending pods have had their turn. */
        GONE_AND_CONTESTED,
        /** The old pod runs on until the replacement, which is of a new revision, is Ready. */
        SURGE
    }

    public Rehearsal(Cluster cluster) {
        this(cluster, Protections.DEFAULT);
    }

    /** The protections say where a replacement may land, and whom it may preempt. */
    public Rehearsal(Cluster cluster, Protections protections) {
        this.cluster = cluster;
        scheduler = cluster.scheduler();
        placement = cluster.placement();
        pods = cluster.pods();
        pending = new PendingPods(cluster, protections.allows(Allow.PREEMPTION));
        unfitNodes = new UnfitNodes(cluster, protections);
    }

    public Cluster cluster() {
        return cluster;
    }

    public PendingPods pending() {
        return pending;
    }

    public UnfitNodes unfitNodes() {
        return unfitNodes;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public Placement placement() {
        return placement;
    }

    /** The effort so far, in nodes looked at. Searches are bounded by this, so that no result depends on the clock. */
    public long work() {
        return work + pending.work();
    }

    public Optional<Obstacle> cordon(int node, TieBreaker tieBreaker) {
        cluster.setCordoned(node, true);
        return pending.react(tieBreaker);
    }

    public Optional<Obstacle> uncordon(int node, TieBreaker tieBreaker) {
        cluster.setCordoned(node, false);
        return pending.react(tieBreaker);
    }

    /** A new node joins, and its daemons start before any other pod can take their room. */
    public Optional<Obstacle> provision(int node, TieBreaker tieBreaker) {
        cluster.join(node);
        return new NewNodeDaemons(cluster, node).start().or(() -> pending.react(tieBreaker));
    }

    public Optional<Obstacle> remove(int node, TieBreaker tieBreaker) {
        return occupantOf(node).or(() -> {
            cluster.remove(node);
            return pending.react(tieBreaker);
        });
    }

    /** The wave ends. A replacement is not counted on to be Ready if its pod was not. */
    public void awaitReady() {
        List<PlacedPod> ended = awaited;
        awaited = new ArrayList<>();
        placement.onRollBack(() -> awaited = ended);
        for (PlacedPod pod : ended) {
            cluster.budgets().await(pod.podClass(), -1);
            pods.becomeReady(pod);
        }
    }

    /** Why what has happened so far leaves no wave in which the pod could go. */
    public Optional<Obstacle> whyNeverAgain(Pod pod) {
        return cluster.budgets().ruleOn(pod) instanceof Budgets.Spends spends
                        && cluster.budgets().leftInNextWave(spends.budget()) <= 0
                ? Optional.of(usedUp(spends.budget()))
                : pending.holdsUp(pod);
    }

    private Obstacle usedUp(String budget) {
        return new Obstacle(
                Code.POD_DISRUPTION_BUDGET,
                (cluster.preemptor().preempted().isEmpty() ? "pods that do not come back would" : "a preemption may")
                        + " use up the PodDisruptionBudget " + budget + " first");
    }

    /** A pod that would have to leave before the node could go. */
    public Optional<Obstacle> occupantOf(int node) {
        List<PlacedPod> occupants = placement.podsToEvict(node);
        return occupants.isEmpty()
                ? Optional.empty()
                : occupants.stream()
                        .min(Comparator.comparing(pod -> pod.pod().id()))
                        .map(pod -> new Obstacle(
                                Code.OCCUPIED,
                                "the node would hold " + (pod.isOriginal() ? "" : "the replacement of ") + pod));
    }

    /** Evicts a pod and binds its replacement. Landing back on its node is for the caller to rule out. */
    public Optional<Obstacle> evict(PlacedPod pod, TieBreaker tieBreaker) {
        return evict(pod, /* surge= */ false, tieBreaker);
    }

    /** With a {@code surge}, the replacement must find room while the pod still runs. */
    public Optional<Obstacle> evict(PlacedPod pod, boolean surge, TieBreaker tieBreaker) {
        List<Timing> timings = timings(pod, surge);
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
        for (Timing timing : timings(pod, surge)) {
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
                scheduler.filter(cluster.replacementOf(pod)), nodes, consequence + (surge ? WHILE_RUNNING : ""));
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
    private List<Timing> timings(PlacedPod pod, boolean surge) {
        if (surge) {
            return List.of(Timing.SURGE);
        }
        if (!Cluster.isRecreated(pod.pod())) {
            return List.of(Timing.GONE);
        }
        PodClass replacement = cluster.replacementOf(pod);
        boolean contested = cluster.queue().competesWith(pod, replacement);
        if (pod.pod().reusesName()) {
            return contested ? List.of(Timing.GONE_AND_CONTESTED, Timing.GONE) : List.of(Timing.GONE);
        }
        if (contested) {
            return List.of(Timing.OVERLAP, Timing.GONE, Timing.GONE_AND_CONTESTED);
        }
        boolean oldPodMatters = !scheduler.isClosedTo(replacement, pod.node())
                || !replacement.spec().affinity().isEmpty()
                || !replacement.spec().antiAffinity().isEmpty()
                || replacement.holdsPortsOrVolumes()
                || replacement.spec().claimsDevices();
        return oldPodMatters ? List.of(Timing.OVERLAP, Timing.GONE) : List.of(Timing.OVERLAP);
    }

    private Optional<Obstacle> evict(PlacedPod pod, Timing timing, TieBreaker landing, TieBreaker others) {
        Optional<Obstacle> obstacle = whyNeverAgain(pod.pod()).or(() -> cluster.whyNotReplaced(pod));
        if (obstacle.isPresent()) {
            return obstacle;
        }
        work += placement.nodes().size() + SearchBudget.PER_DECISION;
        if (timing == Timing.SURGE) {
            return surge(pod, landing, others);
        }
        if (!Cluster.isRecreated(pod.pod())) {
            pods.deleteAtOnce(pod);
            return pending.react(others);
        }
        Eviction eviction = new Eviction(pod, pod.node(), pod.isReady());
        PodClass replacement = cluster.replacementOf(pod);
        pods.delete(pod);
        obstacle = timing == Timing.GONE ? Optional.empty() : pending.react(others);
        if (obstacle.isPresent()) {
            return obstacle;
        }
        // With its quota full, a controller can create the replacement only once the old pod is gone.
        boolean overlaps = timing == Timing.OVERLAP
                && cluster.admission().refusal(replacement).isEmpty();
        BitSet feasible = overlaps ? scheduler.filter(replacement).nodes() : new BitSet();
        if (feasible.isEmpty()) {
            if (overlaps && cluster.preemptor().options(replacement).length > 0) {
                return preemptFor(eviction, pod, landing, others);
            }
            pods.remove(pod);
            obstacle = timing == Timing.GONE ? Optional.empty() : pending.react(others);
            if (obstacle.isPresent()) {
                return obstacle;
            }
            feasible = scheduler.filter(replacement).nodes();
        }
        if (feasible.isEmpty()) {
            return withoutRoom(eviction, pod, "", landing, others);
        }
        int node = landing.land(scheduler, replacement, feasible);
        return replace(eviction, made -> pods.bind(made, node)).or(() -> {
            pods.remove(pod);
            return pending.react(others);
        });
    }

    private record Eviction(PlacedPod pod, int from, boolean wasReady) {}

    private Optional<Obstacle> replace(Eviction eviction, Consumer<PlacedPod> place) {
        PlacedPod made = pods.replace(eviction.pod()).orElse(null);
        if (made == null) {
            return cluster.admission()
                    .refusal(cluster.replacementOf(eviction.pod()))
                    .map(why -> why.because("its replacement would be refused, since " + why.reason()));
        }
        place.accept(made);
        if (eviction.wasReady()) {
            placement.journal().append(awaited, made);
            cluster.budgets().await(made.podClass(), 1);
        }
        return Optional.empty();
    }

    private Optional<Obstacle> surge(PlacedPod pod, TieBreaker landing, TieBreaker others) {
        Optional<Obstacle> overdrawn = cluster.budgets().covering(pod.pod()).stream()
                .filter(budget -> cluster.budgets().leftInNextWave(budget.id()) < 0)
                .findFirst()
                .map(budget -> usedUp(budget.id()));
        Eviction eviction = new Eviction(pod, pod.node(), pod.isReady());
        PodClass replacement = cluster.replacementOf(pod);
        PlacedPod running = outdate(pod);
        return overdrawn.or(() -> pending.react(others)).or(() -> {
            BitSet feasible = scheduler.filter(replacement).nodes();
            if (feasible.isEmpty()) {
                return withoutRoom(eviction, running, WHILE_RUNNING, landing, others);
            }
            int node = landing.land(scheduler, replacement, feasible);
            // The Pending pods have a turn while both run, and another once the old one is gone.
            return replace(eviction, made -> pods.bind(made, node))
                    .or(() -> pending.react(others))
                    .or(() -> {
                        pods.remove(running);
                        return pending.react(others);
                    });
        });
    }

    /**
     * Sets the pod apart from its replacement's revision. What is returned holds the pod's room, and counts for every rule
     * that does not select by {@code pod-template-hash}.
     */
    private PlacedPod outdate(PlacedPod pod) {
        return pods.relabel(
                pod, placement.index().classOf(pod.podClass().sample().withoutTemplateHash()));
    }

    /** No node has room for the replacement. {@code leaving} is what holds the pod's room, or held it. */
    private Optional<Obstacle> withoutRoom(
            Eviction eviction, PlacedPod leaving, String when, TieBreaker landing, TieBreaker others) {
        PodClass replacement = cluster.replacementOf(eviction.pod());
        if (cluster.preemptor().ofPlaceholders(replacement).isPresent()) {
            return preemptFor(eviction, leaving, landing, others);
        }
        BitSet elsewhere = (BitSet) placement.present().clone();
        elsewhere.clear(eviction.from());
        return refusal(scheduler.filter(replacement), elsewhere, "its replacement would fit on no other node" + when)
                .or(() -> Optional.of(new Obstacle(Code.NO_OTHER_NODE, "there is no other node for its replacement")));
    }

    private Optional<Obstacle> preemptFor(Eviction eviction, PlacedPod leaving, TieBreaker landing, TieBreaker others) {
        Optional<Decision> harmless = cluster.preemptor().ofPlaceholders(cluster.replacementOf(eviction.pod()));
        if (harmless.isEmpty()) {
            return Optional.of(
                    new Obstacle(Code.PREEMPTION, "its replacement would find no room and preempt other pods"));
        }
        if (!pending.mayPreemptPlaceholders()) {
            return Optional.of(new Obstacle(
                    Code.PREEMPTION,
                    "its replacement would find no room and preempt pods of negative priority",
                    Allow.PREEMPTION));
        }
        int node = landing.preempt(harmless.get());
        return replace(eviction, made -> pending.preempt(made, node, others)).or(() -> {
            pods.remove(leaving);
            return pending.react(others);
        });
    }
}
