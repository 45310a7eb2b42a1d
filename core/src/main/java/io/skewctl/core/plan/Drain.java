package io.skewctl.core.plan;

import io.skewctl.core.policy.Scope;
import java.util.BitSet;
import java.util.List;

/** {@code --drain}: empties the named nodes and leaves them cordoned. A node that cannot be emptied is left untouched. */
final class Drain {
    private Drain() {}

    static Blockers run(Draft draft, List<String> names) {
        Blockers blockers = new Blockers();
        Removability removability = new Removability(draft, blockers);
        BitSet nodes = new BitSet();
        for (String name : names) {
            int node = draft.placement.nodes().numberOf(name);
            draft.ruledOut(node).ifPresent(obstacle -> blockers.add(name, null, obstacle));
            nodes.set(
                    node,
                    removability.podsMayLeave(node, Scope.ALL)
                            && draft.ruledOut(node).isEmpty());
        }
        while (!nodes.isEmpty()) {
            List<Draining.Failure> failures = Draining.inAnyOrder(draft, nodes);
            if (failures.isEmpty()) {
                break;
            }
            // One at a time, since the others may fit once this node stays.
            int stays = failures.get(0).node();
            failures.stream()
                    .filter(failure -> failure.node() == stays)
                    .forEach(failure -> blockers.add(draft.name(stays), failure.pod(), failure.obstacle()));
            nodes.clear(stays);
        }
        return blockers;
    }
}
