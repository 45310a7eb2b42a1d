package io.skewctl.core.plan;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.model.Node;
import io.skewctl.core.model.Operator;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.rehearsal.ResolvedStep;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a finished draft does besides moving pods. */
final class ResultWarnings {
    private static final int MOST_NAMES = 10;

    private ResultWarnings() {}

    static List<String> of(Draft draft, List<String> drained) {
        Snapshot snapshot = draft.placement().snapshot();
        List<String> warnings = new ArrayList<>();
        BitSet spot = draft.policy().protections().onDemand()
                ? new BitSet()
                : draft.placement().nodes().where(Node::isSpot);
        spot.and(draft.placement().present());
        naming(
                        "Pods of negative priority are preempted and stay Pending, so an autoscaler may add a node for them",
                        draft.placement().waiting().stream()
                                .filter(pod ->
                                        !pod.isOriginal() && pod.podClass().priority() < 0)
                                .map(pod -> snapshot.workloadOf(pod.pod())))
                .ifPresent(warnings::add);
        naming(
                        "These workloads are left with too few nodes or zones to survive the loss of one as they would today",
                        draft.neededNodes().withLessRedundancy().stream())
                .ifPresent(warnings::add);
        naming(
                        "Pods may move from on-demand to spot nodes, which protections.onDemand in a policy forbids",
                        draft.resolvedSteps().stream()
                                .filter(resolved ->
                                        mayGoToSpot(resolved, draft.placement().nodes(), spot))
                                .map(resolved -> snapshot.workloadOf(
                                        requireNonNull(resolved.pod()).pod())))
                .ifPresent(warnings::add);
        warnings.addAll(ofCordons(draft));
        if (draft.policy().goals().contains(Goal.PENDING)) {
            warnings.addAll(ofPendingPods(draft));
        }
        snapshot.nodes().stream()
                .filter(node -> !node.ready() && drained.contains(node.name()))
                .forEach(
                        node -> warnings.add(
                                node.name()
                                        + " is not Ready, so its terminating pods stay until it is repaired or deleted, and kubectl drain would wait for them."));
        return warnings;
    }

    /** One for each reason why pods are left without a node. */
    private static List<String> ofPendingPods(Draft draft) {
        Map<String, List<Owner>> byReason = new TreeMap<>();
        for (PlacedPod pod : draft.placement().waiting()) {
            if (!pod.podClass().spec().isPlaceholder()) {
                String reason = draft.rehearsal()
                        .cluster()
                        .whyUnmodelled(pod.podClass())
                        .or(() -> pod.podClass().spec().gated()
                                ? Optional.of("it has a scheduling gate")
                                : Optional.empty())
                        .map(why -> "The plan makes no room for a pod if " + why)
                        .orElse("These workloads still have Pending pods afterwards");
                byReason.computeIfAbsent(reason, unused -> new ArrayList<>())
                        .add(draft.placement().snapshot().workloadOf(pod.pod()));
            }
        }
        return byReason.entrySet().stream()
                .flatMap(entry -> naming(entry.getKey(), entry.getValue().stream()).stream())
                .toList();
    }

    private static boolean mayGoToSpot(ResolvedStep resolved, NodeTable nodes, BitSet spot) {
        if (spot.isEmpty()
                || !(resolved.step() instanceof Step.Evict evict)
                || nodes.get(resolved.node()).isSpot()) {
            return false;
        }
        if (evict.certainty() != Step.Certainty.SAMPLED
                && evict.candidateCount() == evict.candidates().size()) {
            return evict.candidates().stream().mapToInt(nodes::numberOf).anyMatch(spot::get);
        }
        PodClass pod = requireNonNull(resolved.pod()).podClass();
        return spot.stream()
                .anyMatch(node -> pod.allowed().get(node) && pod.tolerated().get(node));
    }

    private static List<String> ofCordons(Draft draft) {
        Set<String> cordoned = draft.resolvedSteps().stream()
                .map(ResolvedStep::step)
                .filter(Step.Cordon.class::isInstance)
                .map(Step::node)
                .collect(Collectors.toSet());
        return draft.placement().snapshot().pods().stream()
                .filter(pod -> cordoned.contains(pod.nodeName()) && !pod.isFinished())
                .flatMap(pod -> Operator.reactionToCordon(pod).stream()
                        .map(reaction -> "Cordoning " + pod.nodeName() + " is enough to affect " + pod.id() + ": "
                                + reaction + "."))
                .toList();
    }

    private static Optional<String> naming(String sentence, Stream<Owner> workloads) {
        List<String> names = workloads.distinct().map(Owner::toString).toList();
        String more = names.size() > MOST_NAMES ? " and " + (names.size() - MOST_NAMES) + " more" : "";
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(sentence + ": " + names.stream().limit(MOST_NAMES).collect(Collectors.joining(", "))
                        + more + ".");
    }
}
