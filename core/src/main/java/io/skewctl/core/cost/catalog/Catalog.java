package io.skewctl.core.cost.catalog;

import io.skewctl.core.model.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The instance types of the {@code --catalog} files. */
public final class Catalog {
    public static final Catalog NONE = new Catalog(List.of());
    public static final String ON_DEMAND = "on-demand";
    public static final String SPOT = "spot";

    private final List<Row> rows;
    private final List<CatalogFile> files;
    private final Map<String, List<Row>> byType;
    private final Set<String> byInterfaces;
    private final String currency;
    private final List<String> leftOut;

    /**
     * One price of one type. Sizes are nominal, and both are 0 when no file gives them.
     *
     * @param price null when no file gives one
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
            @Nullable String zone) {

        Row priced(@Nullable Double price, String capacityType, @Nullable String zone) {
            return new Row(instanceType, milliCpu, memoryBytes, gpus, price, maxPods, arch, capacityType, zone);
        }
    }

    public Catalog(List<Row> rows) {
        this(rows, List.of(), PriceCurrency.DOLLAR);
    }

    Catalog(List<Row> rows, List<CatalogFile> files, String currency) {
        this(rows, files, new HashSet<>(withPodLimits(files, false)), currency, LeftOut.warnings(files, entry -> true));
        byInterfaces.removeAll(withPodLimits(files, true));
    }

    Catalog(List<Row> rows, List<CatalogFile> files, Set<String> byInterfaces, String currency, List<String> leftOut) {
        this.currency = currency;
        this.leftOut = leftOut;
        this.byInterfaces = byInterfaces;
        this.rows = List.copyOf(rows);
        this.files = files;
        byType = rows.stream()
                .collect(Collectors.groupingBy(row -> key(row.instanceType()), Collectors.toUnmodifiableList()));
    }

    private static Set<String> withPodLimits(List<CatalogFile> files, boolean usersOwn) {
        return files.stream()
                .filter(file -> (file.format() == CatalogFile.Format.CSV) == usersOwn)
                .flatMap(file -> file.entries().stream())
                .filter(entry -> entry.row().maxPods() != null)
                .map(entry -> key(entry.row().instanceType()))
                .collect(Collectors.toSet());
    }

    /** Whether the type's {@code maxPods} is only what a cloud's list of its interfaces allows, before any platform's cap. */
    public boolean countsInterfacesOf(String instanceType) {
        return byInterfaces.contains(key(instanceType));
    }

    /** Names of types, zones and regions match in any letter case. */
    static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** Until {@link #forCluster} is called, these are the rows of every region that the files list. */
    public List<Row> rows() {
        return rows;
    }

    public List<Row> rowsOf(@Nullable String instanceType) {
        return instanceType == null ? List.of() : byType.getOrDefault(key(instanceType), List.of());
    }

    /** The listed price. One for the zone beats one for all zones. */
    public Optional<Double> price(@Nullable String instanceType, String capacityType, @Nullable String zone) {
        return rowsOf(instanceType).stream()
                .filter(row -> row.price() != null && row.capacityType().equals(capacityType))
                .filter(row -> row.zone() == null || row.zone().equalsIgnoreCase(zone))
                .min(Comparator.comparing(row -> row.zone() == null))
                .map(Row::price);
    }

    /**
     * The rows that hold in the regions and zones of these nodes.
     *
     * @throws InputException if the files that name a region name only others
     */
    public Catalog forCluster(List<Node> nodes) {
        if (files.isEmpty()) {
            return this;
        }
        CatalogRegions regions = new CatalogRegions(files, nodes);
        return new Catalog(
                regions.rows(), List.of(), byInterfaces, currency, LeftOut.warnings(files, regions::inRegion));
    }

    /** The sign of the prices' currency, unless that is the US dollar. */
    public Optional<String> foreignCurrency() {
        return Optional.of(currency).filter(sign -> !sign.equals(PriceCurrency.DOLLAR));
    }

    /** What a reader of any result must know about the files, followed by {@code others}. */
    public List<String> warningsAnd(List<String> others) {
        List<String> warnings = new ArrayList<>(leftOut);
        foreignCurrency()
                .ifPresent(sign -> warnings.add("The catalog's prices are in " + sign
                        + ". So is every amount, although it is printed with $."));
        warnings.addAll(others);
        return warnings;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Catalog that && rows.equals(that.rows);
    }

    @Override
    public int hashCode() {
        return rows.hashCode();
    }
}
