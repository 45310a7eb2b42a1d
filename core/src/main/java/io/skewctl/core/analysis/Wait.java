package io.skewctl.core.analysis;

import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.placement.Shape;
import io.skewctl.core.report.Finding;
import io.skewctl.core.scheduler.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A workload's pods that have no node, and what the model makes of the one that speaks for them.
 *
 * @param lead a pod that fits nowhere, if one was found
 * @param fits the nodes that the lead would fit on
 * @param overdue the lead has waited for longer than kube-scheduler takes to retry
 */
record Wait(Subject subject, List<Replica> pods, Replica lead, BitSet fits, boolean overdue) {
    /** kube-scheduler retries every unschedulable pod at least this often. */
    private static final Duration RETRY = Duration.ofMinutes(5);

    /** How long a pod may simply be in the queue. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    /** Each pod of a DaemonSet has its own shape, and there may be thousands. */
    private static final int MOST_SHAPES = 20;

    static List<Wait> of(Scheduler scheduler) {
        Snapshot snapshot = scheduler.placement().snapshot();
        Map<Subject, List<Replica>> groups = new TreeMap<>();
        for (Replica replica : scheduler.placement().waiting()) {
            Pod pod = replica.pod();
            boolean queued = pod.status().unschedulable() == null && !isOlder(pod, GRACE, snapshot);
            if (!pod.spec().gated() && !queued && !isForALostNode(replica, scheduler.placement())) {
                groups.computeIfAbsent(Subject.of(pod, snapshot), unused -> new ArrayList<>())
                        .add(replica);
            }
        }
        List<Wait> waits = new ArrayList<>();
        groups.forEach((subject, pods) -> {
            Replica lead = lead(scheduler, pods);
            BitSet fits = scheduler.filter(lead.shape()).nodes();
            waits.add(new Wait(subject, pods, lead, fits, isOlder(lead.pod(), RETRY, snapshot)));
        });
        return waits;
    }

    private static Replica lead(Scheduler scheduler, List<Replica> pods) {
        Set<Shape> tried = new HashSet<>();
        for (Replica pod : pods) {
            if (tried.size() < MOST_SHAPES
                    && pod.pod().status().nominatedNodeName() == null
                    && tried.add(pod.shape())
                    && scheduler.filter(pod.shape()).nodes().isEmpty()) {
                return pod;
            }
        }
        return pods.get(0);
    }

    private static boolean isOlder(Pod pod, Duration age, Snapshot snapshot) {
        return pod.created() != null && pod.created().plus(age).isBefore(snapshot.now());
    }

    /** A DaemonSet pod whose node is joining, down or gone has nothing to serve. */
    private static boolean isForALostNode(Replica pod, Placement placement) {
        return pod.pod().isControlledBy("DaemonSet")
                && pod.shape().allowed().stream()
                        .mapToObj(placement.nodes()::get)
                        .noneMatch(node -> node.ready() && !node.terminating());
    }

    /** kube-scheduler's own last word on the lead. */
    String recorded() {
        return Objects.requireNonNullElse(lead.pod().status().unschedulable(), "")
                .strip();
    }

    /** Whether pods that the snapshot lacks must be what keeps the lead off the nodes that it seems to fit. */
    boolean isHeldByUnseenPods(Survey survey) {
        return survey.isPartial()
                && !fits.isEmpty()
                && Stream.of("Insufficient ", "Too many pods", "free ports").anyMatch(recorded()::contains);
    }

    /** Whether it is about to run: room has opened, or preemption is making some. */
    boolean isPassing(Survey survey) {
        boolean roomOpened = !fits.isEmpty()
                && !survey.isPartial()
                && survey.scheduler.whyUnmodelled(lead.shape()).isEmpty();
        return !overdue && (roomOpened || lead.pod().status().nominatedNodeName() != null);
    }

    /** Whether a workload that should be serving has no Ready replica. */
    boolean isOutage(Survey survey) {
        return lead.pod().isReplicated()
                && survey.workloads().podsOf(survey.snapshot.workloadOf(lead.pod())).stream()
                        .noneMatch(pod -> pod.status().ready());
    }

    /** Whether it fits nowhere, but would fit on one of these full nodes if that had a pod slot. */
    boolean lacksOnlyASlotOn(BitSet full, Survey survey) {
        if (!fits.isEmpty() || isPassing(survey)) {
            return false;
        }
        BitSet suitable = survey.scheduler.filter(lead.shape()).suitable();
        suitable.and(full);
        return suitable.stream()
                .anyMatch(node -> IntStream.range(0, survey.nodes.resources().size())
                        .filter(resource ->
                                resource != NodeTable.PODS && lead.shape().request(resource) > 0)
                        .allMatch(resource -> lead.shape().request(resource) <= survey.placement.free(resource, node)));
    }

    Finding.Metric metric() {
        return new Finding.Metric(pods.size(), 0, "pods");
    }

    String message() {
        return Prose.sentences(
                subject + " has " + Prose.count(pods.size(), "Pending pod")
                        + Prose.agree(pods.size(), ", ", ", such as ")
                        + lead.pod().name() + ".",
                recorded().isEmpty() ? "" : "kube-scheduler recorded: \"" + recorded() + "\"");
    }
}
