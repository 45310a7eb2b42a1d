package io.skewctl.core.autoscaler;

import io.skewctl.core.cost.AutoscalerOffers;
import io.skewctl.core.cost.Offer;
import io.skewctl.core.cost.Prices;
import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodeGroup;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.policy.Consolidation;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the autoscalers of one snapshot can launch, and at what price. It is worked out on first use, and replays on any thread share it. */
public final class Supply {
    private final Snapshot snapshot;
    private final Catalog catalog;
    private final Consolidation settings;
    private final Map<NodePool, PoolOffers> byPool = new HashMap<>();
    private final Map<NodeGroup.Shape, Optional<Offer>> byShape = new HashMap<>();
    private final IdentityHashMap<Node, Double> hourly = new IdentityHashMap<>();
    private @Nullable AutoscalerOffers offers;
    private @Nullable Prices prices;

    public Supply(Snapshot snapshot, Catalog catalog, Consolidation settings) {
        this.snapshot = snapshot;
        this.catalog = catalog;
        this.settings = settings;
    }

    public synchronized Prices prices() {
        prices = prices != null ? prices : Prices.of(snapshot, catalog, settings);
        return prices;
    }

    /** Of the nodes, an hour. */
    public synchronized double costOf(Collection<Node> nodes) {
        return nodes.stream()
                .mapToDouble(node ->
                        hourly.computeIfAbsent(node, unused -> prices().of(node).hourly()))
                .sum();
    }

    private AutoscalerOffers offers() {
        offers = offers != null ? offers : new AutoscalerOffers(snapshot, catalog, settings);
        return offers;
    }

    synchronized PoolOffers of(NodePool pool) {
        return byPool.computeIfAbsent(pool, unused -> new PoolOffers(pool, offers().of(pool), prices()));
    }

    synchronized Set<String> advisableTypes(NodePool pool, List<Node> nodes) {
        return offers().advisableTypes(pool, nodes);
    }

    synchronized Optional<Offer> of(NodeGroup.Shape shape) {
        return byShape.computeIfAbsent(shape, unused -> offers().of(shape));
    }
}
