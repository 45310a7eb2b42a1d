package io.skewctl.core.plan;

import io.skewctl.core.autoscaler.Supply;
import io.skewctl.core.change.ClusterState;
import io.skewctl.core.change.Outages;
import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.plan.consolidate.Safety;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.preflight.UpgradeReplays;
import io.skewctl.core.preflight.UpgradeSettings;
import io.skewctl.core.report.Survival;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares what a changed cluster gets through with what today's does. Only a workload that suffers anew counts. */
public final class Setbacks {
    /** Every plan that removes nodes has its risks, so they take a few orders of an upgrade only. */
    private static final long FEW_UPGRADES = SearchBudget.UPGRADE_REPLAYS / 16;

    private final ClusterState today;
    private final Policy policy;
    private final Catalog catalog;
    private final Supply todaysSupply;
    private final Map<Survival, Set<String>> known = new ConcurrentHashMap<>();

    public Setbacks(ClusterState today, Policy policy, Catalog catalog) {
        this.today = today;
        this.policy = policy;
        this.catalog = catalog;
        todaysSupply = supplyOf(today.snapshot());
    }

    /** In a {@code large} cluster, the loss of a node or a zone is judged by totals. */
    Safety safety(Set<Survival> words, boolean large) {
        Set<Survival> byTotals = large ? Set.of(Survival.NODE, Survival.ZONE) : Set.of();
        List<Survival> rehearsed =
                words.stream().filter(word -> !byTotals.contains(word)).sorted().toList();
        return new Safety(
                large ? words : Set.of(),
                rehearsed.isEmpty()
                        ? null
                        : result -> rehearsed.stream()
                                .flatMap(word -> first(word, result).stream())
                                .findFirst());
    }

    /** A clause on the first thing that goes wrong in {@code result} and does not today. */
    Optional<String> first(Survival word, Snapshot result) {
        return first(word, result, supplyOf(result));
    }

    /** What it can launch is slow to work out, so one serves every word. */
    Supply supplyOf(Snapshot snapshot) {
        return new Supply(snapshot, catalog, policy.consolidation());
    }

    Optional<String> first(Survival word, Snapshot result, Supply supply) {
        Predicate<String> anew = workload -> !harmedToday(word).contains(workload);
        return play(word, result, supply, anew)
                .filter(harm -> anew.test(harm.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private Set<String> harmedToday(Survival word) {
        return known.computeIfAbsent(
                word,
                unused -> play(word, today.snapshot(), todaysSupply, workload -> false)
                        .map(Map.Entry::getKey)
                        .collect(Collectors.toSet()));
    }

    /** It may stop at a harmed workload that is {@code enough}. */
    private Stream<Map.Entry<String, String>> play(
            Survival word, Snapshot snapshot, Supply supply, Predicate<String> enough) {
        Supplier<Outages> outages =
                () -> new Outages(new ClusterState(snapshot, today.objects(), today.config()), supply);
        boolean promised = policy.consolidation().reserve().survive().contains(word);
        return switch (word) {
            case NODE -> outages.get().ofEachNode(promised);
            case ZONE -> outages.get().ofEachZone();
            case ROLLOUT -> outages.get().ofEachRollout(promised);
            case HPA_MAX -> outages.get().ofHpaMax();
            case UPGRADE ->
                snapshot.nodes().stream().allMatch(Node::isVirtual)
                        ? Stream.empty()
                        : new UpgradeReplays(
                                        snapshot,
                                        today.objects(),
                                        today.config(),
                                        new UpgradeSettings(null, null, null, null),
                                        supply)
                                .stallsWithin(promised ? SearchBudget.UPGRADE_REPLAYS : FEW_UPGRADES, enough);
        };
    }
}
