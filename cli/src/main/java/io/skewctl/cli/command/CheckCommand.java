package io.skewctl.cli.command;

import io.skewctl.cli.ci.JunitXml;
import io.skewctl.cli.ci.Markdown;
import io.skewctl.cli.ci.Sarif;
import io.skewctl.cli.terminal.Console;
import io.skewctl.cli.text.CheckText;
import io.skewctl.core.CheckOptions;
import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Severity;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        header = "Pass or fail a cluster, for CI.",
        description = {"Exits 0 on a pass and 1 on a failure.", SnapshotArguments.STDIN_HELP},
        footer = {
            "  skewctl check dump.json",
            "  skewctl check dump.json --fail-on warning --policy policy.yaml",
            "  skewctl check dump.json --baseline baseline.json -o sarif > skewctl.sarif",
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
            names = "--baseline",
            paramLabel = "FILE",
            description = "An earlier analyze -o json. Its findings fail only if they have got worse.")
    private @Nullable Path baseline;

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            converter = Converters.Percent.class,
            description = "How far a metric may rise above the baseline's. Default: the policy's, else 5.")
    private @Nullable Double tolerance;

    @Option(
            names = "--allow-partial",
            description = "Judge a snapshot that lacks pods. It can fail, but is at best inconclusive (exit 0).")
    private boolean allowPartial;

    CheckCommand(Console console, Source source) {
        super(
                console,
                source,
                Formats.standard(CheckText::write)
                        .and("junit", JunitXml::of)
                        .and("markdown", Markdown::of)
                        .and("sarif", Sarif::of));
    }

    @Override
    Check ask(Skewctl cluster) {
        return cluster.check(new CheckOptions()
                .failOn(failOn)
                .baseline(baseline)
                .tolerance(tolerance)
                .allowPartial(allowPartial));
    }

    @Override
    List<Path> ownInputs() {
        return baseline == null ? List.of() : List.of(baseline);
    }

    @Override
    ExitCode exitCode(Check check) {
        return check.passed() ? ExitCode.OK : ExitCode.REFUSED;
    }
}
