package io.skewctl.cli;

import io.skewctl.core.report.Analysis;
import io.skewctl.core.report.Blocked;
import io.skewctl.core.report.Effects;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.MadeWith;
import io.skewctl.core.report.NodeUsage;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Severity;
import io.skewctl.core.report.Steer;
import io.skewctl.core.report.Step;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Small hand-made results for the renderers' tests. */
public final class Reports {
    private Reports() {}

    public static Header header(String kind, String podCoverage) {
        return new Header(
                Header.API_VERSION,
                kind,
                Map.of("Pod", podCoverage),
                List.of(),
                "2026-01-01T00:00:00Z",
                new Header.SchedulerModel("1.34", false, "LeastAllocated", "defaults"),
                List.of(),
                null);
    }

    /** A node with room for 100 pods, each of which takes 1% of its CPU and 0.5% of its memory. */
    public static NodeUsage node(String name, String zone, long pods) {
        return new NodeUsage(
                name,
                List.of("worker"),
                zone,
                "default",
                "Ready",
                new TreeMap<>(Map.of("cpu", 1000L, "memory", 2000L, "pods", 100L)),
                new TreeMap<>(Map.of("cpu", 10 * pods, "memory", 10 * pods, "pods", pods)),
                null,
                false,
                null);
    }

    public static Finding misplaced(String workload, String cause) {
        return new Finding(
                "role-misplacement/shop/" + workload,
                "role-misplacement",
                Severity.WARNING,
                List.of("m1"),
                List.of("shop/" + workload + "-1"),
                new Finding.Metric(1, 0, "pods"),
                "shop/" + workload + " runs on m1.",
                cause,
                "Give " + workload + " node affinity.",
                List.of(new Finding.Remedy("Patch it", "sh", "kubectl patch " + workload + " --flag".repeat(20), null)),
                null,
                List.of());
    }

    public static Analysis analysis(List<NodeUsage> nodes, List<Finding> findings) {
        return new Analysis(header("Analysis", "complete"), nodes, findings);
    }

    public static Step.Evict evict(int wave, String app, boolean downtime, String undone) {
        return new Step.Evict(
                wave,
                "shop/" + app + "-1",
                "uid",
                "Deployment shop/" + app,
                "n1",
                "n2",
                List.of("n2", "n3"),
                2,
                Step.Certainty.TIED,
                downtime,
                false,
                "n1 is crowded.",
                undone,
                true,
                "ReplicaSet/" + app,
                "app=" + app,
                null);
    }

    /** A budget that holds pods of the StatefulSet shop/db. */
    public static Blocked budget(String node, String pod, int pods, String reason) {
        return new Blocked(
                node, pod, pods, "StatefulSet shop/db", "PodDisruptionBudget", reason, Blocked.By.CLUSTER, null);
    }

    /** A plan that takes n1 from 100 pods to 60, and n2 from 20 to 60. */
    public static Plan plan(List<Step> steps, List<Blocked> blocked) {
        int evictions =
                (int) steps.stream().filter(Step.Evict.class::isInstance).count();
        int waves = steps.stream().mapToInt(Step::wave).max().orElse(0);
        return new Plan(
                header("Plan", "complete"),
                List.of(Goal.BALANCE),
                List.of(),
                Steer.SOURCES,
                new MadeWith(List.of(), Map.of(), null, null, null, false),
                steps,
                blocked,
                List.of(),
                List.of(),
                Effects.NONE,
                new Plan.Summary(
                        evictions, waves, 2, 2, 1, Plan.Assurance.PROVED, 0, false, List.of(), null, null, null),
                null,
                List.of(node("n1", "a", 100), node("n2", "b", 20)),
                List.of(node("n1", "a", 60), node("n2", "b", 60)));
    }
}
