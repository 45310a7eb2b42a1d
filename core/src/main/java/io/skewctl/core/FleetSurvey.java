package io.skewctl.core;

import io.skewctl.core.change.ClusterState;
import io.skewctl.core.gate.FleetBaseline;
import io.skewctl.core.gate.Gate;
import io.skewctl.core.gate.StalledUpgrade;
import io.skewctl.core.load.coverage.Verdict;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.report.Analysis;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Cost;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Fleet;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.Preflight;
import io.skewctl.core.report.Prose;
import io.skewctl.core.report.Severity;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks each cluster of a fleet what analyze, cost, plan and preflight would say, and keeps only the answers. */
final class FleetSurvey {
    private static final Comparator<Fleet.Cluster> WORST_FIRST = Comparator.<Fleet.Cluster, Boolean>comparing(
                    row -> row.error() == null)
            .thenComparing(row -> row.failing() == null || row.failing().isEmpty())
            .thenComparingInt(row -> -count(row.findingList(), Severity.CRITICAL))
            .thenComparing(row -> !Objects.equals(row.upgradeCompletes(), false))
            .thenComparingInt(row -> -count(row.findingList(), Severity.WARNING))
            .thenComparing(row -> !Objects.equals(row.partial(), true))
            .thenComparingDouble(row -> -Objects.requireNonNullElse(row.hourlySaving(), 0.0))
            .thenComparing(Fleet.Cluster::name);

    private final @Nullable Severity failOn;
    private final @Nullable Map<String, FleetBaseline> baseline;

    FleetSurvey(FleetOptions options) {
        Path file = options.baselineFile();
        failOn = options.leastFailing();
        baseline = file == null ? null : FleetBaseline.read(file);
    }

    Fleet of(Map<String, Path> snapshots, Function<Path, LoadedCluster> load) {
        List<Fleet.Cluster> rows = new ArrayList<>();
        snapshots.forEach((name, path) -> {
            try {
                rows.add(row(name, load.apply(path)));
            } catch (InputException e) {
                rows.add(Fleet.Cluster.unreadable(name, String.valueOf(e.getMessage())));
            }
        });
        rows.sort(WORST_FIRST);
        Map<String, String> coverage = new LinkedHashMap<>();
        for (String kind : List.of("Node", "Pod")) {
            boolean whole = rows.stream()
                    .map(Fleet.Cluster::details)
                    .allMatch(details -> details != null
                            && "complete"
                                    .equals(details.analysis()
                                            .header()
                                            .coverage()
                                            .get(kind)));
            coverage.put(kind, whole ? "complete" : "partial");
        }
        List<String> partial = rows.stream()
                .filter(row -> Objects.equals(row.partial(), true))
                .map(Fleet.Cluster::name)
                .toList();
        return new Fleet(
                Header.API_VERSION,
                "Fleet",
                coverage,
                partial.isEmpty()
                        ? List.of()
                        : List.of("Only part of " + Prose.list(partial)
                                + " was captured, so there may be more findings and costs."),
                failOn,
                List.copyOf(rows),
                shared(rows),
                baseline == null
                        ? null
                        : baseline.keySet().stream()
                                .filter(name -> !snapshots.containsKey(name))
                                .toList());
    }

    private Fleet.Cluster row(String name, LoadedCluster cluster) {
        Snapshot snapshot = cluster.snapshot();
        FindingCommands commands = new FindingCommands(cluster);
        Analysis analysis = commands.analyze();
        Cost cost = cluster.cost("namespace", /* share= */ false);
        Set<String> warnings = new LinkedHashSet<>(analysis.header().warnings());
        warnings.addAll(cost.header().warnings());
        Double saving = snapshot.coverage().isPartial()
                ? null
                : attempt("The saving", warnings, new EvictionCommands(cluster)::hourlySaving);
        Preflight upgrade = upgrade(cluster, warnings);

        FleetBaseline earlier = baseline == null ? null : baseline.get(name);
        List<String> failing = null;
        Fleet.Changes changes = null;
        if (failOn != null || baseline != null) {
            Check check = new Gate(
                            cluster.policy().check(),
                            Objects.requireNonNullElse(failOn, Severity.CRITICAL),
                            earlier == null ? null : earlier.findings())
                    .check(snapshot, state -> {
                        if (state.equals(snapshot)) {
                            return StalledUpgrade.addTo(analysis, upgrade);
                        }
                        // The gate asks again without what is still starting. Only a stall needs a second look.
                        return StalledUpgrade.addTo(
                                commands.analyze(state),
                                upgrade == null || upgrade.stalls().isEmpty()
                                        ? null
                                        : upgrade(
                                                cluster.with(
                                                        new ClusterState(state, cluster.objects(), cluster.config())),
                                                warnings));
                    });
            warnings.addAll(check.header().warnings());
            failing = failOn == null ? null : ids(check, result -> result.outcome() == Check.Outcome.FAILED);
            changes = baseline == null ? null : changes(check, earlier);
        }
        List<Check.Earlier> found = analysis.findings().stream()
                .map(finding -> new Check.Earlier(
                        finding.id(), finding.severity(), finding.metric().value()))
                .toList();
        return new Fleet.Cluster(
                name,
                null,
                cluster.name(),
                analysis.header().now(),
                Stream.of(Verdict.FINDINGS, Verdict.UPGRADE).anyMatch(verdict -> verdict.isInconclusive(snapshot)),
                snapshot.settings().serverVersion(),
                cost.nodes(),
                cost.hourlyCost(),
                cost.estimated(),
                snapshot.coverage().isPartial() ? null : cost.hourlyIdleCost(),
                saving,
                upgrade == null ? null : upgrade.completes(),
                new Fleet.Counts(
                        count(found, Severity.CRITICAL), count(found, Severity.WARNING), count(found, Severity.INFO)),
                found,
                failing,
                changes,
                List.copyOf(warnings),
                new Fleet.Details(withoutEdits(analysis), cost, upgrade == null ? List.of() : upgrade.stalls()));
    }

    private static @Nullable Preflight upgrade(LoadedCluster cluster, Set<String> warnings) {
        return attempt(
                "The upgrade",
                warnings,
                () -> new ChangeCommands(cluster).preflight(new PreflightOptions().allowPartial(true)));
    }

    /** A question that a cluster refuses leaves only its own answer unknown. */
    private static <T> @Nullable T attempt(String subject, Set<String> warnings, Supplier<T> question) {
        try {
            return question.get();
        } catch (InputException e) {
            warnings.add(
                    subject + " is unknown: " + String.valueOf(e.getMessage()).split("\\. |\n", 2)[0] + ".");
            return null;
        }
    }

    private static Fleet.Changes changes(Check check, @Nullable FleetBaseline earlier) {
        Check.Comparison comparison = check.baseline();
        return earlier == null || comparison == null
                ? new Fleet.Changes(null, List.of(), List.of(), List.of())
                : new Fleet.Changes(
                        earlier.figures(),
                        ids(
                                check,
                                result -> result.change() == Check.Change.NEW
                                        && !result.finding().id().equals(StalledUpgrade.ID)),
                        ids(check, result -> result.change() == Check.Change.WORSE),
                        comparison.fixed().stream().map(Check.Earlier::id).toList());
    }

    private static List<String> ids(Check check, Predicate<Check.Result> wanted) {
        return check.results().stream()
                .filter(wanted)
                .map(result -> result.finding().id())
                .toList();
    }

    private static int count(List<Check.Earlier> findings, Severity severity) {
        return (int) findings.stream()
                .filter(finding -> finding.severity() == severity)
                .count();
    }

    private static List<Fleet.SharedFinding> shared(List<Fleet.Cluster> rows) {
        Map<String, List<String>> clusters = new TreeMap<>();
        Map<String, Severity> worst = new HashMap<>();
        for (Fleet.Cluster row : rows) {
            for (Check.Earlier finding : row.findingList()) {
                clusters.computeIfAbsent(finding.id(), unused -> new ArrayList<>())
                        .add(row.name());
                worst.merge(finding.id(), finding.severity(), (a, b) -> Collections.max(List.of(a, b)));
            }
        }
        return clusters.entrySet().stream()
                .filter(entry -> entry.getValue().size() > 1)
                .map(entry -> new Fleet.SharedFinding(
                        entry.getKey(),
                        Objects.requireNonNull(worst.get(entry.getKey())),
                        List.copyOf(entry.getValue())))
                .sorted(Comparator.comparing(Fleet.SharedFinding::severity)
                        .thenComparingInt(finding -> finding.clusters().size())
                        .reversed())
                .toList();
    }

    /** A remedy's edit refers to the cluster's objects, which must not stay in memory. */
    private static Analysis withoutEdits(Analysis analysis) {
        return new Analysis(
                analysis.header(),
                analysis.nodes(),
                analysis.findings().stream().map(Finding::withoutEdits).toList(),
                analysis.hourlyCost());
    }
}
