package io.skewctl.core.disruption;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.placement.Placement;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How many of a NodePool's nodes may be disrupted at once, as Karpenter works it out. */
public final class PoolBudgets {
    private static final Map<String, String> NICKNAMES = Map.ofEntries(
            Map.entry("@hourly", "0 * * * *"),
            Map.entry("@daily", "0 0 * * *"),
            Map.entry("@midnight", "0 0 * * *"),
            Map.entry("@weekly", "0 0 * * 0"),
            Map.entry("@monthly", "0 0 1 * *"),
            Map.entry("@yearly", "0 0 1 1 *"),
            Map.entry("@annually", "0 0 1 1 *"));

    private final Placement placement;
    private final Map<NodePool.Budget, Boolean> active = new HashMap<>();
    private final Map<String, BitSet> members = new HashMap<>();
    private final BitSet unavailable;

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
        BitSet nodes = (BitSet) members.computeIfAbsent(
                        pool,
                        unused -> placement
                                .nodes()
                                .where(node -> pool.equals(node.labels().get(Node.KARPENTER_POOL))))
                .clone();
        nodes.and(placement.present());
        int size = nodes.cardinality();
        nodes.and(unavailable);
        NodePool known = placement.snapshot().nodePools().get(pool);
        List<NodePool.Budget> budgets = known == null ? List.of(NodePool.Budget.DEFAULT) : known.budgets();
        return budgets.stream()
                .filter(budget ->
                        budget.reasons().isEmpty() || budget.reasons().contains(empty ? "Empty" : "Underutilized"))
                .mapToInt(budget -> allowed(budget, size))
                .map(count -> Math.max(0, count - nodes.cardinality()))
                .min()
                .orElse(Integer.MAX_VALUE);
    }

    private int allowed(NodePool.Budget budget, int size) {
        try {
            return active.computeIfAbsent(budget, this::isActive)
                    ? budget.nodes().of(size)
                    : Integer.MAX_VALUE;
        } catch (IllegalArgumentException invalidSchedule) {
            return 0;
        }
    }

    private boolean isActive(NodePool.Budget budget) {
        if (budget.schedule() == null || budget.duration() == null) {
            return true;
        }
        CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
        ZonedDateTime now = placement.snapshot().now().atZone(ZoneOffset.UTC);
        return ExecutionTime.forCron(parser.parse(NICKNAMES.getOrDefault(budget.schedule(), budget.schedule())))
                .nextExecution(now.minus(budget.duration()))
                .filter(start -> !start.isAfter(now))
                .isPresent();
    }
}
