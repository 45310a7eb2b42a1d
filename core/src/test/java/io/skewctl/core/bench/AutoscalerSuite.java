package io.skewctl.core.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The plan beside what the real autoscalers were recorded to do, and the time that playing them takes. */
record AutoscalerSuite(Bench bench) {
    static final List<String> ROWS = List.of("recorded", "mixed", "scale-up", "scale-down");
    private static final List<String> RECORDED =
            List.of("karpenter-consolidate-pools", "karpenter-consolidate-mixed", "ca-consolidate-mixed");

    void run(List<String> rows) throws IOException, InterruptedException {
        if (rows.contains("recorded")) {
            Bench.printHeadings("Cluster", "Before", "The real program, twice", "`plan`", "`plan --steer exact`");
            for (String name : RECORDED) {
                recorded(name);
            }
            System.out.println();
        }
        if (rows.contains("mixed")) {
            MixedComparison.print(
                    Files.readString(bench.root().resolve("core/src/test/resources/autoscalers/catalog.csv")));
        }
        if (rows.contains("scale-up") || rows.contains("scale-down")) {
            Bench.printComparisonHeadings();
        }
        if (rows.contains("scale-up")) {
            compare(
                    "1,000 new pods, AWS's whole list",
                    bench.cluster(Layout.Shape.OPEN_POOL, 30),
                    "--apply=" + newPods());
        }
        if (rows.contains("scale-down")) {
            compare("`--scale-down`, 300 nodes", bench.cluster(Layout.Shape.POOLS, 300), "--scale-down");
        }
    }

    private void compare(String work, Path dump, String change) throws IOException, InterruptedException {
        Bench.printRatio(work, bench.median("simulate", dump, change), bench.median("analyze", dump), "`analyze`");
    }

    /** 50 Deployments of 20 replicas, each of another size. */
    private Path newPods() throws IOException {
        return Files.write(
                bench.temporary().resolve("pods.yaml"),
                IntStream.range(0, 50)
                        .mapToObj(i -> """
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: new-%1$d}
        spec:
          replicas: 20
          selector: {matchLabels: {app: new-%1$d}}
          template:
            metadata: {labels: {app: new-%1$d}}
            spec: {containers: [{name: app, image: app, resources: {requests: {cpu: %2$dm, memory: %3$dMi}}}]}
        """.formatted(i, 1000 + 50 * i, 1024 + 512 * (i % 9)))
                        .toList());
    }

    private void recorded(String name) throws IOException, InterruptedException {
        Path home = bench.root().resolve("core/src/test/resources/autoscalers");
        // Neither program can touch the system node.
        Path policy =
                Files.writeString(bench.temporary().resolve("policy.yaml"), "scope: {nodes: {exclude: [system-0]}}");
        JsonNode real = new ObjectMapper()
                .readTree(home.resolve("outcomes.json").toFile())
                .required(name);
        List<String> plans = new ArrayList<>();
        for (String steer : List.of("sources", "exact")) {
            bench.skewctl(
                    "plan",
                    home.resolve(name).resolve("dump.json.gz"),
                    "--goal=consolidate",
                    "--steer=" + steer,
                    "--catalog=" + home.resolve("catalog.csv"),
                    "--policy=" + policy,
                    "-o",
                    "json");
            plans.add(end(
                    bench.lastSummary().required("hourlyCostAfter"),
                    bench.lastSummary().required("evictions")));
        }
        Bench.printRow(
                "`" + name + "`",
                String.format(
                        Locale.ROOT,
                        "$%.2f",
                        bench.lastSummary().required("hourlyCostBefore").asDouble()),
                IntStream.range(0, 2)
                        .mapToObj(run -> end(
                                real.required("hourly").get(run),
                                real.required("evictions").get(run)))
                        .collect(Collectors.joining(", ")),
                plans.get(0),
                plans.get(1));
    }

    private static String end(JsonNode hourly, JsonNode evictions) {
        return String.format(Locale.ROOT, "$%.2f (%d)", hourly.asDouble(), evictions.asInt());
    }
}
