package io.skewctl.cli.command;

import io.skewctl.cli.ci.JunitXml;
import io.skewctl.cli.ci.Markdown;
import io.skewctl.cli.html.Html;
import io.skewctl.cli.terminal.Console;
import io.skewctl.cli.text.PreflightText;
import io.skewctl.core.PreflightOptions;
import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Preflight;
import io.skewctl.core.report.UpgradeMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "preflight",
        header = "Rehearse a rolling upgrade of the nodes.",
        description = {
            "Exits 0 if the upgrade would finish, and 1 if it would stall or leave a workload short.",
            SnapshotArguments.STDIN_HELP
        },
        footer = {
            "  skewctl preflight dump.json",
            "  skewctl preflight dump.json --nodes pool=general --max-surge 0 --max-unavailable 2",
            "  skewctl preflight must-gather/ --allow-partial"
        })
final class PreflightCommand extends ReportCommand<Preflight> {
    @Option(
            names = "--nodes",
            paramLabel = "NODES",
            description = "Names and globs, or a label selector such as pool=general. Default: every pool in turn.")
    private @Nullable String nodes;

    @Option(
            names = "--platform",
            paramLabel = "NAME",
            converter = Platforms.class,
            completionCandidates = Platforms.class,
            description = "${COMPLETION-CANDIDATES}. Default: what each pool's labels show.")
    private @Nullable UpgradeMethod platform;

    @Option(
            names = "--max-surge",
            paramLabel = "N",
            converter = Converters.Count.class,
            description =
                    "Nodes added first. With 0, each comes back under its own name, except on eks-minimal. Default: the platform's.")
    private @Nullable Integer maxSurge;

    @Option(
            names = "--max-unavailable",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Nodes drained with none added for them. Default: the platform's.")
    private @Nullable Integer maxUnavailable;

    @Option(
            names = "--allow-partial",
            description = "List the stalls that a snapshot proves, though it lacks pods or a forbidden kind.")
    private boolean allowPartial;

    @Option(names = "--no-autoscaler", description = "No node comes but the upgrade's own.")
    private boolean noAutoscaler;

    PreflightCommand(Console console, Source source) {
        super(
                console,
                source,
                Formats.standard(PreflightText::write)
                        .and("html", Html::of)
                        .and("markdown", Markdown::of)
                        .and("junit", JunitXml::of));
    }

    @Override
    Preflight ask(Skewctl cluster) {
        return cluster.preflight(new PreflightOptions()
                .nodes(nodes)
                .platform(platform)
                .maxSurge(maxSurge)
                .maxUnavailable(maxUnavailable)
                .autoscaler(!noAutoscaler)
                .allowPartial(allowPartial));
    }

    @Override
    ExitCode exitCode(Preflight preflight) {
        return preflight.stalls().isEmpty() && preflight.leftShort().isEmpty() ? ExitCode.OK : ExitCode.REFUSED;
    }

    static final class Platforms extends Converters.Choice<UpgradeMethod> {
        Platforms() {
            super(List.of(UpgradeMethod.values()), UpgradeMethod::toString);
        }
    }
}
