package io.skewctl.core.analysis;

import io.skewctl.core.autoscaler.Prospect;
import io.skewctl.core.autoscaler.Supply;
import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.disruption.EvictionProtections;
import io.skewctl.core.disruption.Workloads;
import io.skewctl.core.measure.PeerGroup;
import io.skewctl.core.measure.Roles;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Operator;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Requirement;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.policy.Thresholds;
import io.skewctl.core.report.Finding;
import io.skewctl.core.scheduler.Scheduler;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The cluster as every rule sees it, with what more than one of them needs. */
final class AnalysisContext {
    final Scheduler scheduler;
    final Cluster cluster;
    final Placement placement;
    final Snapshot snapshot;
    final NodeTable nodes;
    final Thresholds thresholds;
    final Roles roles;
    final ReservedNodes reserved;
    final List<PeerGroup> peerGroups;

    /** The pods that are waiting for a node, and should not be. */
    final List<PendingWorkload> pendingWorkloads;

    final Policy policy;
    final CureSearch cures;
    /** It works nothing out until it is asked. */
    final Supply supply;

    final EvictionProtections protections;
    private @Nullable Map<FindingSubject, Prospect> prospects;

    private final @Nullable PlanTrial trial;
    private @Nullable PlanAdvice plans;
    private @Nullable ScaleDownAdvice scaleDown;
    private @Nullable List<Finding> held;

    AnalysisContext(Scheduler scheduler, Policy policy, Catalog catalog) {
        this(scheduler, policy, catalog, null);
    }

    AnalysisContext(Scheduler scheduler, Policy policy, Catalog catalog, @Nullable PlanTrial trial) {
        this.trial = trial;
        this.policy = policy;
        this.scheduler = scheduler;
        cluster = new Cluster(scheduler);
        placement = scheduler.placement();
        snapshot = placement.snapshot();
        supply = new Supply(snapshot, catalog, policy.consolidation());
        nodes = placement.nodes();
        thresholds = policy.thresholds();
        roles = new Roles(placement, policy.platformNamespaces());
        reserved = new ReservedNodes(placement);
        peerGroups = PeerGroup.of(placement);
        cures = new CureSearch(scheduler);
        protections = new EvictionProtections(cluster, policy.protections());
        pendingWorkloads = PendingWorkload.of(scheduler);
    }

    /** Whether nodes may hold pods that the snapshot does not show. */
    boolean isPartial() {
        return snapshot.coverage().isPartial();
    }

    /** Whether the scheduler of most pods prefers full nodes. */
    boolean packs() {
        return scheduler.packs();
    }

    /** The pods on the nodes that are neither tied to their node nor leaving it, by name. */
    List<PlacedPod> movableOn(List<Integer> where) {
        return where.stream()
                .flatMap(node -> placement.podsToEvict(node).stream())
                .sorted(PlacedPod.BY_NAME)
                .toList();
    }

    Workloads workloads() {
        return protections.workloads();
    }

    /** What the autoscalers do for pods that fit nowhere. It is played once, on first use. */
    Optional<Prospect> prospectOf(PendingWorkload pending) {
        prospects = prospects != null
                ? prospects
                : Prospect.of(
                        cluster,
                        supply,
                        pendingWorkloads.stream()
                                .filter(PendingWorkload::needsNewNode)
                                .collect(Collectors.toMap(PendingWorkload::subject, PendingWorkload::pods)));
        return Optional.ofNullable(prospects.get(pending.subject()));
    }

    /** Made on first use, since a cluster with no findings needs no plan. */
    PlanAdvice plans() {
        plans = plans != null ? plans : new PlanAdvice(this, trial);
        return plans;
    }

    /** Made on first use, since only an idle pool of an autoscaler needs it. */
    ScaleDownAdvice scaleDown() {
        scaleDown = scaleDown != null ? scaleDown : new ScaleDownAdvice(this);
        return scaleDown;
    }

    /** The findings of both rules of {@link HeldWorkloads}, which one rehearsal gives. */
    List<Finding> held() {
        held = held != null ? held : HeldWorkloads.rehearse(this);
        return held;
    }

    /** Whether the pod's template chooses its node, so that kube-scheduler has no say. */
    boolean setsNodeName(Pod pod) {
        Controller controller = snapshot.controllerOf(pod);
        return controller != null && controller.setsNodeName();
    }

    Optional<String> managerOf(Pod pod) {
        return Operator.managerOf(pod, snapshot);
    }

    /** Advice to edit the pod's workload. If that is managed, the fix says so instead. */
    Advice ifEditable(Pod pod, Advice edit) {
        return ifEditable(pod, snapshot, edit);
    }

    static Advice ifEditable(Pod pod, Snapshot snapshot, Advice edit) {
        return Operator.managerOf(pod, snapshot)
                .map(manager -> new Advice(
                        edit.cause(),
                        "It is managed by " + manager
                                + ", which would undo an edit: only its settings can change the pods for good."))
                .orElse(edit);
    }

    /** For advice with several options, of which only some edit the pod's workload. */
    Advice managerNote(Pod pod) {
        return ifEditable(pod, Advice.NONE);
    }

    /** Why a pod whose template sets {@code nodeName} is where it is. */
    Advice nodeNameAdvice(Pod pod) {
        return ifEditable(
                pod,
                new Advice(
                        "The template of " + FindingSubject.of(pod, snapshot)
                                + " sets nodeName, which bypasses kube-scheduler. An evicted pod comes back to the same node.",
                        "Take nodeName out of the template."));
    }

    FindingSubject subjectOf(PlacedPod pod) {
        return FindingSubject.of(pod.pod(), snapshot);
    }

    /** The labels that all of the pod's revisions and replicas share; empty if they are not known. */
    Map<String, String> workloadLabels(Pod pod) {
        Controller workload = snapshot.controllers().get(snapshot.workloadOf(pod));
        List<String> keys = workload == null
                ? FindingSubject.NAME_LABELS
                : workload.selector().requirements().stream()
                        .map(Requirement::key)
                        .toList();
        Map<String, String> labels = new TreeMap<>(pod.labels());
        labels.keySet().retainAll(keys);
        return labels;
    }

    /** The nodes' names, sorted. */
    List<String> names(Collection<Integer> numbers) {
        return numbers.stream().distinct().map(nodes::name).sorted().toList();
    }

    static List<String> ids(Collection<PlacedPod> pods) {
        return pods.stream().map(pod -> pod.pod().id()).distinct().sorted().toList();
    }
}
