package io.skewctl.core.policy.descheduler;

import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.policy.Names;
import io.skewctl.core.policy.Percentages;
import io.skewctl.core.policy.Scope;
import io.skewctl.core.policy.SelectorReader;
import io.skewctl.core.policy.Setting;
import io.skewctl.core.policy.Spelling;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and validates the arguments of the ten plugins that choose pods. */
final class PluginReader {
    static final List<String> BALANCE = List.of(
            "LowNodeUtilization",
            "HighNodeUtilization",
            "RemoveDuplicates",
            "RemovePodsViolatingTopologySpreadConstraint");
    static final List<String> NAMES = Stream.concat(
                    BALANCE.stream(),
                    Stream.of(
                            "RemovePodsViolatingNodeTaints",
                            "RemovePodsViolatingNodeAffinity",
                            "RemovePodsViolatingInterPodAntiAffinity",
                            "RemovePodsHavingTooManyRestarts",
                            "RemoveFailedPods",
                            "PodLifeTime"))
            .toList();
    private static final List<String> LIFE_TIME_STATES = List.of(
            "Running",
            "Pending",
            "Succeeded",
            "Failed",
            "Unknown",
            "NodeAffinity",
            "NodeLost",
            "Shutdown",
            "UnexpectedAdmissionError",
            "PodInitializing",
            "ContainerCreating",
            "ImagePullBackOff",
            "CrashLoopBackOff",
            "CreateContainerConfigError",
            "ErrImagePull",
            "CreateContainerError",
            "InvalidImageName",
            "OOMKilled",
            "Error",
            "Completed",
            "DeadlineExceeded",
            "Evicted",
            "ContainerCannotRun",
            "StartError");
    private static final String INIT_CONTAINERS = "includingInitContainers";
    private static final int MOST = Integer.MAX_VALUE;

    private final Setting args;
    private final Consumer<String> warnings;

    private PluginReader(Setting args, Consumer<String> warnings) {
        this.args = args;
        this.warnings = warnings;
    }

    static Plugin read(String name, Setting args, Consumer<String> warnings) {
        PluginReader reader = new PluginReader(args, warnings);
        return switch (name) {
            case "LowNodeUtilization" -> reader.lowNodeUtilization();
            case "HighNodeUtilization" -> reader.highNodeUtilization();
            case "RemoveDuplicates" -> reader.duplicates();
            case "RemovePodsViolatingTopologySpreadConstraint" -> reader.spread();
            case "RemovePodsViolatingNodeTaints" -> reader.taints();
            case "RemovePodsViolatingNodeAffinity" -> reader.nodeAffinity();
            case "RemovePodsViolatingInterPodAntiAffinity" ->
                new Plugin.RemovePodsViolatingInterPodAntiAffinity(reader.selecting());
            case "RemovePodsHavingTooManyRestarts" -> reader.restarts();
            case "RemoveFailedPods" -> reader.failedPods();
            case "PodLifeTime" -> reader.lifeTime();
            default -> new Plugin.Unknown(name);
        };
    }

    private Plugin lowNodeUtilization() {
        only(
                "thresholds",
                "targetThresholds",
                "useDeviationThresholds",
                "numberOfNodes",
                "evictableNamespaces",
                "evictionLimits",
                "metricsUtilization");
        Plugin.Usage usage = usage(args.get("metricsUtilization"));
        boolean deviation = args.get("useDeviationThresholds").flag(false);
        SortedMap<String, Double> low = percentages(args.get("thresholds"), usage);
        SortedMap<String, Double> high = percentages(args.get("targetThresholds"), usage);
        Percentages.checkPair(args, "thresholds", low, "targetThresholds", high, deviation);
        return new Plugin.LowNodeUtilization(
                evictableNamespaces(),
                low,
                high,
                deviation,
                args.get("numberOfNodes").integer(0, MOST, 0),
                DeschedulerPolicyReader.limit(
                        args.get("evictionLimits").only("node").get("node")),
                usage);
    }

    private static Plugin.Usage usage(Setting metrics) {
        metrics.only("source", "prometheus", "metricsServer");
        String source = metrics.get("source").choice(List.of("KubernetesMetrics", "Prometheus"), "");
        Setting query = metrics.get("prometheus").only("query").get("query");
        if (source.equals("Prometheus")) {
            query.required();
            return Plugin.Usage.PROMETHEUS;
        }
        return metrics.get("metricsServer").flag(false) || !source.isEmpty()
                ? Plugin.Usage.KUBERNETES_METRICS
                : Plugin.Usage.REQUESTS;
    }

    private Plugin highNodeUtilization() {
        only("thresholds", "numberOfNodes", "evictableNamespaces", "evictionModes");
        return new Plugin.HighNodeUtilization(
                evictableNamespaces(),
                percentages(args.get("thresholds"), Plugin.Usage.REQUESTS),
                args.get("numberOfNodes").integer(0, MOST, 0),
                !args.get("evictionModes")
                        .choices(List.of("OnlyThresholdingResources"))
                        .isEmpty());
    }

    private Plugin duplicates() {
        only("namespaces", "excludeOwnerKinds");
        return new Plugin.RemoveDuplicates(
                scope(args.get("namespaces")), args.get("excludeOwnerKinds").texts());
    }

    private Plugin spread() {
        Scope scope = selecting("constraints", "topologyBalanceNodeFit", "includeSoftConstraints");
        List<String> constraints = args.get("constraints").choices(List.of("DoNotSchedule", "ScheduleAnyway"));
        return new Plugin.RemovePodsViolatingTopologySpreadConstraint(
                scope,
                constraints.isEmpty() || constraints.contains("DoNotSchedule"),
                // The switch is how v0.27 asked for the same.
                args.get("includeSoftConstraints").flag(false) || constraints.contains("ScheduleAnyway"),
                args.get("topologyBalanceNodeFit").flag(true));
    }

    private Plugin taints() {
        Scope scope = selecting("includePreferNoSchedule", "excludedTaints", "includedTaints");
        List<String> excluded = args.get("excludedTaints").texts();
        List<String> included = args.get("includedTaints").texts();
        if (!excluded.isEmpty() && !included.isEmpty()) {
            throw args.error("give includedTaints or excludedTaints, not both");
        }
        return new Plugin.RemovePodsViolatingNodeTaints(
                scope, args.get("includePreferNoSchedule").flag(false), excluded, included);
    }

    private Plugin nodeAffinity() {
        Scope scope = selecting("nodeAffinityType");
        List<Plugin.AffinityType> types = args.get("nodeAffinityType").choices(List.of(Plugin.AffinityType.values()));
        if (types.isEmpty()) {
            throw args.get("nodeAffinityType")
                    .error("needs " + Plugin.AffinityType.REQUIRED + " or " + Plugin.AffinityType.PREFERRED);
        }
        return new Plugin.RemovePodsViolatingNodeAffinity(scope, types);
    }

    private Plugin restarts() {
        return new Plugin.RemovePodsHavingTooManyRestarts(
                selecting("podRestartThreshold", INIT_CONTAINERS, "states"),
                args.get("podRestartThreshold").integer(1, MOST),
                args.get(INIT_CONTAINERS).flag(false),
                args.get("states").choices(List.of("Running", "CrashLoopBackOff")));
    }

    private Plugin failedPods() {
        return new Plugin.RemoveFailedPods(
                selecting("minPodLifetimeSeconds", "reasons", "exitCodes", INIT_CONTAINERS, "excludeOwnerKinds"),
                Duration.ofSeconds(args.get("minPodLifetimeSeconds").integer(0, MOST, 3600)),
                args.get("reasons").texts(),
                exitCodes(),
                args.get(INIT_CONTAINERS).flag(false),
                args.get("excludeOwnerKinds").texts());
    }

    private Plugin lifeTime() {
        Scope scope = selecting(
                "maxPodLifeTimeSeconds",
                "states",
                "conditions",
                "exitCodes",
                "ownerKinds",
                INIT_CONTAINERS,
                "includingEphemeralContainers");
        Setting ownerKinds = includeOrExclude(args.get("ownerKinds"));
        Plugin.PodLifeTime plugin = new Plugin.PodLifeTime(
                scope,
                seconds(args.get("maxPodLifeTimeSeconds")),
                args.get("states").choices(LIFE_TIME_STATES),
                args.get("conditions").each(PluginReader::condition),
                exitCodes(),
                ownerKinds.get("include").texts(),
                ownerKinds.get("exclude").texts(),
                args.get(INIT_CONTAINERS).flag(false),
                args.get("includingEphemeralContainers").flag(false));
        if (plugin.maxPodLifeTime() == null
                && plugin.states().isEmpty()
                && plugin.conditions().isEmpty()
                && plugin.exitCodes().isEmpty()) {
            throw args.error("PodLifeTime needs maxPodLifeTimeSeconds, states, conditions or exitCodes");
        }
        return plugin;
    }

    private static Plugin.Condition condition(Setting condition) {
        condition.only("type", "status", "reason", "minTimeSinceLastTransitionSeconds");
        return new Plugin.Condition(
                condition.get("type").text(""),
                condition.get("status").text(""),
                condition.get("reason").text(""),
                seconds(condition.get("minTimeSinceLastTransitionSeconds")));
    }

    private static @Nullable Duration seconds(Setting seconds) {
        return seconds.isSet() ? Duration.ofSeconds(seconds.integer(0, MOST)) : null;
    }

    private List<Integer> exitCodes() {
        return args.get("exitCodes").each(code -> code.integer(Integer.MIN_VALUE, MOST));
    }

    private SortedMap<String, Double> percentages(Setting byResource, Plugin.Usage usage) {
        SortedMap<String, Double> percentages = new TreeMap<>();
        for (String resource : byResource.keys()) {
            percentages.put(resource, byResource.get(resource).required().percent(0));
            if (usage != Plugin.Usage.PROMETHEUS && !Percentages.isResource(resource)) {
                warnings.accept(byResource
                        .get(resource)
                        .message("no node has such a resource"
                                + Spelling.hint(resource, Percentages.STANDARD_RESOURCES)));
            }
        }
        if (percentages.isEmpty()) {
            throw byResource.error("needs a percentage for at least one resource");
        }
        return Collections.unmodifiableSortedMap(percentages);
    }

    /** Checks the keys of a plugin that also takes {@code namespaces} and {@code labelSelector}, and reads those two. */
    private Scope selecting(String... ownKeys) {
        only(Stream.concat(Stream.of(ownKeys), Stream.of("namespaces", "labelSelector"))
                .toArray(String[]::new));
        return scope(args.get("namespaces"));
    }

    private Scope evictableNamespaces() {
        Setting include = args.get("evictableNamespaces").get("include");
        if (!include.texts().isEmpty()) {
            throw include.error("the utilization plugins take only exclude");
        }
        return scope(args.get("evictableNamespaces"));
    }

    private Scope scope(Setting namespaces) {
        includeOrExclude(namespaces);
        return new Scope(
                names(namespaces.get("include")),
                names(namespaces.get("exclude")),
                SelectorReader.read(args.get("labelSelector")),
                LabelSelector.EVERYTHING,
                Names.NONE);
    }

    private Names names(Setting list) {
        List<String> names = list.texts();
        if (names.stream().anyMatch(name -> name.contains("*"))) {
            warnings.accept(list.message("a plan takes * as a wildcard, but in the descheduler it matches nothing"));
        }
        return new Names(names);
    }

    private static Setting includeOrExclude(Setting lists) {
        lists.only("include", "exclude");
        if (!lists.get("include").texts().isEmpty()
                && !lists.get("exclude").texts().isEmpty()) {
            throw lists.error("give include or exclude, not both");
        }
        return lists;
    }

    private void only(String... keys) {
        args.only(
                Stream.concat(Stream.of(keys), Stream.of("apiVersion", "kind")).toList());
    }
}
