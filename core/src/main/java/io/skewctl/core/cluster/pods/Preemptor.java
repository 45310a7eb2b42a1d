package io.skewctl.core.cluster.pods;

import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.scheduler.Decision;
import io.skewctl.core.scheduler.Preemption;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.TieBreaker;
import io.skewctl.core.scheduler.Victims;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** kube-scheduler's choice of a node and of victims for a pod that fits nowhere. */
public final class Preemptor {
    /** kube-scheduler looks at this many nodes, at least, before it chooses where to preempt. */
    private static final int FEWEST_CANDIDATES = 100;

    private static final Comparator<Candidate> BEST_FIRST = Comparator.comparingInt(Candidate::violations)
            .thenComparingInt(Candidate::highestPriority)
            .thenComparingLong(Candidate::weight)
            .thenComparing(Candidate::earliestStart, Comparator.reverseOrder());

    private final Preemption preemption;
    private final Placement placement;
    private final LivePods pods;
    private final Budgets budgets;
    private final List<PlacedPod> preempted = new ArrayList<>();

    /** {@code violations} counts the victims that a PodDisruptionBudget would not let go. */
    public record Candidate(int node, List<PlacedPod> victims, int violations) {
        int highestPriority() {
            return victims.stream().mapToInt(Preemptor::priority).max().orElse(Integer.MIN_VALUE);
        }

        /** Each priority is made positive, so that fewer victims weigh less. */
        long weight() {
            return victims.stream()
                    .mapToLong(victim -> priority(victim) + (1L << 31))
                    .sum();
        }

        Instant earliestStart() {
            return victims.stream()
                    .filter(victim -> priority(victim) == highestPriority())
                    .map(Preemptor::start)
                    .min(Comparator.naturalOrder())
                    .orElse(Instant.MAX);
        }
    }

    public Preemptor(Scheduler scheduler, LivePods pods, Budgets budgets) {
        preemption = new Preemption(scheduler);
        placement = scheduler.placement();
        this.pods = pods;
        this.budgets = budgets;
    }

    /** Every victim so far. */
    public List<PlacedPod> preempted() {
        return Collections.unmodifiableList(preempted);
    }

    /** Binds the pod in place of its victims. One that was already terminating goes only if {@code terminatingEnds}. */
    public void preempt(PlacedPod pod, Candidate candidate, BooleanSupplier terminatingEnds) {
        for (PlacedPod victim : candidate.victims()) {
            if (!victim.isTerminating()) {
                placement.journal().append(preempted, victim);
            }
            if (!victim.isTerminating() || terminatingEnds.getAsBoolean()) {
                pods.deleteAtOnce(victim);
            }
        }
        pods.bind(pod, candidate.node());
    }

    /** The nodes on which the pod would fit after deleting pods of lower priority. */
    public int[] options(PodClass pod) {
        return Arrays.stream(preemption.options(pod, placement.present()))
                .filter(node -> placement.nodes().get(node).ready())
                .toArray();
    }

    /** The same for a waiting pod, which keeps to the node that it is nominated to if that will do. */
    public int[] options(PlacedPod pod) {
        int[] options = options(pod.podClass());
        return Arrays.binarySearch(options, pod.nominatedNode()) >= 0 ? new int[] {pod.nominatedNode()} : options;
    }

    /**
     * Where the pod would preempt, if that is sure to cost only pods of negative priority that no budget covers. Of all
     * its options kube-scheduler prefers those that break no budget, and then the lowest priorities.
     */
    public Optional<Decision> ofPlaceholders(PodClass pod) {
        int[] options = placement.index().lowestPriority() < 0 ? options(pod) : new int[0];
        BitSet harmless = new BitSet();
        for (int node : options) {
            harmless.set(
                    node,
                    on(node, pod, TieBreaker.EXPECTED).victims().stream()
                            .allMatch(victim -> victim.podClass().spec().isPlaceholder()
                                    && budgets.covering(victim.pod()).isEmpty()));
        }
        boolean sure = options.length <= FEWEST_CANDIDATES || harmless.cardinality() == options.length;
        return sure && !harmless.isEmpty() ? Optional.of(new Decision(harmless)) : Optional.empty();
    }

    Optional<Candidate> choose(PodClass pod, TieBreaker tieBreaker) {
        List<Candidate> candidates =
                on(options(pod), pod, tieBreaker).stream().sorted(BEST_FIRST).toList();
        long tied = candidates.stream()
                .filter(other -> BEST_FIRST.compare(other, candidates.get(0)) == 0)
                .count();
        return tied == 0 ? Optional.empty() : Optional.of(candidates.get(tieBreaker.pick((int) tied)));
    }

    /** The victims on each of some {@link #options}. */
    public List<Candidate> on(int[] nodes, PodClass pod, TieBreaker tieBreaker) {
        Victims victims = preemption.victimsFor(pod);
        return Arrays.stream(nodes)
                .mapToObj(node -> on(node, pod, victims, tieBreaker))
                .toList();
    }

    public Candidate on(int node, PodClass pod, TieBreaker tieBreaker) {
        return on(node, pod, preemption.victimsFor(pod), tieBreaker);
    }

    /** Those that would break a budget are spared first. */
    private Candidate on(int node, PodClass pod, Victims inTheWay, TieBreaker tieBreaker) {
        Predicate<PodClass> overdraws = budgets.tally();
        List<PlacedPod> protectedPods = new ArrayList<>();
        List<PlacedPod> others = new ArrayList<>();
        for (PlacedPod other : inSomeOrder(preemption.mostImportantFirst(pod, node), tieBreaker)) {
            (overdraws.test(other.podClass()) ? protectedPods : others).add(other);
        }
        others.addAll(0, protectedPods);
        List<PlacedPod> victims = inTheWay.among(node, others);
        protectedPods.retainAll(victims);
        return new Candidate(node, victims, protectedPods.size());
    }

    /** Pods of one priority that started in the same second come in no defined order. */
    private static List<PlacedPod> inSomeOrder(List<PlacedPod> mostImportantFirst, TieBreaker tieBreaker) {
        if (tieBreaker.equals(TieBreaker.EXPECTED)) {
            return mostImportantFirst;
        }
        List<PlacedPod> all = new ArrayList<>();
        for (List<PlacedPod> alike : mostImportantFirst.stream()
                .collect(Collectors.groupingBy(
                        pod -> List.of(priority(pod), start(pod)),
                        LinkedHashMap::new,
                        Collectors.toCollection(ArrayList::new)))
                .values()) {
            if (alike.stream().map(PlacedPod::podClass).distinct().count() > 1) {
                for (int left = alike.size(); left > 1; left--) {
                    all.add(alike.remove(tieBreaker.pick(left)));
                }
            }
            all.addAll(alike);
        }
        return all;
    }

    private static int priority(PlacedPod pod) {
        return pod.podClass().priority();
    }

    private static Instant start(PlacedPod pod) {
        Instant start = pod.isOriginal() ? pod.pod().status().startTime() : null;
        return start == null ? Instant.MAX : start;
    }
}
