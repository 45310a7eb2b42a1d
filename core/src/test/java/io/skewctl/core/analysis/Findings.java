package io.skewctl.core.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.report.Analysis;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Header;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import io.skewctl.core.scheduler.config.SchedulerConfigs;
import io.skewctl.core.testing.ClusterBuilder;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Analyzes a test cluster. */
final class Findings {
    private Findings() {}

    static Analysis analyze(Snapshot snapshot) {
        SchedulerConfig config = SchedulerConfigs.resolve(null, null, snapshot.settings());
        Placement placement = new Placement(snapshot);
        long before = placement.fingerprint();
        Analysis analysis = Analyzer.analyze(
                new Scheduler(placement, config),
                Policy.DEFAULT,
                Catalog.NONE,
                null,
                warnings -> new Header(
                        Header.API_VERSION,
                        "Analysis",
                        Map.of(),
                        warnings,
                        "",
                        new Header.SchedulerModel("", false, "", ""),
                        List.of(),
                        null));
        assertThat(placement.fingerprint()).isEqualTo(before);
        assertThat(analysis.findings()).extracting(Finding::id).doesNotHaveDuplicates();
        return analysis;
    }

    /** Those about placement. Nearly every test cluster also has idle capacity. */
    static List<Finding> of(ClusterBuilder cluster) {
        return all(cluster).stream()
                .filter(finding -> !finding.rule().equals("idle-capacity"))
                .toList();
    }

    static List<Finding> all(ClusterBuilder cluster) {
        return analyze(cluster.snapshot()).findings();
    }

    /** Each finding as {@code SEVERITY id}. */
    static List<String> verdicts(ClusterBuilder cluster) {
        return verdicts(of(cluster));
    }

    static List<String> verdicts(List<Finding> findings) {
        return findings.stream()
                .map(finding -> finding.severity() + " " + finding.id())
                .toList();
    }

    static Finding only(ClusterBuilder cluster, String rule) {
        List<Finding> found = all(cluster).stream()
                .filter(finding -> finding.rule().equals(rule))
                .toList();
        assertThat(found).hasSize(1);
        return found.get(0);
    }

    static String remedies(Finding finding) {
        return finding.remedies().stream().map(Finding.Remedy::text).collect(Collectors.joining("\n"));
    }

    /** Makes the snapshot partial: a Deployment reports pods that are not in it. */
    static ClusterBuilder withUnseenPods(ClusterBuilder cluster) {
        return cluster.object("""
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: unseen, namespace: elsewhere}
                spec: {replicas: 500, selector: {matchLabels: {app: unseen}}}
                status: {replicas: 500}
                """);
    }
}
