package io.skewctl.cli.command;

import static java.util.Objects.requireNonNull;

import io.skewctl.cli.ci.Markdown;
import io.skewctl.cli.html.Html;
import io.skewctl.cli.runbook.Runbook;
import io.skewctl.cli.terminal.Console;
import io.skewctl.cli.text.PlanText;
import io.skewctl.core.PlanOptions;
import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Allow;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Steer;
import io.skewctl.core.report.Survival;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "plan",
        header = "Recommend evictions, each rehearsed on a model of kube-scheduler.",
        description = {"Changes nothing in the cluster.", SnapshotArguments.STDIN_OR_FILE_HELP},
        footer = {
            "  skewctl plan dump.json",
            "  skewctl plan dump.json --goal roles --steer none",
            "  skewctl plan dump.json --drain worker-3 --no-downtime",
            "  skewctl plan dump.json --drain pool=general --replace-with m7g.2xlarge",
            "  skewctl plan dump.json --goal consolidate --allow scratch,critical",
            "  skewctl plan dump.json --goal consolidate --catalog prices.csv --headroom 15",
            "  skewctl plan dump.json -o script --output-file runbook.sh",
            "  skewctl plan dump.json -o json --output-file plan.json"
        })
final class PlanCommand extends ReportCommand<Plan> {
    @Option(
            names = "--goal",
            paramLabel = "GOAL",
            split = ",",
            converter = Converters.Goals.class,
            completionCandidates = Converters.Goals.class,
            description = "Any of ${COMPLETION-CANDIDATES}. Default: what the policy asks for, else roles,balance.")
    private List<Goal> goals = new ArrayList<>();

    @Option(
            names = "--steer",
            paramLabel = "MODE",
            converter = Converters.Steering.class,
            completionCandidates = Converters.Steering.class,
            description = {
                "none: evictions only.",
                "sources (default): may also cordon the nodes that pods must leave or stay off.",
                "exact: may cordon any node for a while, to fix where a pod lands."
            })
    private @Nullable Steer steer;

    @Option(
            names = "--drain",
            paramLabel = "NODES",
            split = ",",
            description = "Instead of a goal: empty these nodes and leave them cordoned, or say what stops it."
                    + " Names and globs, or a label selector such as zone=a or pool=general.")
    private List<String> drain = new ArrayList<>();

    @Option(
            names = "--replace-with",
            paramLabel = "TYPE",
            split = ",",
            description =
                    "With --drain: add a cheap set of these instance types that takes the pods, and remove the drained nodes.")
    private List<String> replaceWith = new ArrayList<>();

    @Option(
            names = "--allow",
            paramLabel = "WORD",
            split = ",",
            converter = Converters.Allowances.class,
            completionCandidates = Converters.Allowances.class,
            description = {
                "Lift protections. From the mildest:",
                "scratch: emptyDirs for temporary files, caches and sockets.",
                "critical: system-critical pods that a controller recreates.",
                "preemption: pods of negative priority may be preempted.",
                "operators, jobs: pods of custom resources, of Jobs.",
                "fewer-domains: a workload may be left with one node or zone.",
                "architecture: pods may land on another CPU architecture.",
                "local-storage: every emptyDir and hostPath.",
                "opt-outs: annotations such as do-not-disrupt.",
                "bare: pods with no controller, which are lost."
            })
    private List<Allow> allow = new ArrayList<>();

    @Option(
            names = "--no-downtime",
            description =
                    "Move a single replica by a rollout, so that its replacement is Ready first. One that cannot run twice stays.")
    private boolean noDowntime;

    @Option(
            names = "--max-evictions",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Evict at most this many pods.")
    private @Nullable Integer maxEvictions;

    @Option(
            names = "--max-cordoned",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Have at most this many nodes cordoned at once.")
    private @Nullable Integer maxCordoned;

    @Option(
            names = "--min-savings",
            paramLabel = "PER_HOUR",
            converter = Converters.Amount.class,
            description = "Leave out groups of consolidation steps that save less.")
    private @Nullable Double minSavings;

    @Option(
            names = "--headroom",
            paramLabel = "PERCENT",
            converter = Converters.Percent.class,
            description = "The share of CPU and memory that consolidation must leave free.")
    private @Nullable Double headroom;

    @Option(
            names = "--survive",
            paramLabel = "WORD",
            split = ",",
            converter = Converters.Survivals.class,
            completionCandidates = Converters.Survivals.class,
            description = "Keep enough nodes to get through these as the cluster does today: ${COMPLETION-CANDIDATES}.")
    private List<Survival> survive = new ArrayList<>();

    @Option(
            names = "--new-types",
            description = "Let consolidation give any pool other instance types, from the built-in price list.")
    private boolean newTypes;

    @Option(
            names = "--allow-partial",
            description = "Plan even if the snapshot lacks pods or a forbidden kind. The plan may then not hold.")
    private boolean allowPartial;

    @Option(
            names = "--replan",
            paramLabel = "PLAN",
            description =
                    "Plan again within a saved plan: its nodes, protections and downtime, and at most a quarter or five more evictions.")
    private @Nullable Path replan;

    @Option(
            names = "--evicted",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "With --replan: the evictions made for that plan so far.")
    private @Nullable Integer evicted;

    @Option(
            names = "--evicted-from",
            paramLabel = "NODE/NAMESPACE",
            split = ",",
            description =
                    "With --replan: where each of them was. Any other counts against the limit of every node and namespace.")
    private List<String> evictedFrom = new ArrayList<>();

    @Spec
    private @Nullable CommandSpec command;

    /** The cluster that was last asked. A runbook needs its time and taints, which a plan does not have. */
    private final AtomicReference<Skewctl> asked;

    PlanCommand(Console console, Source source) {
        this(console, source, new AtomicReference<>());
    }

    private PlanCommand(Console console, Source source, AtomicReference<Skewctl> asked) {
        super(
                console,
                source,
                Formats.standard(PlanText::write)
                        .and("html", Html::of)
                        .and("markdown", Markdown::of)
                        .and("script", plan -> {
                            Skewctl cluster = requireNonNull(asked.get());
                            return Runbook.of(plan, cluster.snapshotTime(), cluster.taints());
                        }));
        this.asked = asked;
    }

    @Override
    Plan ask(Skewctl cluster) {
        asked.set(cluster);
        if (replan != null) {
            refuseOwnOptions();
            return cluster.replan(replan, evicted == null ? 0 : evicted, evictedFrom, allowPartial);
        }
        if (evicted != null || !evictedFrom.isEmpty()) {
            throw new InputException((evicted != null ? "--evicted" : "--evicted-from") + " needs --replan");
        }
        return cluster.plan(new PlanOptions()
                .goals(goals)
                .steer(steer)
                .drain(drain)
                .replaceWith(replaceWith)
                .allow(allow)
                .survive(survive)
                .noDowntime(noDowntime)
                .maxEvictions(maxEvictions)
                .maxCordoned(maxCordoned)
                .minSavings(minSavings)
                .headroom(headroom)
                .newTypes(newTypes)
                .allowPartial(allowPartial));
    }

    /** The saved plan says what to plan for, so an option that says so too could only widen or contradict it. */
    private void refuseOwnOptions() {
        for (OptionSpec option :
                requireNonNull(command).commandLine().getParseResult().matchedOptions()) {
            if (option.userObject() instanceof Field field
                    && field.getDeclaringClass() == PlanCommand.class
                    && !List.of("--replan", "--evicted", "--evicted-from", "--allow-partial")
                            .contains(option.longestName())) {
                throw new InputException(
                        option.longestName() + " cannot be combined with --replan, which takes it from the saved plan");
            }
        }
    }

    @Override
    List<Path> ownInputs() {
        return replan == null ? List.of() : List.of(replan);
    }

    @Override
    List<String> idleOptions(Plan plan) {
        if (plan.goals().contains(Goal.CONSOLIDATE)) {
            return List.of();
        }
        String idle = " has no effect: it applies to the goal consolidate, which this plan does not have.";
        List<String> warnings = new ArrayList<>();
        if (minSavings != null) {
            warnings.add("--min-savings" + idle);
        }
        if (headroom != null) {
            warnings.add("--headroom" + idle);
        }
        if (!survive.isEmpty() && plan.costs() == null) {
            warnings.add("--survive" + idle);
        }
        if (newTypes) {
            warnings.add("--new-types" + idle);
        }
        return warnings;
    }
}
