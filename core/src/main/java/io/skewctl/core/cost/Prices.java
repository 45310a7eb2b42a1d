package io.skewctl.core.cost;

import io.skewctl.core.model.Node;
import io.skewctl.core.model.Resources;
import io.skewctl.core.policy.Consolidation;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a node costs an hour: the catalog's price, or else an estimate from its size. No node is free. */
public final class Prices {
    public static final int HOURS_A_MONTH = 730;
    static final String CAPACITY_TYPE = "karpenter.sh/capacity-type";
    private static final double LEAST = 0.0001;

    private final Catalog catalog;
    private final Consolidation.Rates rates;
    private final Map<String, Resources> smallest = new HashMap<>();
    private final Map<List<Object>, Price> known = new HashMap<>();

    /** {@code doubt} says why it is only an estimate, and is null for a listed price. */
    public record Price(double hourly, @Nullable String doubt) {}

    public Prices(Catalog catalog, Consolidation.Rates rates, List<Node> live) {
        this.catalog = catalog;
        this.rates = rates;
        live.forEach(node -> smallest.merge(
                modelOf(node), InstanceType.capacityOf(node), (a, b) -> a.memory() <= b.memory() ? a : b));
    }

    private static String modelOf(Node node) {
        return node.instanceType() + " " + InstanceType.capacityOf(node).cpu();
    }

    /** Nodes of one type report a little more or less memory, and must not seem to differ in price for it. */
    private Resources typicalSize(Node node) {
        Resources own = InstanceType.capacityOf(node);
        Resources least = smallest.getOrDefault(modelOf(node), own);
        return own.memory() < 1.1 * least.memory()
                        && own.amounts().keySet().equals(least.amounts().keySet())
                ? least
                : own;
    }

    /** {@code spot}, {@code reserved} or {@code on-demand}, by whichever platform's label the node has. */
    public static String capacityType(Node node) {
        Map<String, String> labels = node.labels();
        boolean spot = "SPOT".equals(labels.get("eks.amazonaws.com/capacityType"))
                || "true".equals(labels.get("cloud.google.com/gke-spot"))
                || "true".equals(labels.get("cloud.google.com/gke-preemptible"))
                || "spot".equals(labels.get("kubernetes.azure.com/scalesetpriority"))
                || labels.containsKey("machine.openshift.io/interruptible-instance")
                || labels.containsKey(Node.ROLE_PREFIX + "spot-worker");
        return labels.getOrDefault(CAPACITY_TYPE, spot ? Catalog.SPOT : Catalog.ON_DEMAND);
    }

    public Price of(Node node) {
        return known.computeIfAbsent(
                Arrays.asList(
                        node.instanceType(), capacityType(node), node.zone(), node.capacity(), node.allocatable()),
                unused -> find(node));
    }

    private Price find(Node node) {
        String type = Objects.requireNonNullElse(node.instanceType(), "nodes with no instance type");
        String capacityType = capacityType(node);
        Optional<Double> listed = catalog.price(node.instanceType(), capacityType, node.zone());
        if (listed.isPresent()) {
            return new Price(listed.get(), null);
        }
        String asOnDemand = capacityType.equals(Catalog.ON_DEMAND)
                ? ""
                : " The " + capacityType + " nodes are priced as on-demand, which overstates what removing one saves.";
        Optional<Double> onDemand = catalog.price(node.instanceType(), Catalog.ON_DEMAND, node.zone());
        if (onDemand.isPresent()) {
            return new Price(
                    onDemand.get(), "The catalog has no " + capacityType + " price for " + type + "." + asOnDemand);
        }
        String why = catalog.rows().isEmpty()
                ? "With no --catalog, every cost is an estimate from rates for CPU, memory and GPUs."
                : "The catalog has no price for " + type
                        + ", so its cost is an estimate from rates for CPU, memory and GPUs.";
        return new Price(estimate(typicalSize(node)), why + asOnDemand);
    }

    private double estimate(Resources size) {
        long gpus = size.amounts().entrySet().stream()
                .filter(r -> r.getKey().endsWith("/gpu"))
                .mapToLong(Map.Entry::getValue)
                .sum();
        double hourly =
                rates.cpu() * size.cpu() / 1000 + rates.memoryGiB() * size.memory() / (1L << 30) + rates.gpu() * gpus;
        return Math.max(LEAST, Math.round(hourly / LEAST) * LEAST);
    }
}
