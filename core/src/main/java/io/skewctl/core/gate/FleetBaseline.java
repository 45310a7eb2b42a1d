package io.skewctl.core.gate;

import io.skewctl.core.document.SavedResult;
import io.skewctl.core.document.Value;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Fleet;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One cluster of a saved {@code fleet}. Both parts are null if it could not be read then. */
public record FleetBaseline(
        Fleet.@Nullable Before figures, @Nullable Baseline findings) {
    /** By the clusters' names, in the file's order. */
    public static Map<String, FleetBaseline> read(Path file) {
        Value clusters = SavedResult.read(
                        file, "Fleet", "fleet's baseline", "skewctl fleet SNAPSHOT... -o json --output-file fleet.json")
                .get("clusters");
        if (!clusters.isList()) {
            throw clusters.expected("a list of clusters");
        }
        Map<String, FleetBaseline> all = new LinkedHashMap<>();
        for (Value row : clusters.items()) {
            if (all.put(row.get("name").text(), of(row)) != null) {
                throw row.get("name").error(row.get("name").text() + " is listed twice");
            }
        }
        return all;
    }

    private static FleetBaseline of(Value row) {
        if (row.get("error").isPresent()) {
            return new FleetBaseline(null, null);
        }
        Map<String, Check.Earlier> findings =
                new LinkedHashMap<>(Baseline.findingsIn(row.get("findingList"), item -> item.get("value")));
        if (!row.get("upgradeCompletes").bool(true)) {
            findings.put(StalledUpgrade.ID, StalledUpgrade.EARLIER);
        }
        return new FleetBaseline(
                new Fleet.Before(
                        row.get("version").textOrNull(),
                        row.get("nodes").integer(),
                        row.get("hourlyCost").number(),
                        row.get("upgradeCompletes").orNull(Value::bool)),
                new Baseline(findings, row.get("partial").bool(false)));
    }
}
