package io.skewctl.core.cost.catalog;

import io.skewctl.core.document.Value;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The part of a catalog that a saved plan carries. A cloud's whole list would be far larger than the plan. */
public final class CatalogExcerpt {
    private CatalogExcerpt() {}

    /** Null if the catalog has none of these types. */
    public static @Nullable Map<String, Object> write(Catalog catalog, Collection<String> types) {
        List<String> keys = types.stream().map(Catalog::key).distinct().sorted().toList();
        List<Catalog.Row> rows =
                keys.stream().flatMap(type -> catalog.rowsOf(type).stream()).toList();
        return rows.isEmpty()
                ? null
                : new TreeMap<>(Map.of(
                        "rows", rows,
                        "maxPodsByInterfaces",
                                keys.stream()
                                        .filter(catalog::countsInterfacesOf)
                                        .toList(),
                        "currency", catalog.foreignCurrency().orElse(PriceCurrency.DOLLAR)));
    }

    /** An absent one is an empty catalog. */
    public static Catalog read(Value excerpt) {
        return new Catalog(
                excerpt.get("rows").list(CatalogExcerpt::row),
                List.of(),
                Set.copyOf(excerpt.get("maxPodsByInterfaces").strings()),
                excerpt.get("currency").text(PriceCurrency.DOLLAR),
                List.of());
    }

    private static Catalog.Row row(Value row) {
        return new Catalog.Row(
                row.get("instanceType").text(),
                row.get("milliCpu").longInteger(),
                row.get("memoryBytes").longInteger(),
                row.get("gpus").integer(),
                row.get("price").orNull(Value::number),
                row.get("maxPods").orNull(Value::integer),
                row.get("arch").textOrNull(),
                row.get("capacityType").text(),
                row.get("zone").textOrNull());
    }
}
