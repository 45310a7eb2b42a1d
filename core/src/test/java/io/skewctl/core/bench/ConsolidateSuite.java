package io.skewctl.core.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.cost.catalog.CatalogReader;
import io.skewctl.core.load.SnapshotLoader;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.plan.Baseline;
import io.skewctl.core.plan.PlainDrain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Cost, evictions and time of skewctl beside a plain drain. */
final class ConsolidateSuite {
    static final List<String> ROWS = List.of("dedicated-pools", "half-empty", "tight-fit", "split-node", "pools");

    private ConsolidateSuite() {}

    static void run(Bench bench, List<String> rows, int nodes) throws IOException, InterruptedException {
        Bench.printHeadings("Cluster", "Search", "Cost an hour", "Evictions", "Time");
        for (String row : rows) {
            if (row.equals("pools")) {
                compare(
                        bench,
                        "pools-" + nodes,
                        1,
                        bench.cluster(Layout.Shape.POOLS, nodes),
                        bench.resource("catalog.csv"));
            } else {
                Path catalog = bench.resource(row + "/catalog.csv");
                compare(bench, row, 5, bench.unpacked(row), Files.exists(catalog) ? catalog : null);
            }
        }
    }

    private static void compare(Bench bench, String name, int times, Path dump, @Nullable Path catalog)
            throws IOException, InterruptedException {
        for (String steer : List.of("sources", "exact")) {
            List<Object> arguments =
                    new ArrayList<>(List.of("plan", dump, "--goal=consolidate", "--steer=" + steer, "-o", "json"));
            if (catalog != null) {
                arguments.add("--catalog=" + catalog);
            }
            Bench.Pair pair = bench.inTurn(times, arguments.toArray());
            String other = pair.other() == null
                    ? ""
                    : String.format(Locale.ROOT, " (%.1f s)", pair.other().seconds());
            double seconds = pair.own().seconds();
            JsonNode summary = bench.lastSummary();
            if (steer.equals("sources")) {
                Bench.printRow(
                        "`" + name + "`",
                        "Before",
                        dollars(summary.required("hourlyCostBefore").asDouble()),
                        "",
                        "");
                Bench.printRow(
                        "",
                        "Lower bound",
                        dollars(summary.required("hourlyCostLowerBound").asDouble()),
                        "",
                        "");
            }
            print(
                    "skewctl, `--steer " + steer + "`",
                    summary.required("hourlyCostAfter").asDouble(),
                    summary.required("evictions").asInt(),
                    seconds,
                    other);
        }
        baseline("Plain drain (our model)", PlainDrain::run, dump, catalog);
    }

    private static void baseline(
            String name, BiFunction<Snapshot, Catalog, Baseline> search, Path dump, @Nullable Path catalog) {
        long start = System.nanoTime();
        Baseline result = search.apply(
                new SnapshotLoader().add(dump).finish(),
                catalog == null ? Catalog.NONE : CatalogReader.read(List.of(catalog)));
        print(name, result.hourlyCost(), result.evictions(), Bench.secondsSince(start), "");
    }

    private static void print(String search, double cost, int evictions, double seconds, String beside) {
        Bench.printRow(
                "",
                search,
                dollars(cost),
                String.format(Locale.ROOT, "%,d", evictions),
                String.format(Locale.ROOT, "%.1f s%s", seconds, beside));
    }

    private static String dollars(double amount) {
        return String.format(Locale.ROOT, "$%,.2f", amount);
    }
}
