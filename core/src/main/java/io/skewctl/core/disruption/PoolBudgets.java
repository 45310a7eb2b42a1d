package io.skewctl.core.disruption;

import io.skewctl.core.model.CronSchedule;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.placement.Placement;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How many of a NodePool's nodes may be disrupted at once, as Karpenter works it out. */
public final class PoolBudgets {

    private final Placement placement;
    private final Map<NodePool.Budget, Boolean> active = new HashMap<>();
    private final Map<NodePool.Budget, Boolean> valid = new HashMap<>();
    private final Map<String, BitSet> members = new HashMap<>();
    private final BitSet unavailable;

    /** A drain asks for every pod in every wave. */
    private final Map<PoolState, Integer> allowances = new HashMap<>();

    private record PoolState(String pool, String reason, int size, int unavailable) {}

    public PoolBudgets(Placement placement) {
        this.placement = placement;
        unavailable = placement.nodes().where(node -> !node.ready() || node.terminating());
    }

    /** The node's NodePool, if Karpenter owns it. */
    public Optional<String> poolOf(int node) {
        return Optional.ofNullable(placement.nodes().get(node).labels().get(Node.KARPENTER_POOL));
    }

    /** For the pool as it is now, and for nodes that are {@code empty} or not. */
    public int allowed(String pool, boolean empty) {
        return allowed(pool, empty ? "Empty" : "Underutilized");
    }

    /** For one of Karpenter's reasons, such as {@code Drifted}. */
    public int allowed(String pool, String reason) {
        BitSet nodes = (BitSet) members.computeIfAbsent(
                        pool,
                        unused -> placement
                                .nodes()
                                .where(node -> pool.equals(node.labels().get(Node.KARPENTER_POOL))))
                .clone();
        nodes.and(placement.present());
        int size = nodes.cardinality();
        nodes.and(unavailable);
        return allowances.computeIfAbsent(new PoolState(pool, reason, size, nodes.cardinality()), this::allowed);
    }

    private int allowed(PoolState state) {
        NodePool known = placement.snapshot().nodePools().get(state.pool());
        List<NodePool.Budget> budgets = known == null ? List.of(NodePool.Budget.DEFAULT) : known.budgets();
        // One schedule that does not parse stops Karpenter for every reason.
        if (!budgets.stream().allMatch(budget -> valid.computeIfAbsent(budget, NodePool.Budget::isValid))) {
            return 0;
        }
        return budgets.stream()
                .filter(budget -> budget.reasons().isEmpty() || budget.reasons().contains(state.reason()))
                .mapToInt(budget -> allowed(budget, state.size()))
                .map(count -> Math.max(0, count - state.unavailable()))
                .min()
                .orElse(Integer.MAX_VALUE);
    }

    private int allowed(NodePool.Budget budget, int size) {
        return active.computeIfAbsent(budget, this::isActive) ? budget.nodes().of(size) : Integer.MAX_VALUE;
    }

    private boolean isActive(NodePool.Budget budget) {
        if (budget.schedule() == null || budget.duration() == null) {
            return true;
        }
        Instant now = placement.snapshot().now();
        return CronSchedule.parse(budget.schedule()).orElseThrow().startsBetween(now.minus(budget.duration()), now);
    }
}
