package io.skewctl.cli.command;

import io.skewctl.cli.command.SnapshotArguments.Fallback;
import io.skewctl.cli.terminal.Console;
import io.skewctl.cli.terminal.Progress;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "redact",
        header = "Write a small copy of a snapshot, with only the fields that skewctl reads.",
        description = {
            "Every command gives the same answer on the copy as on the original.",
            "Environment, commands, Secrets and unrelated annotations are left out. Names, labels and images stay.",
            SnapshotArguments.STDIN_OR_FILE_HELP
        },
        footer = {
            "  skewctl redact must-gather.tar.gz --output-file snapshot.json",
            "  kubectl get nodes,pods -A -o json | skewctl redact > snapshot.json"
        })
final class RedactCommand implements Callable<Integer> {
    @Mixin
    private final SnapshotArguments snapshots;

    private final Console console;

    @Mixin
    private final Destination destination;

    RedactCommand(Console console) {
        this.console = console;
        snapshots = new SnapshotArguments(console, Fallback.STDIN_OR_FILE);
        destination = new Destination(console);
    }

    @Override
    public Integer call() {
        Consumer<String> out = destination.open(snapshots.files());
        out.accept(Progress.during(console, "Reading the snapshot", snapshots.builder()::redact));
        return ExitCode.OK.status();
    }
}
