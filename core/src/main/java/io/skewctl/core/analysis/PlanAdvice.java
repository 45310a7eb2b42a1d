package io.skewctl.core.analysis;

import io.skewctl.core.disruption.EvictionProtections;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.report.Allow;
import io.skewctl.core.report.Blocked;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.Step;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Points a finding to the plan that would act on it, with the mildest {@code --allow} that it needs. A small cluster is
 * planned for. In a large one, only the protections and the filters are asked.
 */
final class PlanAdvice {
    /** With more pods, a plan takes too long to make during an analysis. */
    private static final int MOST_PODS = 500;

    /** For one goal, whatever the number of findings. */
    private static final int MOST_TRIALS = 5;

    /** The pods or nodes of one finding that are looked at in a large cluster. */
    private static final int MOST_CHOICES = 200;

    private final AnalysisContext context;
    private final @Nullable PlanTrial trial;
    private final EvictionProtections protections;
    private final Map<Goal, Map<Set<Allow>, PlanTrial.Result>> results = new EnumMap<>(Goal.class);

    PlanAdvice(AnalysisContext context, @Nullable PlanTrial trial) {
        this.context = context;
        this.trial = trial;
        protections = context.protections;
    }

    /** Whether this analysis has the time for searches. */
    boolean mayRehearse() {
        return trial != null && context.snapshot.pods().size() <= MOST_PODS;
    }

    /** A plan that evicts one of the pods. {@code does} follows the command in a sentence. */
    Advice toMove(Goal goal, List<PlacedPod> pods, String does) {
        Set<String> ids = pods.stream().map(pod -> pod.pod().id()).collect(Collectors.toSet());
        return advise(
                goal,
                pods.stream().map(List::of).toList(),
                step -> step instanceof Step.Evict evict && ids.contains(evict.pod()),
                blocked -> ids.contains(blocked.pod()),
                does);
    }

    /** A plan that removes one of the nodes. */
    Advice toRemove(List<Integer> nodes, String does) {
        Set<String> names = Set.copyOf(context.names(nodes));
        return advise(
                Goal.CONSOLIDATE,
                nodes.stream()
                        .filter(node -> protections.keeps(node).isEmpty())
                        .map(context.placement::podsToEvict)
                        .toList(),
                step -> step instanceof Step.Remove && names.contains(step.node()),
                blocked -> names.contains(blocked.node()),
                does);
    }

    /** It is enough for the pods of any one of the {@code choices} to move. */
    private Advice advise(
            Goal goal, List<List<PlacedPod>> choices, Predicate<Step> helps, Predicate<Blocked> hinders, String does) {
        if (context.isPartial()) {
            return Advice.NONE;
        }
        PlanTrial planner = trial;
        if (planner == null || !mayRehearse()) {
            return unrehearsed(goal, choices);
        }
        TreeSet<Set<Allow>> untried = new TreeSet<>(Allow.MILDEST_FIRST);
        choices.forEach(pods -> wordsFor(pods).ifPresent(untried::add));
        Map<Set<Allow>, PlanTrial.Result> known = results.computeIfAbsent(goal, unused -> new HashMap<>());
        while (!untried.isEmpty()) {
            Set<Allow> words = Objects.requireNonNull(untried.pollFirst());
            if (known.size() >= MOST_TRIALS && !known.containsKey(words)) {
                continue;
            }
            PlanTrial.Result result = known.computeIfAbsent(words, unused -> planner.run(goal, words));
            if (result.steps().stream().anyMatch(helps)) {
                return pointTo(goal, words, true, does);
            }
            // Some obstacles, such as another architecture, show only once a landing is tried.
            result.blocked().stream()
                    .filter(hinders)
                    .map(Blocked::allow)
                    .filter(word -> word != null && word != Allow.BARE && !words.contains(word))
                    .forEach(word -> untried.add(
                            Stream.concat(words.stream(), Stream.of(word)).collect(Collectors.toSet())));
        }
        return Advice.NONE;
    }

    private Advice unrehearsed(Goal goal, List<List<PlacedPod>> choices) {
        Set<Allow> mildest = null;
        for (List<PlacedPod> pods : choices.subList(0, Math.min(choices.size(), MOST_CHOICES))) {
            Set<Allow> words = wordsFor(pods).orElse(null);
            if (words != null
                    && (mildest == null || Allow.MILDEST_FIRST.compare(words, mildest) < 0)
                    && pods.stream().allMatch(this::fitsElsewhere)) {
                mildest = words;
                if (words.isEmpty()) {
                    break;
                }
            }
        }
        return mildest == null ? Advice.NONE : pointTo(goal, mildest, false, "may help, but has not been rehearsed");
    }

    private boolean fitsElsewhere(PlacedPod pod) {
        BitSet nodes =
                context.scheduler.filter(context.cluster.replacementOf(pod)).nodes();
        nodes.clear(pod.node());
        return !nodes.isEmpty();
    }

    /** Empty if no flag frees them all. Losing a pod that has no controller is never advised. */
    private Optional<Set<Allow>> wordsFor(List<PlacedPod> pods) {
        Set<Allow> words = EnumSet.noneOf(Allow.class);
        for (PlacedPod pod : pods) {
            for (Obstacle obstacle : protections.protects(pod, List.of(context.policy.scope()))) {
                if (obstacle.allow() == null || obstacle.allow() == Allow.BARE) {
                    return Optional.empty();
                }
                words.add(obstacle.allow());
            }
        }
        return Optional.of(words);
    }

    private static Advice pointTo(Goal goal, Set<Allow> words, boolean rehearsed, String does) {
        List<Allow> allow = words.stream()
                .filter(word -> word != Allow.SCRATCH || !words.contains(Allow.LOCAL_STORAGE))
                .sorted()
                .toList();
        Finding.SuggestedPlan plan = new Finding.SuggestedPlan(goal, allow, rehearsed);
        String price = allow.isEmpty()
                ? ""
                : allow.stream().map(Allow::consequence).collect(Collectors.joining("; ", " With that flag, ", "."));
        return new Advice("", "`" + plan.command() + "` " + does + "." + price, List.of(), plan);
    }
}
