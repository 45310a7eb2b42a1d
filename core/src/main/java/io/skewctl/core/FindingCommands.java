package io.skewctl.core;

import io.skewctl.core.analysis.Analyzer;
import io.skewctl.core.analysis.PlanTrial;
import io.skewctl.core.concurrent.Background;
import io.skewctl.core.cost.Bill;
import io.skewctl.core.diff.Differ;
import io.skewctl.core.gate.FindingChanges;
import io.skewctl.core.load.coverage.Verdict;
import io.skewctl.core.model.Coverage;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.plan.Planner;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.report.Analysis;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Diff;
import io.skewctl.core.report.Effects;
import io.skewctl.core.report.InputException;
import io.skewctl.core.scheduler.Scheduler;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The commands that report or compare findings: analyze, check and diff. */
record FindingCommands(LoadedCluster cluster) {
    Analysis analyze() {
        Analysis found = analyze(cluster.snapshot());
        return new Analysis(found.header(), found.nodes(), found.findings(), hourlyCost());
    }

    private @Nullable Double hourlyCost() {
        try {
            return Bill.total(cluster.snapshot(), cluster.prices());
        } catch (InputException mixedCurrencies) {
            // The findings stand without a price. The cost command says what is wrong.
            return null;
        }
    }

    /** Also rehearses the plans that the findings suggest. */
    Analysis analyze(Snapshot snapshot) {
        return analyze(snapshot, (goal, allow) -> {
            Policy applied = new PlanOptions()
                    .goals(Set.of(goal))
                    .applyTo(cluster.policy())
                    .allowing(allow);
            return new Planner(snapshot, cluster.config(), applied, cluster.catalog(), List.of())
                    .rehearse(PlanTrial.Result::new);
        });
    }

    Analysis analyzeWithoutPlans() {
        return analyze(cluster.snapshot(), null);
    }

    private Analysis analyze(Snapshot snapshot, @Nullable PlanTrial trial) {
        Scheduler scheduler = new Scheduler(new Placement(snapshot), cluster.config());
        return Analyzer.analyze(
                scheduler, cluster.policy(), cluster.catalog(), trial, cluster.headerWithWarnings("Analysis"));
    }

    Check check(CheckOptions options) {
        cluster.requireWholeCluster("check", Verdict.FINDINGS, options.allowsPartial());
        return options.gate(cluster.policy().check()).check(cluster.snapshot(), this::analyze);
    }

    Diff diff(LoadedCluster later, boolean allowPartial) {
        cluster.requireWholeCluster("the old snapshot", "diff", Verdict.FINDINGS, allowPartial);
        later.requireWholeCluster("the new snapshot", "diff", Verdict.FINDINGS, allowPartial);
        return Differ.between(
                side(cluster),
                side(later),
                effects()
                        .apply(
                                new FindingCommands(later).analyzeWithoutPlans(),
                                later.snapshot().coverage()),
                later.headerWithWarnings("Diff"));
    }

    Effects effectsOf(Snapshot result) {
        return effects().apply(analyze(result, null), result.coverage());
    }

    /** Compares a later analysis with that of this cluster, which is made meanwhile. */
    BiFunction<Analysis, Coverage, Effects> effects() {
        Supplier<Analysis> before = Background.start(this::analyzeWithoutPlans);
        return (later, coverage) -> FindingChanges.between(
                before.get().findings(), later.findings(), cluster.policy().check(), coverage);
    }

    private static Differ.Side side(LoadedCluster side) {
        return new Differ.Side(side.snapshot(), side.objects(), side.prices());
    }
}
