package io.skewctl.core.testing;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.skewctl.core.PlanOptions;
import io.skewctl.core.SimulateOptions;
import io.skewctl.core.Simulated;
import io.skewctl.core.Skewctl;
import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.plan.Planner;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.report.Change;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.MadeWith;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import io.skewctl.core.report.Verification;
import io.skewctl.core.scheduler.config.SchedulerConfigs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Plans for a test cluster, and reads the result in short forms. */
public final class Planning {
    private Planning() {}

    public static Skewctl load(ClusterBuilder cluster) {
        return load(cluster, "", "");
    }

    /** {@code policy} and {@code schedulerConfig} are YAML; empty for the defaults. */
    public static Skewctl load(ClusterBuilder cluster, String policy, String schedulerConfig) {
        return load(cluster, policy, schedulerConfig, "");
    }

    public static Skewctl load(ClusterBuilder cluster, String policy, String schedulerConfig, String catalog) {
        try {
            Path directory = Files.createTempDirectory("skewctl-test");
            Path policyFile = Files.writeString(directory.resolve("policy.yaml"), policy);
            Path configFile = Files.writeString(
                    directory.resolve("scheduler.yaml"),
                    "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n" + schedulerConfig);
            Path catalogFile = Files.writeString(directory.resolve("catalog.csv"), catalog);
            try {
                return Skewctl.builder()
                        .catalog(catalog.isEmpty() ? null : catalogFile)
                        .snapshot(
                                "test", new ByteArrayInputStream(cluster.json().getBytes(StandardCharsets.UTF_8)))
                        .policy(policy.isEmpty() ? null : policyFile)
                        .schedulerConfig(schedulerConfig.isEmpty() ? null : configFile)
                        .load();
            } finally {
                Files.delete(policyFile);
                Files.delete(configFile);
                Files.delete(catalogFile);
                Files.delete(directory);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Plan plan(ClusterBuilder cluster, String policy) {
        return load(cluster, policy, "").plan(new PlanOptions());
    }

    /** Each change is a kind and its arguments, as in {@code scale shop/Deployment/web=3}. {@code apply -} reads the manifests. */
    public static Simulated simulate(ClusterBuilder cluster, String manifests, String... changes) {
        return simulate(load(cluster), manifests, changes);
    }

    public static Simulated simulate(Skewctl cluster, String manifests, String... changes) {
        return cluster.simulate(new SimulateOptions()
                .namespace("shop")
                .stdin(new ByteArrayInputStream(manifests.getBytes(StandardCharsets.UTF_8)))
                .changes(Stream.of(changes)
                        .map(change -> List.of(change.split(" ")))
                        .map(words -> new Change(
                                Change.Kind.valueOf(
                                        words.get(0).toUpperCase(Locale.ROOT).replace('-', '_')),
                                words.subList(1, words.size())))
                        .toList()));
    }

    /** A fiftieth of the usual effort, but for the two limits given. */
    public static SearchBudget lowered(long consolidation, int largeGroup) {
        SearchBudget usual = SearchBudget.DEFAULT;
        return new SearchBudget(
                consolidation,
                usual.packingStage() / 50,
                largeGroup,
                usual.proof() / 50,
                usual.proofDuringSearch() / 50,
                usual.branches(),
                usual.drafts(),
                usual.podsForUnlocks(),
                usual.outage(),
                usual.audit());
    }

    /** Under a search budget, which the public API cannot set. */
    public static Plan plan(ClusterBuilder cluster, Set<Goal> goals, SearchBudget budget) {
        Policy usual = Policy.DEFAULT;
        Policy policy = new Policy(
                goals,
                usual.steer(),
                usual.thresholds(),
                usual.scope(),
                usual.protections(),
                usual.limits(),
                usual.platformNamespaces(),
                usual.intents(),
                usual.consolidation(),
                usual.check(),
                budget,
                usual.warnings());
        return new Planner(
                        cluster.snapshot(),
                        SchedulerConfigs.defaults(KubeVersion.DEFAULT),
                        policy,
                        Catalog.NONE,
                        List.of())
                .plan(
                        new MadeWith(List.of(), Map.of(), null, null, null, false),
                        warnings -> load(cluster).nodes().header());
    }

    /** Verifies steps such as {@code 1 cordon n1} and {@code 1 evict shop/web-0 n1}, which it saves in the directory. */
    public static Verification verify(ClusterBuilder against, Path directory, String... steps) throws IOException {
        StringBuilder plan = new StringBuilder("kind: Plan\nsteps:\n");
        for (String step : steps) {
            List<String> words = List.of(step.split(" "));
            String target =
                    words.size() > 3 ? "pod: " + words.get(2) + ", from: " + words.get(3) : "node: " + words.get(2);
            plan.append("- {wave: " + words.get(0) + ", action: " + words.get(1) + ", " + target + "}\n");
        }
        return load(against).verify(Files.writeString(directory.resolve("plan.yaml"), plan), false);
    }

    /** Writes the plan as {@code -o json} does. */
    public static Path save(Plan plan, Path directory) throws IOException {
        String json = new ObjectMapper()
                .registerModule(new SimpleModule().addSerializer(Instant.class, ToStringSerializer.instance))
                .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
                .writeValueAsString(plan);
        return Files.writeString(directory.resolve("plan.json"), json);
    }

    /** Such as {@code web short 1/2 LimitRange}: each workload's outcome, Ready and wanted pods, and cause. */
    public static List<String> outcomes(Simulated simulated) {
        return simulated.report().workloads().stream()
                .map(row -> "%s %s %d/%d %s"
                        .formatted(
                                row.workload().replaceAll(".*/", ""),
                                row.outcome().name().toLowerCase(Locale.ROOT),
                                row.ready(),
                                row.wanted(),
                                Objects.toString(row.code(), ""))
                        .strip())
                .toList();
    }

    public static List<Step.Evict> evictions(Plan plan) {
        return plan.steps().stream()
                .filter(Step.Evict.class::isInstance)
                .map(Step.Evict.class::cast)
                .toList();
    }

    /** Such as {@code 1 cordon n1} and {@code 1 shop/web-0 n1>n2}. */
    public static List<String> script(Plan plan) {
        return plan.steps().stream()
                .map(step -> step.wave() + " "
                        + (step instanceof Step.Evict evict
                                ? evict.pod() + " " + evict.from() + ">" + evict.to()
                                : step.action() + " " + step.node()))
                .toList();
    }

    public static List<String> nodes(Plan plan, String action) {
        return plan.steps().stream()
                .filter(step -> step.action().equals(action))
                .map(Step::node)
                .toList();
    }

    /** Such as {@code n1 NoController}. */
    public static List<String> blocked(Plan plan) {
        return plan.blocked().stream()
                .map(entry -> entry.node() + " " + entry.code())
                .distinct()
                .toList();
    }
}
