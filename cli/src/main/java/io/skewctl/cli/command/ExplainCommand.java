package io.skewctl.cli.command;

import io.skewctl.cli.terminal.Console;
import io.skewctl.cli.text.ExplanationText;
import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Explanation;
import io.skewctl.core.report.InputException;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        header = "Say where a pod would land, and why not elsewhere.",
        description = {
            "For a pod that is already bound: where its replacement would land once it is gone.",
            SnapshotArguments.STDIN_OR_FILE_HELP
        },
        footer = {
            "  skewctl explain shop/web-6d4b7-x2k9p dump.json",
            "  skewctl explain shop/db-0 dump.json --scheduler-config scheduler.yaml -o json"
        })
final class ExplainCommand extends ReportCommand<Explanation> {
    @Parameters(index = "0", paramLabel = "POD", description = "The pod, as namespace/name.")
    private String pod = "";

    ExplainCommand(Console console, Source source) {
        super(console, source, Formats.standard(ExplanationText::write));
    }

    @Override
    Explanation ask(Skewctl cluster) {
        return cluster.explain(pod);
    }

    @Override
    InputException clarify(InputException failure, List<Path> files) {
        if (!new File(pod).exists()) {
            return failure;
        }
        return new InputException(
                failure.getMessage() + "\n" + pod
                        + " was taken for the pod, which comes first: skewctl explain POD SNAPSHOT...",
                failure);
    }
}
