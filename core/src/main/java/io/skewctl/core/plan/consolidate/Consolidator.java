package io.skewctl.core.plan.consolidate;

import io.skewctl.core.cost.Market;
import io.skewctl.core.model.Node;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.plan.consolidate.packing.Problem;
import io.skewctl.core.plan.consolidate.packing.Solution;
import io.skewctl.core.plan.draft.Blockers;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.plan.drain.NodeChanges;
import io.skewctl.core.plan.drain.NodeDrainer;
import io.skewctl.core.policy.Limits;
import io.skewctl.core.rehearsal.ResolvedStep;
import io.skewctl.core.report.Costs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The goal {@code consolidate}. It chooses whole sets of nodes on a plain packing model, group by group, and keeps what the
 * simulation confirms.
 */
public final class Consolidator {
    /** After so many rejections the cause may lie outside the groups, and only a new draft can rule it out. */
    private static final int MOST_REJECTIONS = 4;

    private final Market market;
    private final Removability removability;
    private final List<PackingProposal> proposals = new ArrayList<>();
    private final List<Node> newNodes = new ArrayList<>();
    private final List<Choice> choices = new ArrayList<>();
    private final boolean hasVirtualNodes;
    private boolean independent;
    private int rejections;

    /** What a group's search came to. Its steps, if it is worth them, are the draft's from {@code firstStep} on. */
    private record Choice(
            PackingProposal proposal,
            ConsolidationSearch search,
            ConsolidationSearch.Outcome outcome,
            int mark,
            int firstStep,
            boolean carriedOut,
            Blockers blockers) {
        boolean has(int step) {
            return carriedOut
                    && step >= firstStep
                    && step < firstStep + outcome.resolvedSteps().size();
        }

        /** What the new nodes cost is shared out among the nodes that they replace. */
        Stream<Removal> removals() {
            BitSet gone = outcome.changes().removed();
            List<Removal> own = proposal.removals().stream()
                    .filter(removal -> gone.get(removal.node()))
                    .toList();
            double share = saving()
                    / Math.max(
                            Solution.EPSILON,
                            own.stream().mapToDouble(Removal::saving).sum());
            return own.stream()
                    .map(removal -> new Removal(removal.node(), removal.evictions(), removal.saving() * share));
        }

        double saving() {
            return search.saving(outcome.changes());
        }
    }

    /** Makes the proposals. The trial draft's spare nodes must be the market's template nodes. */
    public Consolidator(Draft trial, Market market) {
        this.market = market;
        removability = new Removability(trial);
        IndependentNodesFinder finder = new IndependentNodesFinder(trial, market, removability);
        for (List<Integer> members : finder.components()) {
            proposals.add(new PackingProposal(
                    finder.group(members, proposals),
                    trial.policy().steer(),
                    trial.policy().budget(),
                    !trial.isFirst()));
        }
        proposals.sort(Comparator.comparingDouble(proposal -> -proposal.expectedSaving()));
        Iterator<String> names = Stream.iterate(1, n -> n + 1)
                .map(n -> "new-" + n)
                .filter(name -> trial.placement().nodes().numberOf(name) < 0)
                .iterator();
        proposals.forEach(proposal -> newNodes.addAll(proposal.nameNewNodes(names::next)));
        hasVirtualNodes = !trial.placement().nodes().virtual().isEmpty();
    }

    /** The nodes that a draft must have as spares. */
    public List<Node> newNodes() {
        return newNodes;
    }

    /** The draft must be in the state that the trial draft was in. */
    public Blockers run(Draft draft, Safety safety) {
        int limit = draft.policy().limits().maxEvictions();
        independent = limit == Limits.NONE.maxEvictions() && safety.rehearsal() == null;
        // Under a limit, an earlier group must leave enough for the better nodes of later ones.
        List<Removal> reserved = new ArrayList<>(Removal.within(
                proposals.stream()
                        .flatMap(proposal -> proposal.likelyRemovals().stream())
                        .toList(),
                limit - draft.evictions()));
        for (PackingProposal proposal : proposals) {
            reserved.removeIf(removal -> Collections.binarySearch(proposal.group.nodes(), removal.node()) >= 0);
            ConsolidationSearch search = new ConsolidationSearch(
                    draft, proposal, safety, limit - draft.evictions() - Removal.evictions(reserved));
            choose(draft, proposal, search, search.run());
        }
        return blockers();
    }

    /**
     * Takes back the group that has this step of the draft, and all later steps. That group searches on, and the others keep
     * their changes if those still hold. Empty if that is no way out.
     */
    public Optional<Blockers> runWithout(Draft draft, int step, Obstacle obstacle) {
        int culprit = IntStream.range(0, choices.size())
                .filter(i -> choices.get(i).has(step))
                .findFirst()
                .orElse(-1);
        // Under a limit on evictions, or with setbacks to survive, each group's choice depends on the others'.
        if (!independent || culprit < 0 || ++rejections > MOST_REJECTIONS) {
            return Optional.empty();
        }
        List<Choice> undone = List.copyOf(choices.subList(culprit, choices.size()));
        choices.subList(culprit, choices.size()).clear();
        draft.placement().rollBack(undone.get(0).mark());
        for (Choice choice : undone) {
            ConsolidationSearch search = choice.search();
            ConsolidationSearch.Outcome outcome = choices.size() == culprit
                    ? search.runWithout(step - choice.firstStep(), obstacle)
                    : search.repeat();
            choose(draft, choice.proposal(), search, outcome);
        }
        return Optional.of(blockers());
    }

    private void choose(
            Draft draft, PackingProposal proposal, ConsolidationSearch search, ConsolidationSearch.Outcome outcome) {
        boolean carriedOut = isWorthIt(draft, search.saving(outcome.changes()))
                && !outcome.resolvedSteps().isEmpty();
        choices.add(new Choice(
                proposal,
                search,
                outcome,
                draft.placement().mark(),
                draft.resolvedSteps().size(),
                carriedOut,
                new Blockers()));
        if (carriedOut) {
            outcome.resolvedSteps().forEach(draft::redo);
        }
        noteBlockers(draft, choices.get(choices.size() - 1));
    }

    private static boolean isWorthIt(Draft draft, double saving) {
        return saving > draft.policy().consolidation().minSavings() - Solution.EPSILON;
    }

    private Stream<Choice> carriedOut() {
        return choices.stream().filter(Choice::carriedOut);
    }

    private Blockers blockers() {
        Blockers blockers = new Blockers();
        choices.forEach(choice -> blockers.addAll(choice.blockers()));
        return blockers;
    }

    private void noteBlockers(Draft draft, Choice choice) {
        Blockers blockers = choice.blockers();
        BitSet removed = choice.outcome().changes().removed();
        for (int node : choice.proposal().group.nodes()) {
            if (!removability.allows(node)) {
                Stream.concat(removability.obstacles(node).stream(), behindRedundancy(draft, node))
                        .forEach(kept -> blockers.add(draft.name(node), kept.pod(), kept.obstacle()));
            } else if (!removed.get(node)) {
                NodeDrainer.Failure reason = choice.search().whyItStays(node);
                blockers.add(draft.name(node), reason.pod(), reason.obstacle());
            } else if (!isWorthIt(draft, choice.saving())) {
                String reason = "its group would save " + CostReview.round(choice.saving())
                        + " an hour, less than the minimum of "
                        + draft.policy().consolidation().minSavings();
                blockers.add(draft.name(node), null, new Obstacle(Code.MIN_SAVINGS, reason));
            }
        }
    }

    /** Makes as much of what {@link #run} chose as is safe, on another draft in the state that it began with. */
    public void redoKeeping(Draft draft, Safety safety) {
        carriedOut()
                .forEach(choice -> new ConsolidationSearch(draft, choice.proposal(), safety, Integer.MAX_VALUE)
                        .safest(List.of(
                                choice.outcome().changes(), choice.search().deletion()))
                        .resolvedSteps()
                        .forEach(draft::redo));
    }

    /** For a node kept only for redundancy, the filters that would refuse its pods anyway. */
    private Stream<NodeDrainer.Failure> behindRedundancy(Draft draft, int node) {
        if (removability
                .soleObstacle(node)
                .filter(sole -> sole.code() == Code.REDUNDANCY)
                .isEmpty()) {
            return Stream.empty();
        }
        int mark = draft.placement().mark();
        List<NodeDrainer.Failure> failures =
                new NodeDrainer(draft, NodeChanges.removing(List.of(node)), true).run(NodeDrainer.Order.LOOSE);
        draft.placement().rollBack(mark);
        return failures.stream().filter(failure -> failure.obstacle().code() == Code.FILTER);
    }

    private static Costs.Group describe(Draft draft, ConsolidationSearch.Outcome outcome, double saving) {
        List<Node> removed = outcome.changes().removed().stream()
                .mapToObj(draft.placement().nodes()::get)
                .toList();
        List<ResolvedStep> resolvedSteps = outcome.resolvedSteps();
        return new Costs.Group(
                removed.stream().map(Node::pool).distinct().sorted().toList(),
                resolvedSteps.get(0).step().wave(),
                resolvedSteps.get(resolvedSteps.size() - 1).step().wave(),
                removed.stream().map(Node::name).toList(),
                outcome.changes().add().stream()
                        .map(added -> added.node().name())
                        .toList(),
                (int) resolvedSteps.stream()
                        .filter(resolved -> resolved.pod() != null)
                        .count(),
                CostReview.round(saving),
                CostReview.monthly(saving));
    }

    /** Each group's packing problem, given the state that the trial draft was in. */
    public List<Problem> problems() {
        return proposals.stream().map(proposal -> proposal.group.problem()).toList();
    }

    /** Each group's packing problem, without solving it. The draft must have the market's template nodes. */
    public static List<Problem> problems(Draft trial, Market market) {
        IndependentNodesFinder finder = new IndependentNodesFinder(trial, market, new Removability(trial));
        return finder.components().stream()
                .map(members -> finder.group(members, List.of()).problem())
                .toList();
    }

    /** The draft must be finished. */
    public CostReview review(Draft draft, double bound) {
        Map<Removability.SoleObstacle, List<Integer>> kept = new LinkedHashMap<>();
        for (PackingProposal proposal : proposals) {
            Map<Removability.SoleObstacle, List<Integer>> candidates = new LinkedHashMap<>();
            proposal.group
                    .nodes()
                    .forEach(node -> removability
                            .soleObstacle(node)
                            .ifPresent(holder -> candidates
                                    .computeIfAbsent(holder, unused -> new ArrayList<>())
                                    .add(node)));
            candidates.forEach((holder, nodes) ->
                    kept.computeIfAbsent(holder, unused -> new ArrayList<>()).addAll(proposal.closableIfFreed(nodes)));
        }
        List<Costs.Group> done = carriedOut()
                .map(choice -> describe(draft, choice.outcome(), choice.saving()))
                .toList();
        return new CostReview(
                draft.placement(), market.prices(), bound, done, deletionOnly(draft), portions(), kept, doubts());
    }

    private Costs.DeletionOnly deletionOnly(Draft draft) {
        int nodes = 0;
        int evictions = 0;
        double saving = 0;
        for (Choice choice : choices) {
            NodeChanges deletion = choice.search().deletion();
            if (isWorthIt(draft, choice.search().saving(deletion))) {
                nodes += deletion.remove().size();
                evictions += choice.search().evictions(deletion);
                saving += choice.search().saving(deletion);
            }
        }
        return new Costs.DeletionOnly(nodes, evictions, CostReview.round(saving), CostReview.monthly(saving));
    }

    private SortedSet<String> doubts() {
        SortedSet<String> doubts = new TreeSet<>();
        if (hasVirtualNodes) {
            doubts.add("The costs leave out virtual kubelets and Fargate nodes, which are billed by the pod.");
        }
        carriedOut()
                .flatMap(choice -> choice.outcome().changes().add().stream())
                .forEach(added -> doubts.addAll(added.offer().doubts()));
        return doubts;
    }

    private List<Costs.Portion> portions() {
        List<Removal> removals = carriedOut().flatMap(Choice::removals).toList();
        int all = Removal.evictions(removals);
        return Stream.of(10, 50)
                .map(percent -> {
                    List<Removal> best = Removal.within(removals, all * percent / 100);
                    double saving = best.stream().mapToDouble(Removal::saving).sum();
                    return new Costs.Portion(
                            percent,
                            Removal.evictions(best),
                            best.size(),
                            CostReview.round(saving),
                            CostReview.monthly(saving));
                })
                .filter(portion -> portion.nodesRemoved() > 0 && portion.nodesRemoved() < removals.size())
                .toList();
    }
}
