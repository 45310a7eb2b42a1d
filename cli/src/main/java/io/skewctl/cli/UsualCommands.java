package io.skewctl.cli;

import io.skewctl.core.Skewctl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the usual commands once, so that the build can list the classes they load. The launcher archives those. */
public final class UsualCommands {
    private UsualCommands() {}

    /** Takes the directory of samples. */
    public static void main(String[] args) throws IOException {
        Path samples = Path.of(args[0]);
        // Each sample triggers different rules, and a lambda is archived only if it ran.
        try (Stream<Path> files = Files.list(samples)) {
            files.map(Path::toString)
                    .filter(name -> name.endsWith(".json"))
                    .sorted()
                    .forEach(name -> Main.run("analyze", name));
        }
        Main.run("analyze", samples.resolve("must-gather").toString());

        String snapshot = samples.resolve("masters-as-workers.json").toString();
        String policy = samples.resolve("masters-as-workers.policy.yaml").toString();
        for (String command : List.of("analyze", "plan", "check")) {
            for (String format : List.of("text", "json", "yaml")) {
                Main.run(command, snapshot, "--policy", policy, "-o", format);
            }
        }
        Main.run("plan", samples.resolve("max-pods-deployments.json").toString());
        String catalog = samples.resolve("catalog.csv").toString();
        Main.run(
                "plan",
                samples.resolve("dedicated-pool.json").toString(),
                "--goal",
                "consolidate",
                "--catalog",
                catalog,
                "-o",
                "json");
        Main.run("plan", snapshot, "--goal", "consolidate");
        String pod = Skewctl.builder()
                .snapshot(Path.of(snapshot))
                .load()
                .pods(null, null)
                .pods()
                .get(0)
                .id();
        Main.run("explain", pod, snapshot);
        String everyday = samples.resolve("everyday-eks.json").toString();
        Main.run("plan", everyday, "--goal", "consolidate");
        Main.run("preflight", everyday);
        Main.run("simulate", everyday, "--restart", "all");
        Main.run("cost", everyday);
        Main.run("check", everyday, "--apply", samples.resolve("release.yaml").toString());
        // It exits.
        Main.main(new String[] {"--help"});
    }
}
