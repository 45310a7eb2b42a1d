package io.skewctl.cli.runbook;

import io.skewctl.core.report.Blocked;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.NodeUsage;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Prose;
import io.skewctl.core.report.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** The body of a runbook's {@code steps} function: one call of the library for each step. */
final class StepLines implements Step.Visitor<StepLines> {
    private final List<String> lines = new ArrayList<>();
    private final List<String> awaitingDeletion = new ArrayList<>();

    private final List<Step.Provision> awaitingArrival = new ArrayList<>();

    private StepLines() {}

    static List<String> of(Plan plan, Map<String, List<String>> taints) {
        StepLines script = new StepLines();
        script.expectNodes(plan, taints);
        int wave = 0;
        Map<String, Integer> lastWaves = new TreeMap<>();
        plan.drain().forEach(node -> lastWaves.put(node, 0));
        plan.steps().forEach(step -> lastWaves.replace(step.node(), step.wave()));
        for (Step step : plan.steps()) {
            if (!(step instanceof Step.Provision)) {
                script.awaitNewNodes();
            }
            if (step.wave() != wave) {
                script.leaveCordoned(lastWaves, wave);
                wave = step.wave();
                script.lines.add("");
                script.comment("---- Wave " + wave + " ----");
                script.call("wave", List.of(Integer.toString(wave)));
            }
            step.accept(script);
        }
        script.awaitNewNodes();
        script.leaveCordoned(lastWaves, wave);
        if (!undrained(plan).isEmpty()) {
            script.lines.add("");
            script.call("not_drained", undrained(plan));
        }
        return script.lines;
    }

    /** The nodes that {@code --drain} named and the plan cannot empty. A drain has no goals. */
    static List<String> undrained(Plan plan) {
        return plan.goals().isEmpty()
                ? plan.blocked().stream().map(Blocked::node).distinct().toList()
                : List.of();
    }

    /** A drained node is finished with its last wave, so that a later failure does not undo it. */
    private void leaveCordoned(Map<String, Integer> lastWaves, int wave) {
        List<String> nodes = lastWaves.entrySet().stream()
                .filter(entry -> entry.getValue() == wave)
                .map(Map.Entry::getKey)
                .toList();
        if (!nodes.isEmpty()) {
            comment("Drained: from here on the cordon stays, whatever follows.");
            call("leave_cordoned", nodes);
        }
    }

    private void expectNodes(Plan plan, Map<String, List<String>> taints) {
        Map<String, String> created = new TreeMap<>();
        Set<String> landings = new HashSet<>();
        Set<String> removed = new HashSet<>();
        for (Step step : plan.steps()) {
            created.putIfAbsent(step.node(), "");
            if (step instanceof Step.Evict evict) {
                created.put(evict.from(), Objects.requireNonNullElse(evict.nodeCreated(), ""));
                if (!evict.to().isEmpty()) {
                    created.putIfAbsent(evict.to(), "");
                    landings.add(evict.to());
                }
            } else if (step instanceof Step.Remove remove) {
                created.put(remove.node(), Objects.requireNonNullElse(remove.nodeCreated(), ""));
                removed.add(remove.node());
            }
        }
        comment("Before anything changes: is this the snapshot's cluster?");
        // A node that the plan adds is not in the snapshot, and so is not expected.
        for (NodeUsage node : plan.before()) {
            String time = created.get(node.name());
            if (time != null) {
                List<String> words = new ArrayList<>(List.of(node.name(), time));
                if (removed.contains(node.name())) {
                    words.add("removed");
                }
                call("expect_node", words);
                if (landings.contains(node.name())) {
                    taints.getOrDefault(node.name(), List.of())
                            .forEach(taint -> call("expect_taint", List.of(node.name(), taint)));
                }
            }
        }
    }

    @Override
    public StepLines cordon(Step.Cordon step) {
        return call("cordon", List.of(step.node()));
    }

    @Override
    public StepLines uncordon(Step.Uncordon step) {
        return call("uncordon", List.of(step.node()));
    }

    @Override
    public StepLines remove(Step.Remove step) {
        awaitingDeletion.add(step.node());
        comment("Checks that the node is empty, and prints how to delete it or, with DELETE_NODES=yes, deletes it.");
        return call(
                "remove",
                List.of(
                        step.node(),
                        Prose.name(step.owner().kind()),
                        step.owner().name()));
    }

    @Override
    public StepLines provision(Step.Provision step) {
        NewNode node = new NewNode(step);
        Map<String, String> nodeClass = step.nodeClassRef();
        awaitingArrival.add(step);
        if (nodeClass == null) {
            call("ask_for_node", List.of(step.node(), node.instruction()));
        } else {
            comment("Has Karpenter launch one " + step.instanceType() + ", and leave it alone until this script ends.");
            lines.add("claim_node " + Shell.command(List.of(step.node(), step.pool())) + " \\");
            lines.add("  " + Shell.word(node.claimLabels(nodeClass)) + " \\");
            lines.add("  " + Shell.word(node.claimSpec(nodeClass)));
        }
        return this;
    }

    /** Nodes that are asked for in a row start up together. */
    private void awaitNewNodes() {
        for (Step.Provision step : awaitingArrival) {
            call(
                    "await_node",
                    step.nodeClassRef() == null
                            ? List.of(step.node(), new NewNode(step).selector())
                            : List.of(step.node()));
        }
        awaitingArrival.clear();
    }

    @Override
    public StepLines evict(Step.Evict step) {
        if (step.uid().isEmpty()) {
            throw new InputException("pod " + step.pod() + " has no metadata.uid in the snapshot, and a runbook"
                    + " evicts a pod only by its UID. Plan from a snapshot of the live cluster.");
        }
        if (!awaitingDeletion.isEmpty()) {
            call("await_deletion", awaitingDeletion);
            awaitingDeletion.clear();
        }
        String landing = switch (step.certainty()) {
            case EXACT -> "";
            case TIED -> " or a node tied with it";
            case SAMPLED -> " or another node that fits";
        };
        comment((step.to().isEmpty() ? "Not recreated" : "To " + step.to() + landing) + ": " + step.reason());
        if (step.downtime()) {
            comment("DOWNTIME: this is the only Ready replica of " + step.workload() + ".");
        }
        if (step.surge()) {
            comment("Restarts its Deployment, which ends the pod once the replacement is Ready.");
        }
        if (step.undone() != null) {
            comment("Will not last: " + step.undone());
        }
        List<String> words = new ArrayList<>(List.of(
                step.pod(),
                step.uid(),
                step.from(),
                Objects.requireNonNullElse(step.controller(), ""),
                step.selector(),
                step.to()));
        if (!step.ready()) {
            words.add("unready");
        } else if (!step.downtime()
                && !step.surge()
                && (step.workload().startsWith("Deployment ") || step.workload().startsWith("StatefulSet "))) {
            // Only for these kinds are the pods of one controller the whole workload.
            words.add("stays-up");
        }
        return call(step.surge() ? "surge" : "evict", words);
    }

    private void comment(String text) {
        lines.addAll(Shell.comment(text));
    }

    private StepLines call(String function, Collection<String> arguments) {
        lines.add(function + " " + Shell.command(List.copyOf(arguments)));
        return this;
    }
}
