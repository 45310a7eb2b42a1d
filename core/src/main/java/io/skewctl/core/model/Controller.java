package io.skewctl.core.model;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Deployment, ReplicaSet, ReplicationController, StatefulSet, DaemonSet or Job, or another {@link WorkloadKind}.
 *
 * @param replicas {@code spec.replicas}; null for kinds without one
 * @param parallelism how many pods a Job should have now; null for other kinds, and if the snapshot does not say
 * @param revision of a Deployment's ReplicaSet, the highest being the newest; 0 if unknown
 * @param reportedPods how many pods its status says exist
 * @param template its pod template; null if the snapshot lacks it, and for a revision that is scaled to zero
 * @param nodeName the node that its template names, which bypasses the scheduler
 * @param inferred it is absent from the snapshot, and was worked out from its pods
 * @param job null for other kinds, and for a Job that is inferred
 */
public record Controller(
        Owner id,
        @Nullable Owner controller,
        LabelSelector selector,
        @Nullable Integer replicas,
        int reportedPods,
        @Nullable Template template,
        @Nullable String nodeName,
        @Nullable Ordinals ordinals,
        boolean inferred,
        UpdateStrategy strategy,
        @Nullable Integer parallelism,
        int revision,
        @Nullable JobState job) {

    /** No count of pods may pass what Kubernetes supports in a whole cluster. */
    public static final int MOST_PODS = 150_000;

    public boolean setsNodeName() {
        return nodeName != null;
    }

    public Controller withJob(JobState other) {
        return new Controller(
                id,
                controller,
                selector,
                replicas,
                reportedPods,
                template,
                nodeName,
                ordinals,
                inferred,
                strategy,
                parallelism,
                revision,
                other);
    }

    public Controller withRevision(int other) {
        return new Controller(
                id,
                controller,
                selector,
                replicas,
                reportedPods,
                template,
                nodeName,
                ordinals,
                inferred,
                strategy,
                parallelism,
                other,
                job);
    }

    public Controller withReplicas(int count, int pods) {
        return new Controller(
                id,
                controller,
                selector,
                replicas == null ? null : count,
                pods,
                template,
                nodeName,
                ordinals,
                inferred,
                strategy,
                parallelism == null ? null : count,
                revision,
                job);
    }

    public Controller withTemplate(@Nullable Template other, @Nullable Ordinals otherOrdinals) {
        return new Controller(
                id,
                controller,
                selector,
                replicas,
                reportedPods,
                other,
                nodeName,
                otherOrdinals,
                inferred,
                strategy,
                parallelism,
                revision,
                job);
    }

    public Controller withStrategy(UpdateStrategy other) {
        return new Controller(
                id,
                controller,
                selector,
                replicas,
                reportedPods,
                template,
                nodeName,
                ordinals,
                inferred,
                other,
                parallelism,
                revision,
                job);
    }

    /** The order of a Deployment's ReplicaSets. Without revision numbers, the newest is the one with its template. */
    public static Comparator<Controller> oldestFirst(@Nullable Controller deployment) {
        Template wanted = deployment == null ? null : deployment.template;
        return Comparator.comparingInt(Controller::revision)
                .thenComparing(set -> wanted != null
                        && set.template != null
                        && set.template.spec().equals(wanted.spec().forRevision(set.template.labels())))
                .thenComparingInt(Controller::wanted);
    }

    /** Whether more than one of a workload's sets has replicas. */
    public static boolean areBetweenRevisions(List<Controller> sets) {
        return sets.stream().filter(set -> set.wanted() > 0).count() > 1;
    }

    /** Whether it is a CloneSet whose pods are alike. With claims of their own, each is recreated as it was. */
    public boolean isCloneSetOfLikePods() {
        return WorkloadKind.CLONE_SET.includes(id) && !strategy.unmodelled().contains(UpdateStrategy.Feature.CLAIMS);
    }

    /** For a StatefulSet, DaemonSet or CloneSet. A simulation writes a revision that it has made into the template's labels. */
    public boolean isNewerThan(Pod pod) {
        String simulated = template == null ? null : template.labels().get(Pod.REVISION);
        if (simulated != null) {
            return !simulated.equals(pod.labels().get(Pod.REVISION));
        }
        String newest = ordinals == null ? "" : ordinals.updateRevision();
        return !newest.isEmpty() && !newest.equals(pod.labels().getOrDefault(Pod.REVISION, newest));
    }

    /** How many pods it wants. A DaemonSet's number follows from the nodes instead. */
    public int wanted() {
        return replicas != null ? replicas : parallelism != null ? parallelism : reportedPods;
    }

    /** As {@link #wanted}, but a Job that is suspended or has finished runs none. */
    public int podsToRun() {
        return id.is("Job") && (strategy.paused() || (job != null && job.isFinished())) ? 0 : wanted();
    }

    /** A pod template. */
    public record Template(Map<String, String> labels, PodSpec spec) {}

    /**
     * What is particular to a StatefulSet.
     *
     * @param orderedReady a pod is recreated only once every lower ordinal is Ready
     * @param updateRevision {@code status.updateRevision}; empty when not reported
     * @param partition the lowest ordinal that a rollout replaces; none under {@code OnDelete}
     * @param start {@code spec.ordinals.start}
     * @param claims its {@code volumeClaimTemplates}
     */
    public record Ordinals(
            boolean orderedReady, String updateRevision, int partition, int start, List<Storage.Claim> claims) {
        public Ordinals at(String revision) {
            return new Ordinals(orderedReady, revision, partition, start, claims);
        }
    }
}
