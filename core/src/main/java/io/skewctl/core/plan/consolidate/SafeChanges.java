package io.skewctl.core.plan.consolidate;

import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.plan.consolidate.ConsolidationSearch.Outcome;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.plan.drain.NodeChanges;
import io.skewctl.core.plan.drain.NodeDrainer;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Keeps more and more of the nodes that a group would lose, until the cluster gets through what it must. */
final class SafeChanges {
    /** A large group keeps several nodes at a time. */
    private static final int MOST_TRIES = 16;

    /** Why each node was kept. */
    final Map<Integer, Obstacle> kept = new TreeMap<>();

    private final Draft draft;
    private final List<Integer> group;
    private final Safety safety;
    private final Rehearsals proved;
    private final Rehearsals unproved;

    SafeChanges(Draft draft, List<Integer> group, Safety safety, Rehearsals rehearsals) {
        this.draft = draft;
        this.group = group;
        this.safety = safety;
        proved = rehearsals;
        unproved = rehearsals.asExpected();
    }

    /** The largest part of the changes that is safe, among those that are still worth making. */
    Optional<Outcome> within(NodeChanges changes, Predicate<NodeChanges> worthIt) {
        List<Integer> order = new ZoneCounts(draft.placement().nodes(), group, changes).refill(changes.remove());
        int step = 1 + order.size() / MOST_TRIES;
        BitSet stay = new BitSet();
        for (int count = 0; count < order.size() && worthIt.test(changes.keeping(stay)); count += step) {
            // Most tries fail as expected, and so need no replays.
            Outcome expected = rehearse(unproved, changes.keeping(stay));
            Optional<Obstacle> atOnce = objectionTo(expected);
            Outcome outcome = atOnce.isPresent() ? expected : rehearse(proved, changes.keeping(stay));
            Optional<Obstacle> objection = outcome.equals(expected) ? atOnce : objectionTo(outcome);
            if (objection.isEmpty()) {
                return Optional.of(outcome);
            }
            order.subList(count, order.size()).forEach(node -> kept.put(node, objection.get()));
            order.subList(count, Math.min(order.size(), count + step)).forEach(stay::set);
        }
        return Optional.empty();
    }

    private static Outcome rehearse(Rehearsals rehearsals, NodeChanges changes) {
        Outcome loose = rehearsals.of(changes, NodeDrainer.Order.LOOSE, false);
        return loose.failures().isEmpty() ? loose : rehearsals.of(changes, () -> true);
    }

    private Optional<Obstacle> objectionTo(Outcome outcome) {
        return outcome.failures().stream()
                .findFirst()
                .map(failure ->
                        failure.obstacle().because("without it, the pods of the nodes that go could not all be placed"))
                .or(() -> draft.suppose(() -> {
                    outcome.resolvedSteps().forEach(draft::redo);
                    return safety.objectionTo(draft);
                }));
    }
}
