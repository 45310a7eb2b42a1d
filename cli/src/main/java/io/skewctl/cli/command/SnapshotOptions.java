package io.skewctl.cli.command;

import io.skewctl.cli.terminal.Console;
import io.skewctl.core.Skewctl;
import io.skewctl.core.report.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that say which cluster to read and how to model it. */
final class SnapshotOptions implements Source {
    private static final Path STDIN = Path.of("-");
    private static final Path DEFAULT_FILE = Path.of("dump.json");

    @Parameters(
            index = "0+",
            arity = "0..*",
            paramLabel = "SNAPSHOT",
            description = "kubectl JSON or YAML files or must-gather directories of one cluster, or - for stdin.")
    private List<Path> snapshots = new ArrayList<>();

    @Option(names = "--policy", paramLabel = "FILE", description = "A skewctl policy or a DeschedulerPolicy.")
    private @Nullable Path policy;

    @Option(
            names = "--scheduler-config",
            paramLabel = "FILE",
            description = "A KubeSchedulerConfiguration. Default: what the snapshot shows, else upstream's defaults.")
    private @Nullable Path schedulerConfig;

    @Option(
            names = "--catalog",
            paramLabel = "FILE",
            description = "Instance types and prices, as CSV. Default: prices are estimated.")
    private @Nullable Path catalog;

    @Option(
            names = "--kube-version",
            paramLabel = "1.N",
            description = "Whose scoring to model. Default: what the snapshot shows, else 1.34.")
    private @Nullable String kubeVersion;

    @Option(
            names = "--now",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "What ages are measured against, such as 2026-01-31T09:00:00Z."
                    + " Default: the newest time in the snapshot.")
    private @Nullable Instant now;

    private final Console console;
    private final boolean mayGuess;

    /** {@code mayGuess} lets {@code ./dump.json} stand in for a snapshot that was not given. */
    SnapshotOptions(Console console, boolean mayGuess) {
        this.console = console;
        this.mayGuess = mayGuess;
    }

    @Override
    public Skewctl load() {
        Skewctl.Builder builder = Skewctl.builder();
        if (snapshots.isEmpty()) {
            addUnnamed(builder);
        }
        for (Path snapshot : new LinkedHashSet<>(snapshots)) {
            if (snapshot.equals(STDIN)) {
                builder.snapshot("stdin", console.in());
            } else if (snapshot.toString().isEmpty()) {
                throw new InputException("SNAPSHOT is an empty string; is a shell variable unset?");
            } else {
                builder.snapshot(snapshot);
            }
        }
        return builder.policy(policy)
                .schedulerConfig(schedulerConfig)
                .catalog(catalog)
                .kubeVersion(kubeVersion)
                .now(now)
                .load();
    }

    @Override
    public List<Path> files() {
        List<Path> files = new ArrayList<>(snapshots);
        if (snapshots.isEmpty()) {
            files.add(defaultFile());
        }
        // The file behind `< dump.json`, on systems that can name it.
        if (files.remove(STDIN) || snapshots.isEmpty()) {
            files.add(Path.of("/dev/stdin"));
        }
        Stream.of(policy, schedulerConfig, catalog).filter(Objects::nonNull).forEach(files::add);
        return files;
    }

    private void addUnnamed(Skewctl.Builder builder) {
        Optional<InputStream> piped = pipedInput();
        if (piped.isPresent()) {
            builder.snapshot("stdin", piped.get());
        } else if (mayGuess && Files.exists(defaultFile())) {
            console.note("no SNAPSHOT was given; reading ./" + DEFAULT_FILE);
            builder.snapshot(defaultFile());
        } else {
            throw new InputException("no SNAPSHOT was given. Capture one, then name it on the command line:\n  "
                    + Skewctl.CAPTURE_COMMAND);
        }
    }

    private Optional<InputStream> pipedInput() {
        if (console.terminal().isInteractive()) {
            return Optional.empty();
        }
        try {
            PushbackInputStream in = new PushbackInputStream(console.in());
            int first = in.read();
            if (first < 0) {
                return Optional.empty();
            }
            in.unread(first);
            return Optional.of(in);
        } catch (IOException e) {
            throw new InputException("stdin: " + e.getMessage(), e);
        }
    }

    private Path defaultFile() {
        return console.workingDirectory().resolve(DEFAULT_FILE);
    }
}
