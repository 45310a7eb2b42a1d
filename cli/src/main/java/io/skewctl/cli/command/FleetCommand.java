package io.skewctl.cli.command;

import io.skewctl.cli.ci.Markdown;
import io.skewctl.cli.html.Html;
import io.skewctl.cli.output.Csv;
import io.skewctl.cli.terminal.Console;
import io.skewctl.cli.terminal.Page;
import io.skewctl.cli.terminal.Progress;
import io.skewctl.cli.text.FleetText;
import io.skewctl.core.FleetOptions;
import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Fleet;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.Prose;
import io.skewctl.core.report.Severity;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fleet",
        header = "Show many clusters on one page, the worst first.",
        description =
                "Each gets a row with its cost, what a plan could save, its findings, and whether an upgrade would finish. A snapshot that cannot be read gets a row too, and the exit is then 2.",
        footer = {
            "  skewctl fleet snapshots/*.json -o html --output-file fleet.html",
            "  skewctl fleet snapshots/*.json --baseline fleet.json --fail-on warning"
        })
final class FleetCommand implements Callable<Integer> {
    @Parameters(
            arity = "1..*",
            paramLabel = "SNAPSHOT",
            description = "One file, directory or archive for each cluster.")
    private List<Path> snapshots = new ArrayList<>();

    @Option(
            names = "--baseline",
            paramLabel = "FILE",
            description = "An earlier fleet -o json, to show what has changed since.")
    private @Nullable Path baseline;

    @Option(
            names = "--fail-on",
            paramLabel = "SEVERITY",
            converter = Converters.FailOn.class,
            completionCandidates = Converters.FailOn.class,
            description =
                    "Exit 1 if check would fail any cluster at this severity: ${COMPLETION-CANDIDATES}. A stalled upgrade is a warning.")
    private @Nullable Severity failOn;

    @Option(
            names = "--allow-partial",
            description = "With --fail-on, pass although a snapshot is partial, or a cluster of the baseline has none.")
    private boolean allowPartial;

    @Option(names = "--all", description = "In text, list everything, however large the fleet.")
    private boolean all;

    @Mixin
    private final ModelOptions model = new ModelOptions();

    @Mixin
    private final Destination destination;

    private final Console console;
    private final Formats<Fleet> formats = Formats.standard(FleetText::write)
            .and("html", Html::of)
            .and("markdown", Markdown::of)
            .and("csv", Csv::of);
    private final OptionSpec formatOption = formats.option();

    FleetCommand(Console console) {
        this.console = console;
        destination = new Destination(console);
    }

    CommandSpec spec() {
        return CommandSpec.forAnnotatedObject(this).addOption(formatOption);
    }

    @Override
    public Integer call() {
        TypedValues.check(formatOption.command(), console);
        if (snapshots.contains(SnapshotArguments.STDIN) || snapshots.contains(Path.of(""))) {
            throw new InputException(
                    "fleet names each cluster after its file, so no SNAPSHOT can be stdin or an empty string");
        }
        Consumer<String> out = destination.open(
                Stream.concat(Stream.concat(snapshots.stream(), model.files().stream()), Stream.ofNullable(baseline))
                        .toList());
        Map<String, Path> named = ClusterNames.of(snapshots);
        Fleet fleet = Progress.during(
                console,
                "Judging " + Prose.count(named.size(), "cluster"),
                () -> model.applyTo(Skewctl::builder)
                        .fleet(named, new FleetOptions().baseline(baseline).failOn(failOn)));
        fleet.warnings().forEach(console::warn);
        out.accept(formats.render(formatOption.getValue(), fleet, () -> new Page(destination.screen(), all)));

        List<String> unread = FleetText.names(fleet, row -> row.error() != null);
        if (!unread.isEmpty()) {
            throw new InputException("cannot judge " + Prose.list(unread) + ". "
                    + FleetText.error(fleet.clusters().get(0)));
        }
        if (!FleetText.names(fleet, FleetText::fails).isEmpty()) {
            return ExitCode.REFUSED.status();
        }
        List<String> partial = FleetText.names(fleet, FleetText::isPartial);
        if (failOn != null && !allowPartial && !partial.isEmpty()) {
            throw new InputException("a partial snapshot cannot pass --fail-on: " + Prose.list(partial)
                    + ". Capture the whole cluster, or pass --allow-partial.");
        }
        List<String> missing = FleetText.unjudged(fleet);
        if (!allowPartial && !missing.isEmpty()) {
            throw new InputException(baseline + ": --fail-on cannot pass without a snapshot of " + Prose.list(missing)
                    + ". If a cluster is gone for good, save a new baseline. Or pass --allow-partial.");
        }
        return ExitCode.OK.status();
    }
}
