package io.skewctl.cli;

import io.skewctl.cli.command.Cli;
import io.skewctl.cli.terminal.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the usual commands once, so that the launcher can archive the classes they load for a faster start. */
public final class Training {
    private Training() {}

    /** Takes the directory of samples. */
    public static void main(String[] args) throws IOException {
        Optional<String> sample;
        try (Stream<Path> files = Files.list(Path.of(args[0]))) {
            sample = files.map(Path::toString)
                    .filter(name -> name.endsWith(".json"))
                    .min(Comparator.naturalOrder());
        }
        for (String command : List.of("analyze", "plan")) {
            for (String format : List.of("text", "json")) {
                Cli.run(Console.system(), command, sample.orElseThrow(), "-o", format);
            }
        }
        Cli.run(Console.system(), "analyze", Path.of(args[0], "must-gather").toString());
    }
}
