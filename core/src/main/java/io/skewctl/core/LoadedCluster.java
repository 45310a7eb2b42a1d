package io.skewctl.core;

import io.skewctl.core.change.ClusterState;
import io.skewctl.core.cost.Bill;
import io.skewctl.core.cost.Prices;
import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.load.coverage.Verdict;
import io.skewctl.core.load.objects.SlimObjects;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.policy.file.PolicyFile;
import io.skewctl.core.report.Cost;
import io.skewctl.core.report.Header;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import io.skewctl.core.scheduler.config.SchedulerFlags;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A snapshot and the settings that it was loaded with, which every command starts from. */
record LoadedCluster(
        Snapshot snapshot,
        SlimObjects objects,
        SchedulerConfig config,
        PolicyFile policyFile,
        SchedulerFlags schedulerFlags,
        Catalog catalog,
        boolean usageFiles,
        @Nullable String name) {
    Policy policy() {
        return policyFile.policy();
    }

    ClusterState state() {
        return new ClusterState(snapshot, objects, config);
    }

    LoadedCluster with(ClusterState state) {
        return new LoadedCluster(
                state.snapshot(),
                state.objects(),
                state.config(),
                policyFile,
                schedulerFlags,
                catalog,
                usageFiles,
                name);
    }

    LoadedCluster orNamed(String fallback) {
        return name != null
                ? this
                : new LoadedCluster(
                        snapshot, objects, config, policyFile, schedulerFlags, catalog, usageFiles, fallback);
    }

    Prices prices() {
        return Prices.of(snapshot, catalog, policy().consolidation());
    }

    Cost cost(String by, boolean share) {
        return new Bill(snapshot, policy(), prices()).by(by, share, headerWithWarnings("Cost"));
    }

    Scheduler scheduler() {
        return new Scheduler(new Placement(snapshot), config);
    }

    void requireWholeCluster(String command, Verdict verdict, boolean allowPartial) {
        requireWholeCluster("the snapshot", command, verdict, allowPartial);
    }

    void requireWholeCluster(String subject, String command, Verdict verdict, boolean allowPartial) {
        if (!allowPartial) {
            verdict.requireEvidence(snapshot, subject, command);
        }
    }

    Header header(String kind) {
        return headerWithWarnings(kind).apply(List.of());
    }

    /** For work that has warnings of its own to add. */
    Function<List<String>, Header> headerWithWarnings(String kind) {
        return warnings -> Headers.of(kind, this, config, policy(), catalog.warningsAnd(warnings));
    }
}
