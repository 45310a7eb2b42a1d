package io.skewctl.cli.runbook;

import io.skewctl.cli.output.Bundled;
import io.skewctl.cli.text.Assumptions;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Prose;
import io.skewctl.core.report.Step;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** {@code plan -o script}: a header, the shell functions that the plan needs, and the steps. */
public final class Runbook {
    /** A runbook takes over the steps of a new plan only if this line is the same. Raise it when a step's arguments change. */
    private static final String FORMAT = "STEP_FORMAT=2";

    private Runbook() {}

    /**
     * The script takes pods and nodes that are newer than {@code snapshotTime} for replacements and additions.
     * {@code taints} are the snapshot's, by node.
     */
    public static String of(Plan plan, Instant snapshotTime, Map<String, List<String>> taints) {
        List<String> lines = new ArrayList<>(List.of("#!/usr/bin/env bash"));
        header(plan, snapshotTime).forEach(paragraph -> lines.addAll(Shell.comment(paragraph)));
        lines.add("");
        lines.add(FORMAT);
        if (plan.steps().isEmpty() && plan.drain().isEmpty()) {
            lines.add("echo 'The plan has no steps.'");
            List<String> undrained = StepLines.undrained(plan);
            if (!undrained.isEmpty()) {
                String message =
                        "STOPPED: the plan cannot drain " + String.join(" ", undrained) + ". Its text output says why.";
                lines.addAll(List.of("printf '%s\\n' " + Shell.word(message) + " >&2", "exit 1"));
            }
            return String.join("\n", lines) + "\n";
        }
        List<String> steps = StepLines.of(plan, taints);
        lines.add("PLAN_ID=" + id(steps) + " # marks the cordons that are this script's to lift");
        lines.add("SNAPSHOT_TIME=" + Shell.word(snapshotTime.toString()));
        List<Step.Provision> provisions = Step.only(Step.Provision.class, plan.steps());
        lines.add(
                "CREATES_CLAIMS=" + (provisions.stream().anyMatch(step -> step.nodeClassRef() != null) ? "yes" : "''"));
        boolean surges = Step.only(Step.Evict.class, plan.steps()).stream().anyMatch(Step.Evict::surge);
        lines.add("SURGES=" + (surges ? "yes" : "''"));
        lines.addAll(List.of("", Bundled.text(Runbook.class, "library.sh"), Bundled.text(Runbook.class, "look.sh")));
        if (!provisions.isEmpty()) {
            lines.add(Bundled.text(Runbook.class, "provision.sh"));
        }
        // A new plan may have a surge where this one has none.
        if (surges
                || (plan.madeWith().policy().get("protections") instanceof Map<?, ?> keys
                        && keys.containsKey("noDowntime"))) {
            lines.add(Bundled.text(Runbook.class, "surge.sh"));
        }
        if (!Step.only(Step.Remove.class, plan.steps()).isEmpty()) {
            lines.add(Bundled.text(Runbook.class, "remove.sh"));
        }
        lines.add("# The steps below once more, for skewctl to plan again within.");
        lines.addAll(List.of("approved_plan() {", "  cat <<'JSON'", ApprovedPlan.of(plan), "JSON", "}"));
        lines.addAll(List.of("", "# ---- The plan ----", "", "steps() {"));
        steps.forEach(line -> lines.add(line.isEmpty() ? "" : "  " + line));
        // Nothing runs before the last line, so a script that was cut short does nothing.
        lines.addAll(List.of("}", "", "main \"$@\""));
        return String.join("\n", lines) + "\n";
    }

    private static List<String> header(Plan plan, Instant snapshotTime) {
        Plan.Summary summary = plan.summary();
        List<String> text = new ArrayList<>();
        text.add("A skewctl runbook, from a snapshot of " + snapshotTime + ".");
        if (!plan.header().now().equals(snapshotTime.toString())) {
            text.add("It is planned for a run at " + plan.header().now()
                    + ": ages and disruption windows are as of then.");
        }
        text.add("");
        text.add("Plan: " + Prose.count(summary.evictions(), "eviction") + " in " + Prose.count(summary.waves(), "wave")
                + ", with at most " + Prose.count(summary.maxCordoned(), "node") + " cordoned at once. Nodes: "
                + summary.nodesBefore() + " before, " + summary.nodesAfter() + " after.");
        text.add("Assurance: " + Prose.name(summary.assurance()) + ", for "
                + Assumptions.scheduler(plan.header().scheduler()) + ".");
        long downtime = plan.steps().stream()
                .filter(step -> step instanceof Step.Evict evict && evict.downtime())
                .count();
        if (downtime > 0) {
            text.add("Warning: " + Prose.count(downtime, "eviction")
                    + " of a workload's only Ready replica. Search for DOWNTIME, or plan with --no-downtime.");
        }
        plan.header().warnings().forEach(warning -> text.add("Warning: " + warning));
        if (summary.cutShort()) {
            text.add("The plan was cut short, so planning again afterwards may find more.");
        }
        if (!plan.blocked().isEmpty()) {
            text.add("Not everything can be done: the plan's text output explains "
                    + Prose.count(plan.blocked().size(), "obstacle") + ".");
        }
        if (!plan.steps().isEmpty()) {
            text.add("");
            text.add("Review the steps at the end, then run this file with bash. It asks no questions.");
            text.add(
                    "If the cluster has changed, it has skewctl plan again within these nodes, protections and downtime,"
                            + " with at most a quarter or five more evictions. Without skewctl it stops. --dry-run only looks.");
            text.add("It deletes no node unless you set DELETE_NODES=yes.");
            text.add(
                    "Ctrl-C stops it and lifts its cordons. Running it again carries on; with --lift it only lifts them.");
        }
        return text;
    }

    private static String id(List<String> steps) {
        byte[] text = String.join("\n", steps).getBytes(StandardCharsets.UTF_8);
        return "plan-" + UUID.nameUUIDFromBytes(text).toString().substring(0, 8);
    }
}
