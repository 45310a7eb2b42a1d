package io.skewctl.core.cost;

import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Resources;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.policy.Consolidation;
import io.skewctl.core.report.InputException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node costs an hour. The first of these that knows counts: the catalog, the policy's rates, the built-in prices,
 * and the default rates. No machine is free. A virtual node is billed by the pod, so it has no price.
 */
public final class Prices {

    private static final double LEAST = 0.0001;
    private static final String FROM_RATES = "an estimate from rates for CPU, memory and GPUs.";

    private final Catalog catalog;
    private final boolean catalogHasPrices;
    private final Consolidation.@Nullable Rates rates;
    private final Map<String, Resources> smallest = new HashMap<>();
    private final Map<List<Object>, Price> known = new ConcurrentHashMap<>();

    /**
     * One node's price.
     *
     * @param doubts why it is only an estimate; none for a listed price
     * @param date of the built-in prices, if it comes from them
     */
    public record Price(
            double hourly, List<String> doubts, @Nullable String date) {
        public boolean isEstimate() {
            return !doubts.isEmpty();
        }

        private Price doubting(String another) {
            return new Price(
                    hourly, Stream.concat(doubts.stream(), Stream.of(another)).toList(), date);
        }
    }

    private Prices(Catalog catalog, Consolidation.@Nullable Rates rates, List<Node> live) {
        this.catalog = catalog;
        catalogHasPrices = catalog.rows().stream().anyMatch(row -> row.price() != null);
        this.rates = rates;
        live.forEach(node -> smallest.merge(modelOf(node), node.size(), (a, b) -> a.memory() <= b.memory() ? a : b));
    }

    /** Builds no offers, and reads only the built-in prices of the regions that it is asked about. */
    public static Prices of(Snapshot snapshot, Catalog catalog, Consolidation settings) {
        return new Prices(catalog, settings.rates(), snapshot.nodes());
    }

    /** The policy's, if it sets any. */
    Consolidation.@Nullable Rates rates() {
        return rates;
    }

    public Price of(Node node) {
        if (node.isVirtual()) {
            return new Price(0, List.of(), null);
        }
        return known.computeIfAbsent(
                Arrays.asList(
                        node.instanceType(),
                        node.capacityType(),
                        node.region(),
                        node.zone(),
                        node.runsWindows(),
                        node.capacity(),
                        node.allocatable()),
                unused -> inOneCurrency(node, find(node)));
    }

    /** The built-in prices and the default rates are in US dollars. A policy's rates are in the user's currency. */
    private Price inOneCurrency(Node node, Price price) {
        Optional<String> currency = catalog.foreignCurrency();
        if (currency.isPresent()
                && rates == null
                && Stream.of(node.capacityType(), Catalog.ON_DEMAND)
                        .allMatch(capacityType -> catalog.price(node.instanceType(), capacityType, node.zone())
                                .isEmpty())) {
            throw new InputException("--catalog: its prices are in " + currency.get() + " and it has none for "
                    + typeOf(node) + ", so US dollars would be mixed in. Add that price, or set rates in the policy");
        }
        return price;
    }

    private static String typeOf(Node node) {
        return Objects.requireNonNullElse(node.instanceType(), "nodes with no instance type");
    }

    /** Whether a list has a price for the node's own capacity type. */
    boolean listsCapacityTypeOf(Node node) {
        return listed(node, node.capacityType()).isPresent();
    }

    private Price find(Node node) {
        String type = typeOf(node);
        String capacityType = node.capacityType();
        Optional<Price> own = listed(node, capacityType);
        if (own.isPresent()) {
            return own.get();
        }
        Price price = listed(node, Catalog.ON_DEMAND)
                .map(onDemand ->
                        onDemand.doubting((onDemand.date() == null ? "The catalog has" : "The built-in prices have")
                                + " no " + capacityType + " price for " + type + "."))
                .orElseGet(() -> new Price(estimate(typicalSize(node)), List.of(whyRates(type)), null));
        return capacityType.equals(Catalog.ON_DEMAND)
                ? price
                : price.doubting("The " + capacityType
                        + " nodes are priced as on-demand, which overstates what removing one saves.");
    }

    private String whyRates(String type) {
        if (!catalog.rows().isEmpty()) {
            return "The catalog has no price for " + type + ", so its cost is " + FROM_RATES;
        }
        return rates != null
                ? "The policy sets rates, so every cost is " + FROM_RATES
                : "With no --catalog and no built-in price for " + type + ", the cost is " + FROM_RATES;
    }

    private Optional<Price> listed(Node node, String capacityType) {
        String type = node.instanceType();
        Optional<Double> own = catalog.price(type, capacityType, node.zone());
        if (type == null
                || own.isPresent()
                || rates != null
                || catalog.price(type, Catalog.ON_DEMAND, node.zone()).isPresent()) {
            return own.map(hourly -> new Price(hourly, List.of(), null));
        }
        return Cloud.of(node)
                .flatMap(cloud -> builtIn(cloud, cloud.regionOf(node), type, capacityType))
                .map(price -> catalogHasPrices
                        ? price.doubting("The catalog has no price for " + type + ", so the built-in one stands in.")
                        : price)
                .map(price -> node.runsWindows()
                        ? price.doubting("Windows nodes are priced as Linux, without the licence.")
                        : price);
    }

    private static Optional<Price> builtIn(Cloud cloud, Optional<String> region, String type, String capacityType) {
        return region.flatMap(name -> PriceList.price(cloud, name, type, capacityType))
                .map(hourly -> new Price(hourly, List.of(), cloud.date))
                .or(() -> PriceList.price(cloud, cloud.usualRegion, type, capacityType)
                        .map(hourly -> new Price(hourly, List.of(whyAnotherRegion(cloud, region, type)), cloud.date)));
    }

    private static String whyAnotherRegion(Cloud cloud, Optional<String> region, String type) {
        return region.map(name -> "There is no built-in price for "
                                + (PriceList.covers(cloud, name) ? type + " in " : "the region ") + name)
                        .orElse("Some nodes have no region label")
                + ", so the price in " + cloud.usualRegion + " stands in. --catalog takes your own.";
    }

    private static String modelOf(Node node) {
        return node.instanceType() + " " + node.size().cpu();
    }

    /** Nodes of one type report a little more or less memory, and must not seem to differ in price for it. */
    private Resources typicalSize(Node node) {
        Resources own = node.size();
        Resources least = smallest.getOrDefault(modelOf(node), own);
        return own.memory() < 1.1 * least.memory()
                        && own.amounts().keySet().equals(least.amounts().keySet())
                ? least
                : own;
    }

    private double estimate(Resources size) {
        Consolidation.Rates used = Objects.requireNonNullElse(rates, Consolidation.Rates.DEFAULT);
        long gpus = size.amounts().entrySet().stream()
                .filter(r -> r.getKey().endsWith("/gpu"))
                .mapToLong(Map.Entry::getValue)
                .sum();
        double hourly =
                used.cpu() * size.cpu() / 1000 + used.memoryGiB() * size.memory() / (1L << 30) + used.gpu() * gpus;
        return Math.max(LEAST, Math.round(hourly / LEAST) * LEAST);
    }
}
