package io.skewctl.core.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What {@code bench/run} starts. */
public final class Benchmark {
    private static final List<String> SHAPES =
            Stream.of(Layout.Shape.values()).map(Object::toString).toList();
    private static final Map<String, List<String>> SUITES = Map.of(
            "consolidate",
            ConsolidateSuite.ROWS,
            "scale",
            ScaleSuite.ROWS,
            "everyday",
            EverydaySuite.ROWS,
            "autoscalers",
            AutoscalerSuite.ROWS,
            "generate",
            SHAPES);
    private static final Pattern OPTION =
            Pattern.compile("--nodes=([3-9]\\d|[1-9]\\d{2,4})|--(data|must-gather|beside)=.+");
    private static final String USAGE = """
            usage: bench/run SUITE [ROW...] [OPTION...]

              consolidate  %s
              scale        %s
              everyday     %s
              autoscalers  %s
              generate     %s

              --nodes=N          of the generated clusters, from 30; default: 1500 for consolidate, else 5000; not for everyday
              --data=DIR         where they are kept for the next run; default: core/target/benchmark
              --must-gather=DIR  an unpacked must-gather, for the row of that name
              --beside=LAUNCHER  another build, to time on the same work
            """.formatted(
                    String.join(" ", ConsolidateSuite.ROWS),
                    String.join(" ", ScaleSuite.ROWS),
                    String.join(" ", EverydaySuite.ROWS),
                    String.join(" ", AutoscalerSuite.ROWS),
                    String.join(" ", SHAPES));

    private Benchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<String> known = args.length == 0 ? null : SUITES.get(args[0]);
        if (known == null
                || !Stream.of(args)
                        .skip(1)
                        .allMatch(word ->
                                known.contains(word) || OPTION.matcher(word).matches())) {
            System.err.print(USAGE);
            System.exit(2);
            return;
        }
        List<String> chosen = Stream.of(args).skip(1).filter(known::contains).toList();
        List<String> rows = chosen.isEmpty() ? known : chosen;
        Optional<Integer> nodes = option(args, "--nodes=").map(Integer::valueOf);
        Path root = Path.of(System.getProperty("skewctl.root"));
        Path data = option(args, "--data=").map(Path::of).orElse(root.resolve("core/target/benchmark"));
        Bench bench = new Bench(
                root,
                Files.createDirectories(data),
                Files.createTempDirectory(root.resolve("core/target"), "benchmark-run"),
                option(args, "--beside=").map(Path::of).orElse(null));
        switch (args[0]) {
            case "consolidate" -> ConsolidateSuite.run(bench, rows, nodes.orElse(1500));
            case "scale" ->
                new ScaleSuite(
                                bench,
                                nodes.orElse(5000),
                                option(args, "--must-gather=").map(Path::of).orElse(null))
                        .run(rows);
            case "everyday" -> new EverydaySuite(bench).run(rows);
            case "autoscalers" -> new AutoscalerSuite(bench).run(rows);
            default -> {
                for (String row : rows) {
                    Layout.Shape shape =
                            Layout.Shape.valueOf(row.toUpperCase(Locale.ROOT).replace('-', '_'));
                    System.out.println(bench.cluster(shape, nodes.orElse(5000)));
                }
            }
        }
    }

    private static Optional<String> option(String[] args, String prefix) {
        return Stream.of(args)
                .filter(word -> word.startsWith(prefix))
                .map(word -> word.substring(prefix.length()))
                .findFirst();
    }
}
