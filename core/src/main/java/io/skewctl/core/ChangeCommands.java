package io.skewctl.core;

import io.skewctl.core.autoscaler.Supply;
import io.skewctl.core.change.ChangeFindings;
import io.skewctl.core.change.Simulator;
import io.skewctl.core.gate.Gate;
import io.skewctl.core.load.coverage.Verdict;
import io.skewctl.core.preflight.Preflighter;
import io.skewctl.core.preflight.UpgradeReplays;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Effects;
import io.skewctl.core.report.Preflight;
import io.skewctl.core.report.SimulationReport;
import java.util.List;

/** The commands that change the cluster and let it react: simulate, preflight and the check of changes. */
record ChangeCommands(LoadedCluster cluster) {
    Simulated simulate(SimulateOptions options) {
        cluster.requireWholeCluster("simulate", Verdict.CHANGES, options.allowsPartial());
        var compare = new FindingCommands(cluster).effects();
        Simulator simulator = simulator(options);
        LoadedCluster after = cluster.with(simulator.result());
        Effects effects = compare.apply(
                new FindingCommands(after).analyzeWithoutPlans(),
                cluster.snapshot().coverage());
        return new Simulated(simulator.report(effects, cluster.headerWithWarnings("Simulation")), new Skewctl(after));
    }

    Check check(CheckOptions options, SimulateOptions changes) {
        cluster.requireWholeCluster("check", Verdict.FINDINGS, options.allowsPartial());
        cluster.requireWholeCluster("check", Verdict.CHANGES, options.allowsPartial());
        Gate gate = options.gateOfChanges(cluster.policy().check());
        Simulator simulator = simulator(changes);
        SimulationReport report = simulator.report(Effects.NONE, cluster.headerWithWarnings("Simulation"));
        return ChangeFindings.judge(
                gate,
                cluster.state(),
                report,
                simulator,
                state -> new FindingCommands(cluster.with(state)).analyzeWithoutPlans());
    }

    Preflight preflight(PreflightOptions options) {
        cluster.requireWholeCluster("preflight", Verdict.UPGRADE, options.allowsPartial());
        FindingCommands findings = new FindingCommands(cluster);
        return new Preflighter(
                        new UpgradeReplays(
                                cluster.snapshot(),
                                cluster.objects(),
                                cluster.config(),
                                options.settings(),
                                options.runsAutoscaler()
                                        ? new Supply(
                                                cluster.snapshot(),
                                                cluster.catalog(),
                                                cluster.policy().consolidation())
                                        : null),
                        cluster.policy())
                .run(
                        result -> findings.effects().apply(findings.analyze(result), result.coverage()),
                        cluster.headerWithWarnings("Preflight")
                                .andThen(header ->
                                        options.runsAutoscaler() ? header : header.withAutoscalers(List.of())));
    }

    private Simulator simulator(SimulateOptions options) {
        return options.run(
                cluster.state(),
                cluster.catalog(),
                cluster.policy(),
                () -> new FindingCommands(cluster).analyze().findings());
    }
}
