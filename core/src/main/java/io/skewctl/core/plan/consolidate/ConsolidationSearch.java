package io.skewctl.core.plan.consolidate;

import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.plan.consolidate.packing.Problem;
import io.skewctl.core.plan.consolidate.packing.Solution;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.plan.drain.NodeChanges;
import io.skewctl.core.plan.drain.NodeDrainer;
import io.skewctl.core.plan.drain.PodSizes;
import io.skewctl.core.rehearsal.ResolvedStep;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the cheapest changes to one group's nodes that work in the simulation. It starts from the packing model's
 * proposal, keeps more nodes until the drain works, and then tries to remove others one at a time.
 */
final class ConsolidationSearch {

    private static final int MOST_FAILED_EXCHANGES = 4;

    /** One node fewer than so many is not worth the risk of another rejection. */
    private static final int MANY_NODES = 50;

    private final Draft draft;
    private final Placement placement;
    private final PackingProposal proposal;
    private final IndependentNodes group;
    private final Safety safety;
    private final PodSizes sizes;
    private final NodesToKeep nodesToKeep;
    private final RemainingNodes remaining;
    private final Rehearsals rehearsals;
    private final Map<Integer, NodeDrainer.Failure> reasons = new HashMap<>();
    /** The nodes that stay because the others have too little room in total. */
    private final Set<Integer> shortages = new HashSet<>();

    private final Set<NodeChanges> tried = new HashSet<>();
    private final EvictionAllowance allowance;

    private long limit;
    private Outcome best = Outcome.NONE;
    private NodeChanges deletion = NodeChanges.NONE;

    /** {@code resolvedSteps} carry the changes out if there are no failures. */
    record Outcome(
            NodeChanges changes,
            NodeDrainer.Order order,
            boolean confinedFirst,
            List<ResolvedStep> resolvedSteps,
            List<NodeDrainer.Failure> failures) {
        static final Outcome NONE = new Outcome(NodeChanges.NONE, NodeDrainer.Order.LOOSE, false, List.of(), List.of());
    }

    ConsolidationSearch(Draft draft, PackingProposal proposal, Safety safety, int allowance) {
        this.safety = safety;
        this.allowance = new EvictionAllowance(draft.placement(), proposal, allowance);
        this.draft = draft;
        placement = draft.placement();
        this.proposal = proposal;
        group = proposal.group;
        remaining = new RemainingNodes(draft, group, safety.byTotals());
        rehearsals = new Rehearsals(draft, group);
        sizes = new PodSizes(placement);
        nodesToKeep = new NodesToKeep(draft, sizes);
    }

    /** Leaves the draft as it was. */
    Outcome run() {
        boolean limited = allowance.binds();
        // Deleting alone deserves less effort where it is hardly going to be the result.
        limit = draft.rehearsal().work()
                + draft.policy().budget().consolidation() / (!limited && proposal.gainsMuchByAdding() ? 3 : 1);
        if (limited) {
            shrink(allowance.bestPortion(remaining), false);
        }
        shrinkAll(proposal.free, false, false);
        List<Integer> emptiestFirst =
                limited ? proposal.removals().stream().map(Removal::node).toList() : emptiestFirst();
        if (hasWorkLeft()) {
            // Also drain the emptiest nodes first, so that the result is never worse than that simple method.
            NodeChanges plain = NodeChanges.NONE;
            for (int node : emptiestFirst) {
                plain = remaining.shortage(plain.alsoRemoving(node)).isEmpty() ? plain.alsoRemoving(node) : plain;
            }
            shrink(plain, true);
        }
        grow(emptiestFirst);
        shrinkAll(proposal.targeted, true, false);
        noteDeletion();

        // Adding nodes must save clearly more than only deleting them. It has a separate work limit.
        if (proposal.all().anyMatch(ConsolidationSearch::adds)) {
            firstThatWorks(proposal.refitted);
            replace(proposal.free, emptiestFirst);
            replace(proposal.roomier, emptiestFirst);
            shrinkAll(proposal.targeted, true, true);
            noteDeletion();
        }
        evenZones(emptiestFirst);
        return finish();
    }

    /** Goes on after the verifier has rejected this step of its result, with the next cheapest changes that it knows. */
    Outcome runWithout(int step, Obstacle obstacle) {
        return runWithout(Rehearsals.brokenAt(best, step, obstacle));
    }

    private Outcome runWithout(Outcome failed) {
        NodeChanges rejected = failed.changes();
        best = Outcome.NONE;
        deletion = deletion.equals(rejected) ? NodeChanges.NONE : deletion;
        tried.clear();
        shrink(deletion, false);
        Outcome deleting = best;
        rehearsals.reject(failed);
        firstThatWorks(Stream.concat(proposal.refitted.stream(), proposal.roomier.stream())
                .filter(solution -> saving(changesOf(solution)) < saving(rejected) - Solution.EPSILON)
                .sorted(Comparator.comparingDouble(Solution::cost))
                .toList());
        shrink(rejected, false);
        noteDeletion();
        int left = group.nodes().size()
                - best.changes().remove().size()
                + best.changes().add().size();
        if (left < MANY_NODES
                && (!best.changes().equals(deleting.changes())
                        || deletion.remove().isEmpty())) {
            trim(emptiestFirst());
        }
        return finish();
    }

    /** Checks its result again after the verifier has rejected an earlier group's, since it may be just as tight. */
    Outcome repeat() {
        Outcome again = rehearsals.repeated(best);
        best = again.failures().isEmpty() ? again : runWithout(again);
        return best;
    }

    private Outcome finish() {
        if (safety.rehearsal() != null) {
            return safest(List.of(best.changes(), deletion));
        }
        boolean loosens = !best.changes().remove().isEmpty()
                && best.changes().targets().isEmpty()
                && draft.rehearsal().work() < limit + draft.policy().budget().consolidation();
        best = loosens ? rehearsals.loosened(best) : best;
        return best;
    }

    /** The best part of any of the candidates that the cluster gets through, with the very steps that were judged. */
    Outcome safest(List<NodeChanges> candidates) {
        best = Outcome.NONE;
        deletion = NodeChanges.NONE;
        limit = Long.MAX_VALUE;
        SafeChanges safe = new SafeChanges(draft, group.nodes(), safety, rehearsals);
        for (NodeChanges candidate : candidates.stream().distinct().toList()) {
            safe.within(candidate, changes -> saving(changes) > saving(best.changes()) + Solution.EPSILON)
                    .ifPresent(outcome -> best = outcome);
            noteDeletion();
        }
        if (!safe.kept.isEmpty()) {
            // The other nodes stayed for reasons that held only while those were to go.
            shortages.clear();
            reasons.clear();
        }
        safe.kept.forEach((node, why) -> reasons.put(node, new NodeDrainer.Failure(node, null, why)));
        return best;
    }

    /** Keeps a node of a thin zone in place of one of the same pool and price in a zone that has two more. */
    private void evenZones(List<Integer> emptiestFirst) {
        int failures = 0;
        while (failures < MOST_FAILED_EXCHANGES
                && hasWorkLeft()
                && best.changes().targets().isEmpty()) {
            NodeChanges changes = best.changes();
            ZoneCounts zones = new ZoneCounts(placement.nodes(), group.nodes(), changes);
            BitSet removed = changes.removed();
            Optional<NodeChanges> evener = changes.remove().stream()
                    .sorted(Comparator.comparingInt(zones::beside).thenComparingInt(node -> -allowance.evictions(node)))
                    .flatMap(stays -> emptiestFirst.stream()
                            .filter(goes -> !removed.get(goes)
                                    && zones.beside(goes) > zones.beside(stays) + 1
                                    && areAlike(goes, stays))
                            .map(goes -> changes.exchanging(stays, goes)))
                    .filter(tried::add)
                    .findFirst();
            if (evener.isEmpty()) {
                return;
            }
            if (tryFor(evener.get()).isPresent()) {
                failures++;
            } else {
                noteDeletion();
                grow(changes.remove());
            }
        }
    }

    private boolean areAlike(int one, int other) {
        return placement
                        .nodes()
                        .get(one)
                        .pool()
                        .equals(placement.nodes().get(other).pool())
                && Math.abs(group.problem().host(slotOf(one)).cost()
                                - group.problem().host(slotOf(other)).cost())
                        < Solution.EPSILON;
    }

    private void replace(List<Solution> solutions, List<Integer> emptiestFirst) {
        if (solutions.isEmpty()) {
            return;
        }
        limit = draft.rehearsal().work() + draft.policy().budget().consolidation();
        NodeChanges before = best.changes();
        shrinkAll(solutions, false, true);
        if (!best.changes().equals(before)) {
            trim(emptiestFirst);
        }
    }

    /** Tries to do without each new node, and then without each old one. */
    private void trim(List<Integer> emptiestFirst) {
        best.changes().add().forEach(unwanted -> tryFor(best.changes().without(unwanted)));
        grow(emptiestFirst);
        noteDeletion();
    }

    private NodeChanges changesOf(Solution solution) {
        return proposal.changes(solution, false, placement.nodes());
    }

    /** Takes the first of these solutions that works as it is. */
    private void firstThatWorks(List<Solution> solutions) {
        limit = draft.rehearsal().work()
                + draft.policy().budget().consolidation()
                + draft.policy().budget().proof();
        solutions.stream()
                .map(solution -> remaining.keepingNeeded(changesOf(solution)))
                .filter(changes -> !changes.remove().isEmpty() && wouldImprove(changes) && tried.add(changes))
                .forEach(this::tryFor);
        noteDeletion();
    }

    private void noteDeletion() {
        deletion = best.changes().add().isEmpty() ? best.changes() : deletion;
    }

    /** The best changes that {@link #run} found among those that add no node. */
    NodeChanges deletion() {
        return deletion;
    }

    private static boolean adds(Solution solution) {
        return !solution.added().isEmpty();
    }

    private void shrinkAll(List<Solution> solutions, boolean targets, boolean adding) {
        solutions.stream()
                .filter(solution -> adds(solution) == adding)
                .forEach(solution -> shrink(proposal.changes(solution, targets, placement.nodes()), false));
    }

    private void grow(List<Integer> nodes) {
        for (int node : nodes) {
            if (!best.changes().remove().contains(node)) {
                tryFor(best.changes().alsoRemoving(node)).ifPresent(failure -> {
                    reasons.put(node, about(node, failure));
                    if (failure.node() < 0
                            && failure.obstacle().code() != Code.HEADROOM
                            && failure.obstacle().code() != Code.LIMIT) {
                        shortages.add(node);
                    } else {
                        shortages.remove(node);
                    }
                });
            }
        }
    }

    /** Why a node that nothing protects is not among those removed. */
    NodeDrainer.Failure whyItStays(int node) {
        if (shortages.contains(node)) {
            Optional<Obstacle> limit = CheaperOffers.whyNone(group, slotOf(node));
            if (limit.isPresent()) {
                return new NodeDrainer.Failure(node, null, limit.get());
            }
        }
        return reasons.getOrDefault(
                node,
                new NodeDrainer.Failure(
                        node,
                        null,
                        new Obstacle(Code.NO_SAVING, "the search found no cheaper set of nodes without it")));
    }

    double saving(NodeChanges changes) {
        Problem problem = group.problem();
        return changes.remove().stream()
                        .mapToDouble(node -> problem.host(slotOf(node)).cost())
                        .sum()
                - costOfNewNodes(changes);
    }

    private double costOfNewNodes(NodeChanges changes) {
        return changes.add().stream()
                .mapToDouble(added -> group.problem().host(added.slot()).cost())
                .sum();
    }

    private int slotOf(int node) {
        return Collections.binarySearch(group.nodes(), node);
    }

    private boolean hasWorkLeft() {
        return draft.rehearsal().work() < limit;
    }

    private List<Integer> emptiestFirst() {
        Map<Integer, Double> loads = group.nodes().stream()
                .filter(node -> group.problem().host(slotOf(node)).removable())
                .collect(Collectors.toMap(node -> node, node -> sizes.total(placement.podsToEvict(node).stream())));
        return loads.keySet().stream()
                .sorted(Comparator.<Integer>comparingDouble(loads::get).thenComparing(node -> node))
                .toList();
    }

    private boolean wouldImprove(NodeChanges changes) {
        boolean beatsDeleting = changes.add().isEmpty()
                || saving(changes) - saving(deletion) > Solution.SLIGHT * costOfNewNodes(changes);
        return beatsDeleting
                && Solution.isBetter(
                        -saving(changes), evictions(changes), -saving(best.changes()), evictions(best.changes()));
    }

    int evictions(NodeChanges changes) {
        return allowance.evictions(changes);
    }

    private void shrink(NodeChanges proposed, boolean fromTheEnd) {
        NodeChanges changes = allowance.within(remaining.keepingNeeded(proposed));
        while (!changes.remove().isEmpty()
                && wouldImprove(changes)
                && tried.add(changes)
                && (!fromTheEnd || hasWorkLeft())) {
            Outcome outcome = rehearse(changes);
            if (outcome.failures().isEmpty()) {
                best = outcome;
                return;
            }
            outcome.failures().forEach(failure -> reasons.putIfAbsent(failure.node(), failure));
            changes = changes.keeping(nodesToKeep.nodesToKeep(outcome, fromTheEnd));
        }
    }

    /** Rehearses the changes, and makes them the best so far if they work. Returns why they failed, if known. */
    private Optional<NodeDrainer.Failure> tryFor(NodeChanges changes) {
        Optional<NodeDrainer.Failure> shortage = remaining
                .shortage(changes)
                .or(() -> Obstacle.when(
                        !allowance.covers(changes),
                        Code.LIMIT,
                        () -> "the limit of " + draft.policy().limits().maxEvictions()
                                + " evictions in all is reached"))
                .map(obstacle -> new NodeDrainer.Failure(-1, null, obstacle));
        if (shortage.isPresent() || !hasWorkLeft()) {
            return shortage;
        }
        Outcome outcome = rehearse(changes);
        best = outcome.failures().isEmpty() ? outcome : best;
        int last = changes.remove().isEmpty()
                ? -1
                : changes.remove().get(changes.remove().size() - 1);
        return outcome.failures().stream().min(Comparator.comparing(failure -> failure.node() != last));
    }

    /** The failure as a reason for this node to stay, although it may be another node's pod that was left over. */
    private static NodeDrainer.Failure about(int node, NodeDrainer.Failure failure) {
        if (failure.node() == node || failure.pod() == null) {
            return new NodeDrainer.Failure(node, failure.pod(), failure.obstacle());
        }
        Obstacle obstacle = failure.obstacle();
        return new NodeDrainer.Failure(
                node,
                null,
                obstacle.because("without it, the pods of the other nodes that go could not all be placed"));
    }

    private Outcome rehearse(NodeChanges changes) {
        return rehearsals.of(changes, this::hasWorkLeft);
    }
}
