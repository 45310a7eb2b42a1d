package io.skewctl.core.change;

import static java.util.Objects.requireNonNullElse;

import io.skewctl.core.config.Setting;
import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.document.Value;
import io.skewctl.core.load.ManifestFiles;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Taint;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.report.Change;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.InputException;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import io.skewctl.core.verify.SavedPlan;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the arguments and files of changes.
 *
 * @param namespace for manifests that have none
 * @param stdin what {@code --apply -} reads
 * @param findings the snapshot's, for {@code --fix}
 */
public record Edits(
        String namespace, InputStream stdin, Catalog catalog, Policy policy, Supplier<List<Finding>> findings) {

    private static final Pattern TAINT =
            Pattern.compile("([\\w./-]+?)(?:=([\\w.-]*))?(?::(NoSchedule|PreferNoSchedule|NoExecute))?(-?)");
    private static final Pattern LABEL = Pattern.compile("([\\w./-]+?)(?:=([\\w.-]*)|-)");

    Edit of(Change change) {
        int arity = switch (change.kind()) {
            case HPA_MAX, RIGHTSIZE, SCALE_DOWN -> 0;
            case TAINT, LABEL -> 2;
            default -> 1;
        };
        if (change.arguments().size() != arity) {
            throw error(change, "it takes " + arity + " arguments");
        }
        String argument = arity == 0 ? "" : change.arguments().get(0);
        return switch (change.kind()) {
            case APPLY ->
                new ApplyEdit(
                        argument.equals("-")
                                ? ManifestFiles.read("stdin", stdin, namespace)
                                : ManifestFiles.read(Path.of(argument), namespace));
            case SCALE ->
                argument.toLowerCase(Locale.ROOT).endsWith("=max")
                        ? new WorkloadEdit.ScaleToMost(new WorkloadName(change, subject(change, "")))
                        : new WorkloadEdit.Scale(
                                new WorkloadName(change, subject(change, "WORKLOAD=N or WORKLOAD=max")),
                                number(change, 0, Controller.MOST_PODS));
            case RESTART ->
                new WorkloadEdit.Restart(argument.equalsIgnoreCase("all") ? null : new WorkloadName(change, argument));
            case DELETE -> new WorkloadEdit.Delete(new WorkloadName(change, argument));
            case MAX_SKEW ->
                new WorkloadEdit.MaxSkew(
                        new WorkloadName(change, subject(change, "WORKLOAD=N")),
                        number(change, 1, Controller.MOST_PODS));
            case HPA_MAX -> new WorkloadEdit.HpaMax(change, /* asked= */ true);
            case RIGHTSIZE -> new RightsizeEdit(change);
            case ADD_NODES ->
                addNodes(
                        change,
                        subject(change, "NODE=N or POOL:TYPE=N"),
                        number(change, 1, SearchBudget.NODES_OF_A_CLUSTER));
            case REMOVE_NODES -> new NodeEdit.Remove(nodes(change, argument));
            case FAIL_NODES -> new NodeEdit.Fail(nodes(change, argument)::in);
            case CORDON, UNCORDON -> new NodeEdit.Cordon(nodes(change, argument), change.kind() == Change.Kind.CORDON);
            case TAINT -> taint(change, nodes(change, argument));
            case LABEL -> label(change, nodes(change, argument));
            case SCORING ->
                new Edit.Scoring(new Setting(Value.of("--scoring", 0, argument))
                        .choice(List.of(
                                SchedulerConfig.Strategy.LEAST_ALLOCATED, SchedulerConfig.Strategy.MOST_ALLOCATED)));
            case SCALE_DOWN -> new Edit.ScaleDown(change);
            case FIX -> FixEdit.of(change, findings.get());
            case RUN_PLAN ->
                new PlanEdit(change, SavedPlan.read(Path.of(argument)).steps());
        };
    }

    private static NodeNames nodes(Change change, String text) {
        return new NodeNames("--" + change.kind(), text);
    }

    /** {@code what} is a node, or {@code POOL:TYPE}. */
    private Edit addNodes(Change change, String what, int count) {
        int colon = what.indexOf(':');
        return colon < 0
                ? new NodeEdit.AddLike(nodes(change, what), count)
                : new NodeEdit.AddOfType(
                        change,
                        what.substring(0, colon),
                        what.substring(colon + 1),
                        count,
                        catalog,
                        policy.consolidation());
    }

    private static Edit taint(Change change, NodeNames nodes) {
        Matcher parts = TAINT.matcher(change.arguments().get(1));
        if (!parts.matches() || (parts.group(3) == null && parts.group(4).isEmpty())) {
            throw error(
                    change,
                    "write KEY[=VALUE]:EFFECT with NoSchedule, PreferNoSchedule or NoExecute, or KEY- to remove a taint");
        }
        return new NodeEdit.SetTaint(
                nodes,
                parts.group(1),
                parts.group(3),
                parts.group(4).isEmpty()
                        ? new Taint(parts.group(1), requireNonNullElse(parts.group(2), ""), parts.group(3))
                        : null);
    }

    private static Edit label(Change change, NodeNames nodes) {
        Matcher parts = LABEL.matcher(change.arguments().get(1));
        if (!parts.matches()) {
            throw error(change, "write KEY=VALUE, or KEY- to remove a label");
        }
        return new NodeEdit.SetLabel(nodes, parts.group(1), parts.group(2));
    }

    /** What stands before the last equals sign. */
    private static String subject(Change change, String form) {
        String argument = change.arguments().get(0);
        if (argument.lastIndexOf('=') < 1) {
            throw error(change, "write " + form);
        }
        return argument.substring(0, argument.lastIndexOf('='));
    }

    private static int number(Change change, int least, int most) {
        String argument = change.arguments().get(0);
        return new Setting(Value.of(change.toString(), 0, argument.substring(argument.lastIndexOf('=') + 1)))
                .integer(least, most);
    }

    static InputException error(Change change, String cause) {
        return new InputException(change + ": " + cause);
    }
}
