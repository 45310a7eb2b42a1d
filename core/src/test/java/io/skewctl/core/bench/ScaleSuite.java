package io.skewctl.core.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.skewctl.core.bench.Bench.Usage;
import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.load.SnapshotLoader;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.config.SchedulerConfigs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Time and memory at Kubernetes' limit. */
final class ScaleSuite {
    static final List<String> ROWS = List.of(
            "analyze",
            "metrics",
            "balance",
            "pending",
            "consolidate",
            "preflight",
            "decisions",
            "must-gather",
            "sample",
            "growth",
            "apply",
            "restart");
    private static final String COUNT_PODS =
            "[.items[] | select(.kind == \"Pod\") | .spec.nodeName] | group_by(.) | map({node: .[0], pods: length})";
    private static final int DECISIONS = 10_000;

    private final Bench bench;
    private final int nodes;
    private final @Nullable Path mustGather;

    /** What several rows need is measured once. */
    private final Map<String, Usage> measured = new HashMap<>();

    ScaleSuite(Bench bench, int nodes, @Nullable Path mustGather) {
        this.bench = bench;
        this.nodes = nodes;
        this.mustGather = mustGather;
    }

    void run(List<String> rows) throws IOException, InterruptedException {
        Bench.printComparisonHeadings();
        for (String row : rows) {
            switch (row) {
                case "analyze" -> analyze();
                case "metrics" ->
                    bench.compare(
                            work("analyze", Layout.Shape.CROWDED, nodes) + ", with metrics",
                            1,
                            "analyze",
                            bench.cluster(Layout.Shape.CROWDED, nodes),
                            bench.metrics(Layout.Shape.CROWDED, nodes));
                case "balance" -> balanceCrowded(nodes);
                case "pending" -> balance(Layout.Shape.PENDING, nodes);
                case "consolidate" -> consolidate();
                case "preflight" ->
                    bench.compare(
                            work("preflight", Layout.Shape.CROWDED, 1000),
                            1,
                            "preflight",
                            bench.cluster(Layout.Shape.CROWDED, 1000));
                case "decisions" -> decisions();
                case "must-gather" -> shortAnalysis("a must-gather", mustGather);
                case "sample" -> shortAnalysis("a small sample", bench.root().resolve("samples/max-pods.json"));
                case "growth" -> growth();
                case "apply" -> apply();
                case "restart" -> simulate("simulate --restart all", 1000, 3, "--restart=all");
                default -> throw new IllegalArgumentException(row);
            }
        }
    }

    private void analyze() throws IOException, InterruptedException {
        Usage own = analyzeCrowded(nodes);
        Bench.printRatio(
                "The same", own, bench.time("jq", COUNT_PODS, bench.cluster(Layout.Shape.CROWDED, nodes)), "jq");
    }

    private void consolidate() throws IOException, InterruptedException {
        bench.compare(
                work("plan --goal consolidate", Layout.Shape.HALF_EMPTY, nodes),
                1,
                "plan",
                bench.cluster(Layout.Shape.HALF_EMPTY, nodes),
                "--goal=consolidate",
                "-o",
                "json");
        JsonNode summary = bench.lastSummary();
        double gap = 100
                * (summary.required("hourlyCostAfter").asDouble()
                                / summary.required("hourlyCostLowerBound").asDouble()
                        - 1);
        Bench.printRow("", String.format(Locale.ROOT, "%.1f%% above the lower bound", gap), "", "");
    }

    /** Adds copies of pods drawn at random, in two rounds of which the first is to warm the JVM up. */
    private void decisions() throws IOException {
        Snapshot snapshot = new SnapshotLoader()
                .add(bench.cluster(Layout.Shape.HALF_EMPTY, nodes))
                .finish();
        // No more than the cluster has room for.
        int count = Math.min(DECISIONS, 2 * nodes);
        secondsToSchedule(snapshot, count);
        double rate = count / secondsToSchedule(snapshot, count);
        Bench.printRow(
                String.format(Locale.ROOT, "Scheduling decisions, every node scored, %,d nodes", nodes),
                String.format(Locale.ROOT, "%,.0f a second", rate),
                "",
                "");
    }

    private static double secondsToSchedule(Snapshot snapshot, int count) {
        Placement placement = new Placement(snapshot);
        Scheduler scheduler = new Scheduler(placement, SchedulerConfigs.resolve(null, null, snapshot.settings()));
        Cluster cluster = new Cluster(scheduler);
        List<PlacedPod> pods = new ArrayList<>(
                placement.originals().stream().filter(PlacedPod::holdsNode).toList());
        Collections.shuffle(pods, new Random(1));
        long start = System.nanoTime();
        for (PlacedPod pod : pods.subList(0, count)) {
            PodClass copy = cluster.replacementOf(pod);
            int node = scheduler.decide(copy).candidates()[0];
            placement.bind(placement.create(pod.pod(), copy), node);
        }
        return Bench.secondsSince(start);
    }

    private void shortAnalysis(String what, @Nullable Path input) throws IOException, InterruptedException {
        if (input == null) {
            Bench.printRow("`analyze`, " + what, "Not run: needs `--must-gather=DIR`", "", "");
        } else {
            bench.compare("`analyze`, " + what, 11, "analyze", input);
        }
    }

    private void growth() throws IOException, InterruptedException {
        double analyze =
                analyzeCrowded(nodes).seconds() / analyzeCrowded(nodes / 10).seconds();
        double plan =
                balanceCrowded(nodes).seconds() / balanceCrowded(nodes / 10).seconds();
        Bench.printRow(
                String.format(Locale.ROOT, "From %,d to %,d nodes", nodes / 10, nodes),
                String.format(Locale.ROOT, "%.1f times the time for `analyze`, %.1f for `plan`", analyze, plan),
                "",
                "");
    }

    /** Rolls out a new image to the Deployment with the most replicas. */
    private void apply() throws IOException, InterruptedException {
        JsonNode deployment = new ObjectMapper()
                .readTree(bench.cluster(Layout.Shape.HALF_EMPTY, 100).toFile())
                .path("items")
                .valueStream()
                .filter(item -> item.path("kind").asText().equals("Deployment"))
                .max(Comparator.comparingInt(item -> item.at("/spec/replicas").asInt()))
                .orElseThrow();
        deployment.withObject("/spec/template/spec/containers/0").put("image", "registry.example.com/next:2");
        Path manifest = Files.writeString(bench.temporary().resolve("deployment.json"), deployment.toString());
        simulate("simulate --apply", 100, 5, "--apply=" + manifest);
    }

    private void simulate(String command, int size, int times, String change) throws IOException, InterruptedException {
        bench.compare(
                work(command, Layout.Shape.HALF_EMPTY, size),
                times,
                "simulate",
                bench.cluster(Layout.Shape.HALF_EMPTY, size),
                change);
    }

    private static String work(String command, Layout.Shape shape, int size) {
        return String.format(Locale.ROOT, "`%s`, `%s`, %,d nodes", command, shape, size);
    }

    private Usage analyzeCrowded(int size) throws IOException, InterruptedException {
        return once(
                "analyze " + size,
                () -> bench.compare(
                        work("analyze", Layout.Shape.CROWDED, size),
                        3,
                        "analyze",
                        bench.cluster(Layout.Shape.CROWDED, size)));
    }

    private Usage balanceCrowded(int size) throws IOException, InterruptedException {
        return once("balance " + size, () -> balance(Layout.Shape.CROWDED, size));
    }

    private Usage balance(Layout.Shape shape, int size) throws IOException, InterruptedException {
        return bench.compare(
                work("plan --goal balance", shape, size), 1, "plan", bench.cluster(shape, size), "--goal=balance");
    }

    private interface Measurement {
        Usage take() throws IOException, InterruptedException;
    }

    private Usage once(String name, Measurement measurement) throws IOException, InterruptedException {
        Usage usage = measured.get(name);
        if (usage == null) {
            usage = measurement.take();
            measured.put(name, usage);
        }
        return usage;
    }
}
