package io.skewctl.core.plan.consolidate;

import io.skewctl.core.placement.Placement;
import io.skewctl.core.plan.drain.NodeChanges;
import java.util.BitSet;

/** How many evictions one group may have, and which removals are best within that. */
final class EvictionAllowance {
    private final PackingProposal proposal;
    private final int allowance;

    /** By node, how many pods it has to lose before it can go, as the search found it. */
    private final int[] podsToEvict;

    EvictionAllowance(Placement placement, PackingProposal proposal, int allowance) {
        this.proposal = proposal;
        this.allowance = allowance;
        podsToEvict = new int[placement.nodes().size()];
        for (int node : proposal.group.nodes()) {
            podsToEvict[node] = placement.podsToEvict(node).size();
        }
    }

    int evictions(int node) {
        return podsToEvict[node];
    }

    int evictions(NodeChanges changes) {
        return Math.max(
                changes.targets().size(),
                changes.remove().stream().mapToInt(this::evictions).sum());
    }

    boolean covers(NodeChanges changes) {
        return evictions(changes) <= allowance;
    }

    /** Whether some of what is proposed takes more. */
    boolean binds() {
        return proposal.all().anyMatch(solution -> solution.moves().size() > allowance)
                || Removal.evictions(proposal.likelyRemovals()) > allowance;
    }

    /** The nodes that save most for their evictions, as far as the allowance and the room go. */
    NodeChanges bestPortion(RemainingNodes remaining) {
        NodeChanges changes = NodeChanges.NONE;
        int left = allowance;
        for (Removal removal : proposal.removals()) {
            if (removal.evictions() <= left
                    && remaining.shortage(changes.alsoRemoving(removal.node())).isEmpty()) {
                changes = changes.alsoRemoving(removal.node());
                left -= removal.evictions();
            }
        }
        return changes;
    }

    /** Keeps the nodes that save least per eviction, until the evictions are within the allowance. */
    NodeChanges within(NodeChanges changes) {
        if (covers(changes)) {
            return changes;
        }
        BitSet kept = changes.removed();
        Removal.within(
                        proposal.removals().stream()
                                .filter(removal -> kept.get(removal.node()))
                                .toList(),
                        allowance)
                .forEach(removal -> kept.clear(removal.node()));
        NodeChanges fewer = changes.keeping(kept);
        return covers(fewer) ? fewer : NodeChanges.NONE;
    }
}
