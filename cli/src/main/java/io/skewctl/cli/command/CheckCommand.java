package io.skewctl.cli.command;

import io.skewctl.cli.terminal.Console;
import io.skewctl.cli.text.CheckText;
import io.skewctl.core.CheckOptions;
import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Severity;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        header = "Pass or fail a cluster, for CI.",
        description = {"Exits 0 on a pass and 1 on a failure.", "With no SNAPSHOT it reads piped input only."},
        footer = {
            "  skewctl check dump.json",
            "  skewctl check dump.json --fail-on warning --policy policy.yaml",
            "  kubectl get nodes,pods -A -o json | skewctl check -o json"
        })
final class CheckCommand extends ReportCommand<Check> {
    @Option(
            names = "--fail-on",
            paramLabel = "SEVERITY",
            converter = Converters.FailOn.class,
            completionCandidates = Converters.FailOn.class,
            description = "The least severity that fails: warning or critical. Default: critical.")
    private Severity failOn = Severity.CRITICAL;

    @Option(
            names = "--allow-partial",
            description = "Give a verdict even if the snapshot lacks pods, so that a pass proves less.")
    private boolean allowPartial;

    CheckCommand(Console console, Source source) {
        super(console, source, Format.standard(CheckText::write));
    }

    @Override
    Check ask(Skewctl cluster) {
        return cluster.check(new CheckOptions().failOn(failOn).allowPartial(allowPartial));
    }

    @Override
    ExitCode exitCode(Check check) {
        return check.passed() ? ExitCode.OK : ExitCode.REFUSED;
    }
}
