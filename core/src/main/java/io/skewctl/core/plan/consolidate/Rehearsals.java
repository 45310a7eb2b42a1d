package io.skewctl.core.plan.consolidate;

import io.skewctl.core.model.Pod;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.plan.consolidate.ConsolidationSearch.Outcome;
import io.skewctl.core.plan.draft.Blockers;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.plan.drain.NodeChanges;
import io.skewctl.core.plan.drain.NodeDrainer;
import io.skewctl.core.plan.drain.NodeDrainer.Order;
import io.skewctl.core.rehearsal.ResolvedStep;
import io.skewctl.core.verify.Prover;
import io.skewctl.core.verify.Verdict;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Tries changes to one group's nodes on the scheduler model, and leaves the draft as it was. */
final class Rehearsals {
    /** With more pods left over, new nodes are too few for any order. */
    private static final int FEW_FAILURES = 5;

    private final Draft draft;
    private final IndependentNodes group;

    /** The pods that fewer of the group's nodes will take than take the others. */
    private final Set<Pod> confined = Collections.newSetFromMap(new IdentityHashMap<>());

    /** Whether confined pods have been left over, because others had taken their room. */
    private boolean crowdedOut;

    private Proof proof = Proof.LIGHT;

    /** How far a drain is checked beyond its expected landings. */
    private enum Proof {
        NONE,
        LIGHT,
        AS_A_WHOLE_PLAN
    }

    /** The changes that a thorough check has rejected, by the nodes that go and come. */
    private final Map<List<Object>, List<NodeDrainer.Failure>> rejected = new HashMap<>();

    Rehearsals(Draft draft, IndependentNodes group) {
        this.draft = draft;
        this.group = group;
        group.problem().confined().stream().mapToObj(group.pods()::get).forEach(confined::add);
    }

    /** Others, which follow only the expected landings. */
    Rehearsals asExpected() {
        Rehearsals others = new Rehearsals(draft, group);
        others.proof = Proof.NONE;
        others.crowdedOut = crowdedOut;
        return others;
    }

    /** In the order that is likely to work and then, if it {@code mayRetry}, in the one that suits what was left over. */
    Outcome of(NodeChanges changes, BooleanSupplier mayRetry) {
        if (!changes.targets().isEmpty()) {
            return of(changes, Order.LOOSE, false);
        }
        Outcome first = of(changes, Order.BANDED, crowdedOut);
        if (first.failures().isEmpty() || !mayRetry.getAsBoolean()) {
            return first;
        }
        if (!crowdedOut && leavesConfined(first)) {
            crowdedOut = true;
            return of(changes, mayRetry);
        }
        boolean hopeless = !changes.add().isEmpty() && first.failures().size() > FEW_FAILURES;
        return hopeless ? first : of(changes, Order.STRICT, crowdedOut);
    }

    private boolean leavesConfined(Outcome outcome) {
        return outcome.failures().stream()
                .anyMatch(failure ->
                        failure.pod() != null && confined.contains(failure.pod().pod()));
    }

    /** The same changes in a less strict order if that works, because it takes fewer waves. */
    Outcome loosened(Outcome outcome) {
        Outcome loose = of(outcome.changes(), Order.LOOSE, false);
        if (!loose.failures().isEmpty() && outcome.confinedFirst()) {
            loose = of(outcome.changes(), Order.LOOSE, true);
        }
        if (!loose.failures().isEmpty() && outcome.order() == Order.STRICT) {
            loose = of(outcome.changes(), Order.FINE, outcome.confinedFirst());
        }
        return loose.failures().isEmpty() ? loose : outcome;
    }

    /** From now on these changes fail at once, and others are checked as thoroughly as a whole plan. */
    void reject(Outcome failed) {
        proof = Proof.AS_A_WHOLE_PLAN;
        rejected.put(keyOf(failed.changes()), failed.failures());
    }

    private static List<Object> keyOf(NodeChanges changes) {
        return List.of(changes.removed(), changes.add(), changes.targets());
    }

    /** The same changes and order on the draft as it is now, checked as thoroughly as a whole plan. */
    Outcome repeated(Outcome outcome) {
        proof = Proof.AS_A_WHOLE_PLAN;
        return outcome.changes().remove().isEmpty()
                ? outcome
                : of(outcome.changes(), outcome.order(), outcome.confinedFirst());
    }

    private Outcome drain(NodeChanges changes, Order order, boolean confinedFirst) {
        int mark = draft.placement().mark();
        int start = draft.resolvedSteps().size();
        List<NodeDrainer.Failure> failures =
                new NodeDrainer(draft, changes, true).run(order, pod -> confinedFirst && confined.contains(pod));
        List<ResolvedStep> resolvedSteps = List.copyOf(
                draft.resolvedSteps().subList(start, draft.resolvedSteps().size()));
        draft.placement().rollBack(mark);
        return new Outcome(changes, order, confinedFirst, resolvedSteps, failures);
    }

    /** The outcome, if other ties break this step of it. */
    static Outcome brokenAt(Outcome outcome, int step, Obstacle obstacle) {
        ResolvedStep broken = outcome.resolvedSteps().get(step);
        List<Integer> removed = outcome.changes().remove();
        int node = removed.contains(broken.node()) ? broken.node() : removed.get(removed.size() - 1);
        var failure = new NodeDrainer.Failure(
                node, node == broken.node() ? broken.pod() : null, Blockers.uncertain(obstacle));
        return new Outcome(outcome.changes(), outcome.order(), outcome.confinedFirst(), List.of(), List.of(failure));
    }

    Outcome of(NodeChanges changes, Order order, boolean confinedFirst) {
        List<NodeDrainer.Failure> known = rejected.isEmpty() ? null : rejected.get(keyOf(changes));
        if (known != null) {
            return new Outcome(changes, order, confinedFirst, List.of(), known);
        }
        Outcome outcome = drain(changes, order, confinedFirst);
        if (outcome.failures().isEmpty()
                && proof != Proof.NONE
                && Prover.duringSearch(
                                        draft.rehearsal(),
                                        outcome.resolvedSteps(),
                                        draft.policy().budget(),
                                        proof == Proof.AS_A_WHOLE_PLAN)
                                .prove()
                        instanceof Verdict.Breaks breaks) {
            return brokenAt(outcome, breaks.index(), breaks.obstacle());
        }
        return outcome;
    }
}
