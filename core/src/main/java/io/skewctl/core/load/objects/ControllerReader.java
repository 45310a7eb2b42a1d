package io.skewctl.core.load.objects;

import io.skewctl.core.document.Selectors;
import io.skewctl.core.document.Value;
import io.skewctl.core.load.fields.UnmodelledFields;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.DisruptionBudget;
import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.WorkloadKind;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads controllers, and the budgets over their pods. */
public final class ControllerReader {
    private static final Pattern REVISION = Pattern.compile("\\d{1,9}");

    private ControllerReader() {}

    public static Controller read(Kind kind, Value controller, PodSpecs specs) {
        Value spec = controller.get("spec");
        Value status = controller.get("status");
        Value template = spec.get("template");
        String namespace = Metadata.namespace(controller);
        Map<String, String> labels = Metadata.labels(template).stringMap();
        Owner owner = specs.interner.controllerOf(controller);
        // Most ReplicaSets are past revisions, which create nothing.
        boolean retired = kind == Kind.REPLICA_SET && spec.get("replicas").integer(1) == 0 && owner != null;
        boolean keepsTemplate =
                !retired && !template.get("spec").get("containers").items().isEmpty();

        Owner id = specs.interner.owner(id(kind, controller));
        // matchLabelKeys may name the label of a revision, which only the pods will have.
        Map<String, String> podLabels = new HashMap<>(labels);
        podLabels.putIfAbsent(kind == Kind.DEPLOYMENT_CONFIG ? Pod.REVISION : WorkloadKind.revisionLabelOf(id), "");
        return new Controller(
                id,
                owner,
                selector(kind, spec.get("selector"), labels),
                kind == Kind.DAEMON_SET || kind == Kind.JOB ? null : Metadata.podCount(spec.get("replicas"), 1),
                Metadata.podCount(status.get(reportedPodsField(kind)), 0),
                keepsTemplate
                        ? new Controller.Template(
                                labels,
                                specs.read(
                                        UnmodelledFields.templateSpecOf(kind.toString(), controller),
                                        namespace,
                                        podLabels,
                                        Metadata.annotations(template)))
                        : null,
                template.get("spec").get("nodeName").textOrNull(),
                kind == Kind.STATEFUL_SET
                        ? new Controller.Ordinals(
                                !spec.get("podManagementPolicy").text("").equals("Parallel"),
                                status.get("updateRevision").text(""),
                                partition(spec.get("updateStrategy")),
                                firstOrdinal(spec.get("ordinals").get("start")),
                                spec.get("volumeClaimTemplates").list(StorageReader::claim))
                        : null,
                isInferred(controller),
                StrategyReader.read(kind, controller, id),
                kind == Kind.JOB ? parallelism(spec, status) : null,
                revision(controller),
                kind == Kind.JOB && !isInferred(controller) ? JobStateReader.read(controller) : null);
    }

    public static Owner id(Kind kind, Value controller) {
        return new Owner(kind.group(), kind.toString(), Metadata.namespace(controller), Metadata.name(controller));
    }

    public static boolean isInferred(Value controller) {
        return Metadata.annotations(controller).get(Fields.INFERRED).isPresent();
    }

    /** The field of its status that says how many pods exist. */
    public static String reportedPodsField(Kind kind) {
        return switch (kind) {
            case DAEMON_SET -> "currentNumberScheduled";
            case JOB -> "active";
            default -> "replicas";
        };
    }

    private static LabelSelector selector(Kind kind, Value selector, Map<String, String> labels) {
        if (!kind.selectsByLabels()) {
            return Selectors.labelSelector(selector);
        }
        return LabelSelector.of(selector.entries().isEmpty() ? labels : selector.stringMap());
    }

    private static @Nullable Integer parallelism(Value spec, Value status) {
        if (spec.get("parallelism").isAbsent() && status.isPresent()) {
            return null;
        }
        int left = spec.get("completions").integer(Integer.MAX_VALUE)
                - status.get("succeeded").integer(0);
        // With few completions left, any parallelism runs few pods.
        Value parallelism = spec.get("parallelism");
        return Math.max(
                0,
                Math.min(
                        left > Controller.MOST_PODS ? Metadata.podCount(parallelism, 1) : parallelism.integer(1),
                        left));
    }

    private static int revision(Value controller) {
        Value annotations = Metadata.annotations(controller);
        String text = annotations
                .get(WorkloadFields.ROLLOUT_REVISION)
                .text(annotations
                        .get(WorkloadFields.CONFIG_REVISION)
                        .text(annotations.get(Fields.REVISION).text("")));
        return REVISION.matcher(text).matches() ? Integer.parseInt(text) : 0;
    }

    /** The last ordinal must be a 32-bit number too. */
    private static int firstOrdinal(Value start) {
        int most = Integer.MAX_VALUE - Controller.MOST_PODS;
        if (start.integer(0) > most) {
            throw start.expected("at most " + most);
        }
        return start.integer(0);
    }

    private static int partition(Value strategy) {
        return strategy.get("type").text("").equals("OnDelete")
                ? Integer.MAX_VALUE
                : strategy.get("rollingUpdate").get("partition").integer(0);
    }

    public static DisruptionBudget budget(Value budget) {
        Value spec = budget.get("spec");
        LabelSelector selector = Selectors.labelSelector(spec.get("selector"));
        // Only since policy/v1 does an empty selector mean every pod.
        boolean selectsNothing =
                selector.isEmpty() && budget.get("apiVersion").text("").equals("policy/v1beta1");
        return new DisruptionBudget(
                Metadata.namespace(budget),
                Metadata.name(budget),
                selectsNothing ? LabelSelector.NOTHING : selector,
                spec.get("minAvailable").orNull(Metadata::intOrPercent),
                spec.get("maxUnavailable").orNull(Metadata::intOrPercent),
                spec.get("unhealthyPodEvictionPolicy").text("").equals("AlwaysAllow"),
                currentStatus(budget));
    }

    private static DisruptionBudget.@Nullable Status currentStatus(Value budget) {
        Value status = budget.get("status");
        long generation = budget.get("metadata").get("generation").longInteger(0);
        if (status.get("disruptionsAllowed").isAbsent()
                || status.get("observedGeneration").longInteger(0) < generation) {
            return null;
        }
        return new DisruptionBudget.Status(
                status.get("disruptionsAllowed").integer(),
                status.get("currentHealthy").integer(0),
                status.get("desiredHealthy").integer(0),
                status.get("expectedPods").integer(0));
    }
}
