package io.skewctl.core;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.cost.catalog.CatalogReader;
import io.skewctl.core.explain.Explainer;
import io.skewctl.core.explain.Listings;
import io.skewctl.core.load.SnapshotLoader;
import io.skewctl.core.load.coverage.Verdict;
import io.skewctl.core.load.objects.Capture;
import io.skewctl.core.load.write.SnapshotWriter;
import io.skewctl.core.measure.NodeRequests;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Taint;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.PastEvictions;
import io.skewctl.core.policy.file.PolicyFile;
import io.skewctl.core.report.Analysis;
import io.skewctl.core.report.ApiResource;
import io.skewctl.core.report.Audit;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Cost;
import io.skewctl.core.report.Diff;
import io.skewctl.core.report.Explanation;
import io.skewctl.core.report.Fleet;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.NodeDescription;
import io.skewctl.core.report.NodeList;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.PodDescription;
import io.skewctl.core.report.PodList;
import io.skewctl.core.report.Preflight;
import io.skewctl.core.report.Verification;
import io.skewctl.core.report.WorkloadList;
import io.skewctl.core.scheduler.config.SchedulerConfigs;
import io.skewctl.core.scheduler.config.SchedulerFlags;
import io.skewctl.core.usage.UsageFiles;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One loaded cluster, and the questions that can be asked of it. Load once and ask any number of times, from any thread.
 *
 * <p>Bad input or usage is an {@link InputException}; any other exception is a bug.
 */
public final class Skewctl {
    private final LoadedCluster cluster;

    Skewctl(LoadedCluster cluster) {
        this.cluster = cluster;
    }

    public static Builder builder() {
        return new Builder();
    }

    /** What to ask a cluster for, so that a snapshot has every kind that skewctl reads. */
    public static List<ApiResource> resourcesToCapture() {
        return Capture.resources();
    }

    /** How to capture a snapshot, as the last lines of a message that asks for one. */
    public static String captureAdvice() {
        return Capture.ADVICE;
    }

    /** The newest time in the snapshot, whatever {@link Builder#now} says. */
    public Instant snapshotTime() {
        return requireNonNull(cluster.objects().note().get("now").instant());
    }

    /** Each node's taints, as {@code key=value:effect}. A cordoned node has that of a cordon, even before it is written. */
    public Map<String, List<String>> taints() {
        Map<String, List<String>> byNode = new TreeMap<>();
        for (Node node : cluster.snapshot().nodes()) {
            Stream<Taint> cordon = node.unschedulable() ? Stream.of(Taint.CORDON) : Stream.empty();
            byNode.put(
                    node.name(),
                    Stream.concat(node.taints().stream(), cordon)
                            .map(Taint::toString)
                            .distinct()
                            .toList());
        }
        return byNode;
    }

    /** The same cluster, which results call {@code fallback} unless its capture recorded a name. */
    public Skewctl orNamed(String fallback) {
        return new Skewctl(cluster.orNamed(fallback));
    }

    /**
     * What the nodes cost, by {@code namespace}, {@code workload}, {@code pool} or {@code label=KEY}. {@code share} divides
     * the idle and platform costs among the tenants. {@code allowPartial} is as in {@link PlanOptions#allowPartial}.
     */
    public Cost cost(String by, boolean share, boolean allowPartial) {
        if (cluster.snapshot().coverage().isPartial()) {
            cluster.requireWholeCluster("cost", Verdict.FINDINGS, allowPartial);
        }
        return cluster.cost(by, share);
    }

    /** Finds skew, misplaced pods and pods that cannot start. A partial snapshot gives what it proves. */
    public Analysis analyze() {
        return new FindingCommands(cluster).analyze();
    }

    /** Analyzes, and says whether any finding fails a build under the policy and the baseline. */
    public Check check(CheckOptions options) {
        return new FindingCommands(cluster).check(options);
    }

    /**
     * Says whether changes fail a build: by a workload that is not done, a preemption, a cluster that never comes to rest,
     * or a new or worse finding. The snapshot is the baseline, so {@code options} must name none.
     */
    public Check check(CheckOptions options, SimulateOptions changes) {
        return new ChangeCommands(cluster).check(options, changes);
    }

    /** Recommends evictions, each of which has been rehearsed. */
    public Plan plan(PlanOptions options) {
        return new EvictionCommands(cluster).plan(options);
    }

    /**
     * Plans again within what a saved plan was approved for: no other node goes, no other protection is lifted and no other
     * workload goes down. {@code evicted} counts the evictions made for it so far. The first warnings say what differs.
     * {@code allowPartial} is as in {@link PlanOptions#allowPartial}.
     */
    public Plan replan(Path plan, int evicted, boolean allowPartial) {
        return replan(plan, evicted, List.of(), allowPartial);
    }

    /**
     * The same, with a {@code NODE/NAMESPACE} for each of those evictions. One that {@code evictedFrom} lacks counts
     * against the limit of every node and namespace.
     */
    public Plan replan(Path plan, int evicted, List<String> evictedFrom, boolean allowPartial) {
        return new EvictionCommands(cluster).replan(plan, PastEvictions.of(evicted, evictedFrom), allowPartial);
    }

    /** Makes the changes in order, and lets controllers and kube-scheduler react until nothing moves. */
    public Simulated simulate(SimulateOptions options) {
        return new ChangeCommands(cluster).simulate(options);
    }

    /** Rehearses a rolling upgrade of the nodes, and says whether it would finish. */
    public Preflight preflight(PreflightOptions options) {
        return new ChangeCommands(cluster).preflight(options);
    }

    /** What kube-scheduler would do with the pod, named {@code namespace/name}, or with its replacement if it is bound. */
    public Explanation explain(String pod) {
        return Explainer.explain(
                cluster.scheduler(),
                cluster.policy(),
                cluster.catalog(),
                pod,
                cluster.headerWithWarnings("Explanation"));
    }

    /**
     * Replays a plan that was saved as JSON or YAML, under the policy and flags that it was made with. A policy, scheduler
     * configuration or version that the builder was given takes the place of the plan's. {@code allowPartial} is as in
     * {@link PlanOptions#allowPartial}.
     */
    public Verification verify(Path plan, boolean allowPartial) {
        return new EvictionCommands(cluster).verify(plan, allowPartial);
    }

    /**
     * What has changed from this cluster to a later state of it. Each is judged by its own policy and prices.
     * {@code allowPartial} is as in {@link PlanOptions#allowPartial}.
     */
    public Diff diff(Skewctl later, boolean allowPartial) {
        return new FindingCommands(cluster).diff(later.cluster, allowPartial);
    }

    /** The cluster as it stands, after any simulated changes, in the format of {@link Builder#redact}. */
    public String toSnapshot() {
        return SnapshotWriter.write(cluster.snapshot(), cluster.objects());
    }

    /** Every node, with how full it is. */
    public NodeList nodes() {
        return new NodeList(cluster.header("NodeList"), NodeRequests.of(new Placement(cluster.snapshot())));
    }

    /** The pods of a namespace, on a node, or both. Null stands for any. */
    public PodList pods(@Nullable String namespace, @Nullable String node) {
        return Listings.pods(cluster.snapshot(), namespace, node, cluster.header("PodList"));
    }

    /** The workloads that have pods, in a namespace. Null stands for any. */
    public WorkloadList workloads(@Nullable String namespace) {
        return Listings.workloads(cluster.snapshot(), namespace, cluster.header("WorkloadList"));
    }

    public NodeDescription describeNode(String name) {
        return Listings.node(cluster.snapshot(), name, cluster.header("NodeDescription"));
    }

    /** The pod is named as for {@link #explain}. */
    public PodDescription describePod(String pod) {
        return Listings.pod(cluster.snapshot(), pod, cluster.header("PodDescription"));
    }

    /**
     * What the stock descheduler would do under the policy that was given, or else under the one in the snapshot.
     * {@code allowPartial} is as in {@link PlanOptions#allowPartial}.
     */
    public Audit audit(boolean allowPartial) {
        return new EvictionCommands(cluster).audit(allowPartial);
    }

    /** Says what to load. Nothing is read before {@link #load}. */
    public static final class Builder {
        private final List<Consumer<SnapshotLoader>> sources = new ArrayList<>();
        private @Nullable Path policy;
        private @Nullable Path schedulerConfig;
        private List<Path> catalogs = List.of();
        private List<Path> usage = List.of();
        private @Nullable String kubeVersion;
        private @Nullable Instant now;

        private Builder() {}

        /** Adds a file, directory or archive. Several must be of one cluster at one time. */
        public Builder snapshot(Path path) {
            sources.add(loader -> loader.add(path));
            return this;
        }

        /** Adds a stream, which messages call {@code name}. */
        public Builder snapshot(String name, InputStream stream) {
            sources.add(loader -> loader.add(name, stream));
            return this;
        }

        /** A skewctl policy or a DeschedulerPolicy. */
        public Builder policy(@Nullable Path file) {
            policy = file;
            return this;
        }

        /** A KubeSchedulerConfiguration. The default is what the snapshot shows, or else upstream's defaults. */
        public Builder schedulerConfig(@Nullable Path file) {
            schedulerConfig = file;
            return this;
        }

        /** Instance types and prices, in place of the built-in ones: CSV, or what a cloud's own commands print. */
        public Builder catalog(@Nullable Path file) {
            return catalogs(file == null ? List.of() : List.of(file));
        }

        /** The same from several files, such as one with sizes and one with prices. */
        public Builder catalogs(List<Path> files) {
            catalogs = List.copyOf(files);
            return this;
        }

        /** Measured use: what {@code kubectl top} prints, the JSON of Prometheus queries, or KRR's JSON. */
        public Builder usage(List<Path> files) {
            usage = List.copyOf(files);
            return this;
        }

        /** Whose scoring to model, such as {@code 1.32}. The default is what the snapshot shows, or else 1.34. */
        public Builder kubeVersion(@Nullable String version) {
            kubeVersion = version;
            return this;
        }

        /** The time to measure ages against. The default is the newest time in the snapshot. */
        public Builder now(@Nullable Instant time) {
            now = time;
            return this;
        }

        /**
         * The snapshots as one kubectl-style List in JSON, with only the fields that skewctl reads. It gives the same
         * answers as they do. The builder's other settings have no part in it.
         */
        public String redact() {
            return SnapshotLoader.redact(this::addSources);
        }

        public Skewctl load() {
            return new Skewctl(readSettings().apply(this::addSources));
        }

        /**
         * Judges each file, directory or archive as a cluster of its own, by the name that it is mapped to. One cluster is
         * in memory at a time. The builder's own snapshots have no part in it.
         */
        public Fleet fleet(Map<String, Path> snapshots, FleetOptions options) {
            if (!usage.isEmpty()) {
                throw new InputException("--usage is of one cluster. A fleet takes measured use from each snapshot");
            }
            var load = readSettings();
            return new FleetSurvey(options).of(snapshots, path -> load.apply(loader -> loader.add(path)));
        }

        /** Returns what loads a cluster. The settings come first, so that a mistyped key is reported before a large snapshot is read. */
        private Function<Consumer<SnapshotLoader>, LoadedCluster> readSettings() {
            PolicyFile settings = policy == null ? PolicyFile.NONE : PolicyFile.read(policy);
            Catalog prices = CatalogReader.read(catalogs);
            SchedulerFlags flags = SchedulerFlags.read(schedulerConfig, kubeVersion);
            return parts -> {
                SnapshotLoader loader = new SnapshotLoader();
                parts.accept(loader);
                Snapshot snapshot = settings.groups().addTo(UsageFiles.addTo(loader.finish(), usage));
                var objects = loader.objects();
                return new LoadedCluster(
                        now == null ? snapshot : snapshot.at(now),
                        objects,
                        SchedulerConfigs.resolve(flags, snapshot),
                        settings,
                        flags,
                        prices.forCluster(snapshot.nodes()),
                        !usage.isEmpty(),
                        objects.note().get("cluster").textOrNull());
            };
        }

        private void addSources(SnapshotLoader loader) {
            sources.forEach(source -> source.accept(loader));
        }
    }
}
