package io.skewctl.core.cost;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The instance types of a {@code --catalog} file. */
public record Catalog(List<Row> rows) {
    public static final Catalog NONE = new Catalog(List.of());
    public static final String ON_DEMAND = "on-demand";
    public static final String SPOT = "spot";

    /**
     * One price of one type. Sizes are nominal.
     *
     * @param price null when the cell is empty
     * @param zone null when the price holds in every zone
     */
    public record Row(
            String instanceType,
            long milliCpu,
            long memoryBytes,
            int gpus,
            @Nullable Double price,
            @Nullable Integer maxPods,
            @Nullable String arch,
            String capacityType,
            @Nullable String zone) {}

    public List<Row> rowsOf(@Nullable String instanceType) {
        return rows.stream()
                .filter(row -> row.instanceType().equalsIgnoreCase(instanceType))
                .toList();
    }

    /** The listed price. One for the zone beats one for all zones. */
    public Optional<Double> price(@Nullable String instanceType, String capacityType, @Nullable String zone) {
        return rowsOf(instanceType).stream()
                .filter(row -> row.price() != null && row.capacityType().equals(capacityType))
                .filter(row -> row.zone() == null || row.zone().equalsIgnoreCase(zone))
                .min(Comparator.comparing(row -> row.zone() == null))
                .map(Row::price);
    }
}
