package io.skewctl.core.plan;

import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Shape;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** The goal {@code consolidate}: removes the emptiest nodes for as long as the rehearsal finds their pods a home. */
final class Consolidator {
    private final Draft draft;
    private final Placement placement;
    private final Blockers blockers = new Blockers();

    Consolidator(Draft draft) {
        this.draft = draft;
        placement = draft.placement;
    }

    Blockers run() {
        ToDoubleFunction<Shape> size = Draining.sizes(placement);
        List<Integer> emptiestFirst = placement.present().stream()
                .filter(new Removability(draft, blockers)::allows)
                .boxed()
                .sorted(Comparator.comparingDouble(node -> Draining.movers(placement, node).stream()
                        .mapToDouble(pod -> size.applyAsDouble(pod.shape()))
                        .sum()))
                .toList();
        BitSet going = new BitSet();
        for (int node : emptiestFirst) {
            going.set(node);
            Optional<Draining.Failure> failure = rehearse(going);
            if (failure.isPresent()) {
                going.clear(node);
                blockers.add(
                        draft.name(node), failure.get().pod(), failure.get().obstacle());
            }
        }
        if (!going.isEmpty()) {
            new Draining(draft, going, true).run(Draining.Order.BANDED);
        }
        return blockers;
    }

    private Optional<Draining.Failure> rehearse(BitSet going) {
        int mark = placement.mark();
        List<Draining.Failure> failures = new Draining(draft, going, true).run(Draining.Order.BANDED);
        placement.rollBack(mark);
        return failures.stream().findFirst();
    }
}
