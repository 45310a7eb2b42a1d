package io.skewctl.core.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.skewctl.core.load.SnapshotLoader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** What the suites share: the checkout, the generated clusters in {@code data}, and a stopwatch for processes. Each run has its own {@code temporary} directory. {@code beside} is the launcher of another build, to time on the same work. */
record Bench(Path root, Path data, Path temporary, @Nullable Path beside) {

    /** Wall time, and peak resident memory. */
    record Usage(double seconds, double megabytes) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%.2f s, %,.0f MB", seconds, megabytes);
        }
    }

    /** Generated on first use. */
    Path cluster(Layout.Shape shape, int nodes) throws IOException {
        Path file = data.resolve(shape + "-" + nodes + ".json");
        if (!Files.exists(file)) {
            System.err.println("Generating " + file);
            // An interrupted run must not leave half a cluster for the next.
            Path partial = data.resolve("partial.json");
            Generator.write(new Layout(shape, nodes), partial);
            Files.move(partial, file);
        }
        return file;
    }

    /** The metrics of that cluster, generated on first use. */
    Path metrics(Layout.Shape shape, int nodes) throws IOException {
        Path file = data.resolve(shape + "-" + nodes + "-metrics.json");
        if (!Files.exists(file)) {
            Path partial = data.resolve("partial-metrics.json");
            MetricsGenerator.write(
                    new SnapshotLoader().add(cluster(shape, nodes)).finish(), partial);
            Files.move(partial, file);
        }
        return file;
    }

    /** The snapshot of a fixed case. */
    Path unpacked(String name) throws IOException {
        Path file = scratch("json");
        try (InputStream in = new GZIPInputStream(Files.newInputStream(resource(name + "/dump.json.gz")))) {
            Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        }
        return file;
    }

    Path resource(String name) {
        return root.resolve("core/src/test/resources/bench").resolve(name);
    }

    Usage skewctl(Object... arguments) throws IOException, InterruptedException {
        return time(root.resolve("skewctl"), arguments);
    }

    /** Short runs vary the most on a shared machine, so they are repeated. */
    Usage median(Object... arguments) throws IOException, InterruptedException {
        List<Usage> runs = new ArrayList<>();
        while (runs.size() < 5) {
            runs.add(skewctl(arguments));
        }
        return median(runs);
    }

    private static Usage median(List<Usage> runs) {
        return runs.stream()
                .sorted(Comparator.comparingDouble(Usage::seconds))
                .toList()
                .get(runs.size() / 2);
    }

    static void printComparisonHeadings() {
        printHeadings("Work", "Time and memory", "Beside", "Share of its time");
    }

    /** The medians of this build, and of the one beside it if there is one. */
    record Pair(Usage own, @Nullable Usage other) {}

    /** Runs both builds in turn. This build runs last. */
    Pair inTurn(int times, Object... arguments) throws IOException, InterruptedException {
        List<Usage> own = new ArrayList<>();
        List<Usage> other = new ArrayList<>();
        while (own.size() < times) {
            if (beside != null) {
                other.add(time(beside, arguments));
            }
            own.add(skewctl(arguments));
        }
        return new Pair(median(own), other.isEmpty() ? null : median(other));
    }

    /** The same, and prints them. */
    Usage compare(String work, int times, Object... arguments) throws IOException, InterruptedException {
        Pair pair = inTurn(times, arguments);
        if (pair.other() == null) {
            printRow(work, pair.own().toString(), "", "");
        } else {
            printRatio(work, pair.own(), pair.other(), "");
        }
        return pair.own();
    }

    /** {@code name} is that of the yardstick. */
    static void printRatio(String work, Usage own, Usage yardstick, String name) {
        printRow(
                work,
                own.toString(),
                name.isEmpty() ? yardstick.toString() : name + ": " + yardstick,
                String.format(Locale.ROOT, "%.2f", own.seconds() / yardstick.seconds()));
    }

    Usage time(Object program, Object... arguments) throws IOException, InterruptedException {
        Path memory = scratch("memory");
        Path errors = scratch("errors");
        List<String> command = Stream.concat(
                        Stream.of("time", "--quiet", "--format=%M", "--output=" + memory, program),
                        Stream.of(arguments))
                .map(Object::toString)
                .toList();
        long start = System.nanoTime();
        int status = new ProcessBuilder(command)
                .redirectOutput(scratch("output").toFile())
                .redirectError(errors.toFile())
                .start()
                .waitFor();
        double seconds = secondsSince(start);
        // An upgrade that stalls is an answer too.
        if (status != 0 && !(status == 1 && command.contains("preflight"))) {
            throw new IOException(
                    String.join(" ", command) + " exited with " + status + ": " + Files.readString(errors));
        }
        return new Usage(seconds, Long.parseLong(Files.readString(memory).strip()) * 1024 / 1e6);
    }

    /** The summary of the plan that the last process printed as JSON. */
    JsonNode lastSummary() throws IOException {
        return new ObjectMapper().readTree(scratch("output").toFile()).required("summary");
    }

    private Path scratch(String name) {
        return temporary.resolve(name);
    }

    static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }

    /** Starts a Markdown table. */
    static void printHeadings(String... headings) {
        printRow(headings);
        System.out.println("| --- ".repeat(headings.length) + "|");
    }

    static void printRow(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }
}
