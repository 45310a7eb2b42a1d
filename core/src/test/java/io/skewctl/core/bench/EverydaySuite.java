package io.skewctl.core.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewctl.core.bench.Bench.Usage;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.DeviceCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Time on the shapes that ordinary clusters have.  */
final class EverydaySuite {
    static final List<String> ROWS = List.of(
            "attach-limit",
            "stateful",
            "too-large",
            "preempting",
            "many-replicas",
            "open-pool",
            "open-pool-arm",
            "own-sizes",
            "unlocks",
            "devices",
            "fleet");
    private static final String CONSOLIDATE = "--goal=consolidate";
    private static final String NOT_OFFERED = "(t\\d.*|a1|c[134]|cc2|cr1|d2|g[23]s?|hs1|i2|m[1-4]|p[23]|r[34])\\..*";

    private final Bench bench;

    EverydaySuite(Bench bench) {
        this.bench = bench;
    }

    void run(List<String> rows) throws IOException, InterruptedException {
        Bench.printComparisonHeadings();
        for (String row : rows) {
            switch (row) {
                case "attach-limit" -> stateful(Layout.Shape.ATTACH_LIMIT);
                case "stateful" -> stateful(Layout.Shape.STATEFUL);
                case "too-large" -> plan(Layout.Shape.TOO_LARGE, 1000, 3);
                case "preempting" -> plan(Layout.Shape.PREEMPTING, 1000, 1);
                case "many-replicas" -> manyReplicas();
                case "open-pool" -> plan(Layout.Shape.OPEN_POOL, 30, 3, CONSOLIDATE, "--catalog=" + awsList());
                case "open-pool-arm" -> plan(Layout.Shape.OPEN_POOL_ARM, 30, 3, CONSOLIDATE, "--catalog=" + awsList());
                case "own-sizes" -> plan(Layout.Shape.OWN_SIZES, 1000, 1, CONSOLIDATE, prices());
                case "unlocks" ->
                    bench.compare(
                            "`plan`, `everyday-eks`",
                            5,
                            "plan",
                            bench.root().resolve("samples/everyday-eks.json"),
                            CONSOLIDATE);
                case "devices" -> devices();
                case "fleet" -> fleet();
                default -> throw new IllegalArgumentException(row);
            }
        }
    }

    private void stateful(Layout.Shape shape) throws IOException, InterruptedException {
        plan(shape, 300, 1, CONSOLIDATE, prices());
        plan(shape, 1000, 1, CONSOLIDATE, prices());
    }

    private void manyReplicas() throws IOException, InterruptedException {
        ClusterBuilder cluster = new ClusterBuilder()
                .node("a")
                .node("b")
                .node("c")
                .deployment("shop/web", pods -> pods.on("a", "b", "c"));
        Path dump = Files.writeString(bench.temporary().resolve("three-nodes.json"), cluster.json());
        bench.compare("`simulate --scale` to 150,000 on three nodes", 1, "simulate", dump, "--scale=shop/web=150000");
    }

    /** Fixed, so that releases with other built-in prices do the same work. */
    private String prices() {
        return "--catalog=" + bench.resource("catalog.csv");
    }

    /** The built-in list as a catalog. It lacks the burstable and retired types. */
    private Path awsList() throws IOException {
        Map<String, String> prices = builtIn("prices/us-east-1.csv.gz").stream()
                .filter(row -> row[1].equals("on-demand"))
                .collect(Collectors.toMap(row -> row[0], row -> row[2]));
        Stream<String> rows = builtIn("types.csv.gz").stream()
                .filter(row -> prices.containsKey(row[0]) && !row[0].matches(NOT_OFFERED))
                .map(row -> String.join(",", Arrays.copyOf(row, 6)) + "," + prices.get(row[0]));
        return Files.write(
                bench.temporary().resolve("aws.csv"),
                Stream.concat(Stream.of("instanceType,cpu,memoryGiB,arch,gpu,maxPods,pricePerHour"), rows)
                        .toList());
    }

    private List<String[]> builtIn(String name) throws IOException {
        Path file = bench.root().resolve("core/src/main/resources/io/skewctl/core/cost/aws/" + name);
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .map(line -> line.split(",", -1))
                    .toList();
        }
    }

    /** Half of the nodes are full, and the others have two of their eight devices taken. */
    private void devices() throws IOException, InterruptedException {
        DeviceCluster gpus = new DeviceCluster(
                DeviceCluster.selector("device.capacity['gpu.example.com'].memory.compareTo(quantity('40Gi')) >= 0"));
        List<String> homes = new ArrayList<>();
        for (int node = 0; node < 100; node++) {
            gpus.node("gpu-" + node, 8);
            homes.addAll(Collections.nCopies(node < 50 ? 8 : 2, "gpu-" + node));
        }
        for (int workload = 0; workload < 50; workload++) {
            gpus.running(
                    "model-" + workload,
                    homes.subList(10 * workload, 10 * workload + 10).toArray(String[]::new));
        }
        Path dump = Files.writeString(bench.data().resolve("devices.json"), gpus.cluster.json());
        Bench.printRatio(
                "`consolidate`, 100 nodes of 8 devices, 500 claims",
                bench.median("plan", dump, CONSOLIDATE),
                bench.median("analyze", dump),
                "`analyze`");
    }

    /** The separate runs are timed on one cluster, since all are alike. */
    private void fleet() throws IOException, InterruptedException {
        Path sample = bench.root().resolve("samples/everyday-eks.json");
        Object[] command = new Object[101];
        command[0] = "fleet";
        for (int i = 1; i < command.length; i++) {
            command[i] = Files.copy(sample, bench.temporary().resolve("cluster-" + i + ".json"));
        }
        double separate = 100
                * (bench.median("analyze", sample).seconds()
                        + bench.median("plan", sample, CONSOLIDATE).seconds()
                        + bench.median("preflight", sample).seconds());
        Usage ten = bench.skewctl(Arrays.copyOf(command, 11));
        Usage hundred = bench.skewctl(command);
        Bench.printRatio("`fleet`, 100 clusters of 24 nodes", hundred, ten, "10 clusters");
        Bench.printRow(
                "The same",
                hundred.toString(),
                String.format(Locale.ROOT, "Separate runs: %.0f s", separate),
                String.format(Locale.ROOT, "%.2f", hundred.seconds() / separate));
    }

    private void plan(Layout.Shape shape, int nodes, int times, String... flags)
            throws IOException, InterruptedException {
        bench.compare(
                String.format(Locale.ROOT, "`plan`, `%s`, %,d nodes", shape, nodes),
                times,
                Stream.concat(Stream.of("plan", bench.cluster(shape, nodes), "-o", "json"), Stream.of(flags))
                        .toArray());
        JsonNode summary = bench.lastSummary();
        Bench.printRow(
                "", summary.required("evictions") + " evictions, " + summary.required("replays") + " replays", "", "");
    }
}
