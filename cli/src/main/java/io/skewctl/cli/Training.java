package io.skewctl.cli;

import io.skewctl.cli.command.Cli;
import io.skewctl.cli.terminal.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the usual commands once, so that the launcher can archive the classes they load for a faster start. */
public final class Training {
    private Training() {}

    /** Takes the directory of samples. */
    public static void main(String[] args) throws IOException {
        Path samples = Path.of(args[0]);
        // Each sample sets off other rules, and a lambda is archived only if it ran.
        try (Stream<Path> files = Files.list(samples)) {
            files.map(Path::toString)
                    .filter(name -> name.endsWith(".json"))
                    .sorted()
                    .forEach(name -> run("analyze", name));
        }
        run("analyze", samples.resolve("must-gather").toString());

        String snapshot = samples.resolve("masters-as-workers.json").toString();
        String policy = samples.resolve("masters-as-workers.policy.yaml").toString();
        for (String command : List.of("analyze", "plan", "check")) {
            for (String format : List.of("text", "json", "yaml")) {
                run(command, snapshot, "--policy", policy, "-o", format);
            }
        }
        run("plan", samples.resolve("max-pods-deployments.json").toString());
        String catalog = samples.resolve("catalog.csv").toString();
        run(
                "plan",
                samples.resolve("dedicated-pool.json").toString(),
                "--goal",
                "consolidate",
                "--catalog",
                catalog,
                "-o",
                "json");
        run("plan", snapshot, "--goal", "consolidate");
        run("--help");
    }

    private static void run(String... args) {
        Cli.run(Console.system(), args);
    }
}
