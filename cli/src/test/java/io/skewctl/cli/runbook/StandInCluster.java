package io.skewctl.cli.runbook;

import io.skewctl.cli.Reports;
import io.skewctl.core.report.Blocked;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.NodeOwner;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs runbooks against the stand-in in {@code kubectl.sh}. */
abstract class StandInCluster {
    static final String CREATED = "2025-01-01T00:00:00Z";

    @TempDir
    Path dir;

    record Run(int status, String output, List<String> writes) {}

    @BeforeEach
    void cluster() throws IOException {
        try (InputStream in = Objects.requireNonNull(getClass().getResourceAsStream("kubectl.sh"))) {
            Files.copy(in, dir.resolve("kubectl.sh"));
        }
        write("claims");
        write("nodes", node("n1", ""), node("n2", ""));
        write("pods", pod("web", "StatefulSet", "n1"), pod("api", "StatefulSet", "n1"), pod("logs", "DaemonSet", "n1"));
    }

    static Step remove(NodeOwner.Kind kind) {
        return new Step.Remove(1, "n1", new NodeOwner(kind, "group/one"), CREATED);
    }

    static Plan plan(List<Step> steps, String... drain) {
        return plan(List.of(Goal.BALANCE), List.of(), steps, drain);
    }

    static Plan plan(List<Goal> goals, List<Blocked> blocked, List<Step> steps, String... drain) {
        Plan base = Reports.plan(steps, blocked);
        return new Plan(
                base.header(),
                goals,
                List.of(drain),
                base.steer(),
                base.madeWith(),
                steps,
                base.blocked(),
                base.unlocks(),
                base.risks(),
                base.effects(),
                base.summary(),
                base.costs(),
                base.before(),
                base.after());
    }

    static String script(Plan plan) {
        return Runbook.of(plan, Instant.parse(plan.header().now()), Map.of("n2", List.of("team=a:NoSchedule")));
    }

    static String node(String name, String cordoned) {
        return name + "|" + CREATED + "|" + cordoned + "||cloud://p/z/i-1|";
    }

    static String pod(String app, String kind, String node) {
        return String.join("|", "shop/" + app + "-1", app, CREATED, kind + "/" + app, node, "Running", "True", "", "");
    }

    void write(String file, String... lines) throws IOException {
        Files.write(dir.resolve(file), List.of(lines));
    }

    Run run(Plan plan, String... settings) throws IOException, InterruptedException {
        return run(plan, "", List.of(settings));
    }

    Run run(Plan plan, String argument, List<String> settings) throws IOException, InterruptedException {
        write("runbook.sh", script(plan));
        write("writes");
        List<String> command = new ArrayList<>(
                List.of("env", "KUBECTL=bash kubectl.sh", "POLL=0", "SKEWCTL=./skewctl", "REPLAN_WAIT=0"));
        Stream.of("EVICT", "GONE", "BIND", "READY", "REMOVE", "NODE").forEach(wait -> command.add(wait + "_TIMEOUT=0"));
        command.addAll(settings);
        command.addAll(List.of("bash", "-c", "echo $$ >pid; exec bash runbook.sh " + argument));
        Process process = new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Run(process.waitFor(), output, Files.readAllLines(dir.resolve("writes")));
    }
}
