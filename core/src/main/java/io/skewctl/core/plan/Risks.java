package io.skewctl.core.plan;

import io.skewctl.core.autoscaler.Supply;
import io.skewctl.core.cost.Prices;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.plan.consolidate.CostReview;
import io.skewctl.core.plan.consolidate.Safety;
import io.skewctl.core.plan.goal.PlanGoal;
import io.skewctl.core.report.NodeUsage;
import io.skewctl.core.report.Risk;
import io.skewctl.core.report.Survival;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a plan's result no longer gets through, and where the plan would end if it kept each of those. */
record Risks(Snapshot today, Prices prices, Setbacks setbacks) {
    static String tooLarge(int pods) {
        return String.format(
                Locale.ROOT,
                "With over %,d pods, the loss of a node or a zone is estimated from each pool's total requests, with no autoscaler."
                        + " A rollout, an upgrade and hpa-max are judged only if --survive names them.",
                pods);
    }

    List<Risk> rehearsed(Snapshot result, PlanGoal.CostAccount plan) {
        Supply supply = setbacks.supplyOf(result);
        return Stream.of(Survival.values())
                .parallel()
                .flatMap(word -> setbacks
                        .first(word, result, supply)
                        .map(harm -> {
                            Placement safe = plan.keeping(new Safety(Set.of(), other -> setbacks.first(word, other)));
                            return risk(
                                    word,
                                    harm,
                                    safe.present().stream()
                                            .mapToObj(safe.nodes()::get)
                                            .toList(),
                                    true);
                        })
                        .stream())
                .toList();
    }

    /** A pool that falls short gets its removed nodes back until it no longer does. */
    List<Risk> estimated(List<NodeUsage> before, List<NodeUsage> after, Snapshot result) {
        Set<String> left = result.nodes().stream().map(Node::name).collect(Collectors.toSet());
        Map<String, List<Node>> removed = today.nodes().stream()
                .filter(node -> !left.contains(node.name()))
                .collect(Collectors.groupingBy(Node::pool, TreeMap::new, Collectors.toList()));
        List<Risk> risks = new ArrayList<>();
        for (Survival word : List.of(Survival.NODE, Survival.ZONE)) {
            List<Node> kept = new ArrayList<>(result.nodes());
            List<String> pools = new ArrayList<>();
            removed.forEach((pool, gone) -> {
                PoolRoom room = new PoolRoom(word, pool, after, result.nodes());
                if (!room.suffices() && new PoolRoom(word, pool, before, today.nodes()).suffices()) {
                    pools.add(pool);
                    List<Node> spare = new ArrayList<>(gone);
                    while (!spare.isEmpty() && !room.suffices()) {
                        Node node = Collections.min(spare, Comparator.comparingLong(room::cpuBeside));
                        spare.remove(node);
                        room.add(node);
                        kept.add(node);
                    }
                }
            });
            if (!pools.isEmpty()) {
                risks.add(risk(
                        word,
                        "losing a " + word + " would leave too little CPU or memory in the pool " + pools.get(0),
                        kept,
                        false));
            }
        }
        return risks;
    }

    private Risk risk(Survival word, String harm, List<Node> kept, boolean rehearsed) {
        return new Risk(
                word,
                "Afterwards, " + harm + ".",
                kept.size(),
                CostReview.round(kept.stream()
                        .mapToDouble(node -> prices.of(node).hourly())
                        .sum()),
                rehearsed);
    }

    /** A pool's requests against its room, by what may be lost at once. */
    private static final class PoolRoom {
        private final Survival word;
        private final Map<String, long[]> room = new HashMap<>();
        private final long[] requested = new long[2];

        PoolRoom(Survival word, String pool, List<NodeUsage> usage, List<Node> nodes) {
            this.word = word;
            usage.stream().filter(node -> pool.equals(node.pool())).forEach(node -> {
                requested[0] += node.requested().getOrDefault("cpu", 0L);
                requested[1] += node.requested().getOrDefault("memory", 0L);
            });
            nodes.stream()
                    .filter(node -> node.pool().equals(pool) && node.ready())
                    .forEach(this::add);
        }

        private long[] domainOf(Node node) {
            return room.computeIfAbsent(
                    word == Survival.NODE ? node.name() : String.valueOf(node.zone()), unused -> new long[2]);
        }

        void add(Node node) {
            domainOf(node)[0] += node.allocatable().cpu();
            domainOf(node)[1] += node.allocatable().memory();
        }

        long cpuBeside(Node node) {
            return domainOf(node)[0];
        }

        boolean suffices() {
            return IntStream.range(0, 2).allMatch(resource -> {
                var each = room.values().stream()
                        .mapToLong(domain -> domain[resource])
                        .summaryStatistics();
                return each.getSum() - Math.max(0, each.getMax()) >= requested[resource];
            });
        }
    }
}
