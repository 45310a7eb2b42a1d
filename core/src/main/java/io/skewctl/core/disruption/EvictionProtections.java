package io.skewctl.core.disruption;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.cluster.pods.Budgets;
import io.skewctl.core.model.Annotations;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.DisruptionBudget;
import io.skewctl.core.model.Gang;
import io.skewctl.core.model.JobState;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Operator;
import io.skewctl.core.model.OperatorBudget;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Storage;
import io.skewctl.core.model.Volume;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.Protections;
import io.skewctl.core.policy.Scope;
import io.skewctl.core.report.Allow;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The protections: which pods a plan must not evict, and which nodes it must not remove. */
public final class EvictionProtections {

    private final Placement placement;
    private final Cluster cluster;
    private final Snapshot snapshot;
    private final Protections protections;
    private final OptOuts optOuts;
    private final PriorityFloor priorityFloor;
    private final Budgets budgets;
    private final Workloads workloads;
    private final LocalStorage localStorage;
    private final Surges surges;
    private final IdentityHashMap<Pod, List<Obstacle>> verdicts = new IdentityHashMap<>();
    private @Nullable Map<Gang, Long> gangSizes;

    public EvictionProtections(Cluster cluster, Protections protections) {
        placement = cluster.placement();
        this.cluster = cluster;
        snapshot = placement.snapshot();
        this.protections = protections;
        optOuts = new OptOuts(snapshot.now());
        localStorage = new LocalStorage(protections);
        priorityFloor = PriorityFloor.of(protections, snapshot);
        budgets = cluster.budgets();
        workloads = new Workloads(snapshot);
        surges = new Surges(cluster);
    }

    boolean allows(Allow word) {
        return protections.allows(word);
    }

    public Workloads workloads() {
        return workloads;
    }

    /** Whether a plan would have the pod's replacement Ready before it evicts the pod. */
    public boolean surges(Pod pod) {
        return protections.noDowntime() && workloads.isOnlyReadyReplica(pod);
    }

    /** Every reason why the bound pod must stay. */
    public List<Obstacle> protects(PlacedPod placed) {
        return verdicts.computeIfAbsent(placed.pod(), pod -> protects(placed, surges(pod)));
    }

    /** The same for a step that says whether it has a surge. */
    public List<Obstacle> protects(PlacedPod placed, boolean surge) {
        Pod pod = placed.pod();
        return byNode(pod)
                .map(List::of)
                .orElseGet(() -> Stream.of(
                                byOwner(pod),
                                unlessAllowed(Allow.BARE, byJobFailure(pod)),
                                byGang(pod),
                                byState(pod),
                                byRollout(pod),
                                bySharedVolume(pod),
                                unlessAllowed(Allow.OPT_OUTS, optOuts.of(pod)),
                                byPriority(pod),
                                localStorage.protects(pod),
                                surge ? bySurge(placed) : bySingleReplica(pod),
                                byClaim(pod),
                                byLackOfBudget(pod),
                                priorityFloor.protects(pod),
                                byReplicaCount(pod),
                                byAge(pod),
                                byBudget(placed, surge),
                                cluster.whyNotReplaced(placed),
                                cluster.whyUnmodelled(placed.podClass())
                                        .or(() -> cluster.whyUnmodelled(cluster.replacementOf(placed)))
                                        .map(why -> new Obstacle(Code.UNMODELLED, why)))
                        .flatMap(Optional::stream)
                        .toList());
    }

    /** The same, for a plan that may touch only what all the scopes cover. */
    public List<Obstacle> protects(PlacedPod placed, List<Scope> scopes) {
        return byScope(placed, scopes)
                .map(outside -> Stream.concat(protects(placed).stream(), Stream.of(outside))
                        .toList())
                .orElseGet(() -> protects(placed));
    }

    public Optional<Obstacle> byScope(PlacedPod placed, List<Scope> scopes) {
        Node node = placement.nodes().get(placed.node());
        return Obstacle.when(
                !scopes.stream().allMatch(scope -> scope.covers(placed.pod()) && scope.covers(node)),
                Code.OUT_OF_SCOPE,
                () -> "it is outside the policy's scope");
    }

    /** The first reason why the node must stay, whatever becomes of its movable pods. */
    public Optional<Obstacle> keeps(int number) {
        Node node = placement.nodes().get(number);
        return Obstacle.when(node.isControlPlane(), Code.CONTROL_PLANE, () -> "it is a control-plane node")
                .or(() -> Obstacle.when(
                        !node.ready(), Code.NODE_NOT_READY, () -> "it is not Ready, so its state is unknown"))
                .or(() -> Obstacle.when(
                        node.isVirtual(), Code.VIRTUAL_NODE, () -> "it is a virtual node, with no machine to remove"))
                .or(() -> byMissingPods(placement, number))
                .or(() -> unlessAllowed(Allow.OPT_OUTS, optOuts.of(node, placement.podsOn(number))));
    }

    /** Why no plan can tell that the node is empty. */
    public static Optional<Obstacle> byMissingPods(Placement placement, int node) {
        return Obstacle.when(
                placement.missingPods().get(node),
                Code.MISSING_PODS,
                () -> "it has no DaemonSet pod, so the snapshot lacks its pods");
    }

    private Optional<Obstacle> unlessAllowed(Allow word, Optional<Obstacle> obstacle) {
        return obstacle.filter(unused -> !protections.allows(word)).map(found -> found.liftedBy(word));
    }

    /** Nothing else matters about a pod that belongs to its node. */
    private static Optional<Obstacle> byNode(Pod pod) {
        if (pod.isStatic()) {
            return Optional.of(new Obstacle(Code.STATIC_POD, "it is a static pod, which belongs to its node"));
        }
        return Obstacle.when(
                pod.isNodeBound() || "true".equals(pod.annotations().get(Annotations.DAEMON_SET_POD)),
                Code.DAEMON_SET,
                () -> "it is a DaemonSet pod, which belongs to its node");
    }

    private Optional<Obstacle> byOwner(Pod pod) {
        Owner owner = pod.controller();
        if (owner == null) {
            boolean consents = protections.exemptions().builtIn() && pod.isSafeToEvict();
            return unlessAllowed(
                    Allow.BARE,
                    Obstacle.when(!consents, Code.NO_CONTROLLER, () -> "it has no controller to recreate it"));
        }
        if (owner.is("Job")) {
            return unlessAllowed(
                    Allow.JOBS, Optional.of(new Obstacle(Code.JOB, "its Job would lose its work and count a failure")));
        }
        return unlessAllowed(
                Allow.OPERATORS,
                Obstacle.when(
                        !isRecreated(pod),
                        Code.CUSTOM_RESOURCE,
                        () -> "it belongs to a " + owner.kind()
                                + ", whose operator may do more about an eviction than recreate it"));
    }

    /** A plan may evict any of a Job's pods, so the Job must survive losing them all. */
    private Optional<Obstacle> byJobFailure(Pod pod) {
        Controller controller = snapshot.controllerOf(pod);
        JobState job = controller == null ? null : controller.job();
        if (job == null) {
            return Optional.empty();
        }
        if (job.evictionsLeft(pod) == 0) {
            return Optional.of(new Obstacle(Code.JOB, "its Job would fail for good"));
        }
        int pods = workloads.siblingsOf(pod).size();
        return Obstacle.when(
                job.evictionsLeft() < pods,
                Code.JOB,
                () -> "its Job would fail for good if it lost " + (job.evictionsLeft() + 1) + " of its " + pods
                        + " pods");
    }

    private Optional<Obstacle> byGang(Pod pod) {
        return Gang.of(pod, snapshot)
                .filter(gang -> sizeOf(gang) > 1)
                .map(gang -> new Obstacle(
                        Code.GANG,
                        "it is one of " + sizeOf(gang) + " pods of " + gang + ", which run together or not at all"));
    }

    private long sizeOf(Gang gang) {
        if (gangSizes == null) {
            gangSizes = placement.originals().stream()
                    .flatMap(member -> Gang.of(member.pod(), snapshot).stream())
                    .collect(Collectors.groupingBy(each -> each, Collectors.counting()));
        }
        return gangSizes.getOrDefault(gang, 0L);
    }

    private boolean isRecreated(Pod pod) {
        Owner owner = pod.controller();
        return pod.isReplicated() || (owner != null && protections.exemptions().covers(owner));
    }

    /** States in which an eviction would not complete, or nothing would come back. */
    private Optional<Obstacle> byState(Pod pod) {
        NodeTable nodes = placement.nodes();
        int node = nodes.numberOf(pod.nodeName());
        if (pod.terminating()) {
            return Optional.of(new Obstacle(Code.TERMINATING, "it is already terminating"));
        }
        if (node >= 0 && !nodes.get(node).ready()) {
            return Optional.of(
                    new Obstacle(Code.NODE_NOT_READY, "its node is not Ready, so it would never finish terminating"));
        }
        Controller controller = snapshot.controllerOf(pod);
        List<Pod> siblings = workloads.siblingsOf(pod);
        if (controller != null
                && pod.isReplicated()
                && controller.replicas() != null
                && siblings.size() > controller.replicas()) {
            return Optional.of(new Obstacle(
                    Code.SCALING_DOWN,
                    "its " + controller.id().kind() + " has more pods than it wants, and would not replace it"));
        }
        if (controller == null
                || controller.ordinals() == null
                || !controller.ordinals().orderedReady()) {
            return Optional.empty();
        }
        List<Pod> lower = siblings.stream()
                .filter(other -> other.ordinal() < pod.ordinal())
                .toList();
        // With all its replicas there, fewer lower ones only means that the ordinals do not start at 0.
        boolean whole = !controller.inferred() && Objects.equals(controller.replicas(), siblings.size());
        return Obstacle.when(
                lower.stream().anyMatch(other -> !other.status().ready()) || (lower.size() < pod.ordinal() && !whole),
                Code.ORDERED_READY,
                () -> "its StatefulSet would not recreate it while a lower ordinal is missing or not Ready");
    }

    private Optional<Obstacle> byRollout(Pod pod) {
        return Obstacle.when(
                workloads.isRollingOut(pod),
                Code.ROLLING_OUT,
                () -> "its " + snapshot.workloadOf(pod).kind()
                        + " is in the middle of a rollout, which may take away this pod's replacement or another replica");
    }

    private Optional<Obstacle> bySharedVolume(Pod pod) {
        return workloads
                .sharedSingleNodeClaim(pod)
                .map(claim -> new Obstacle(
                        Code.SHARED_VOLUME,
                        "it shares the ReadWriteOnce claim " + claim + ", which could not attach to a second node"));
    }

    private Optional<Obstacle> byBudget(PlacedPod placed, boolean surge) {
        Pod pod = placed.pod();
        if (!(budgets.ruleOn(pod) instanceof Budgets.Refused refused)) {
            return Optional.empty();
        }
        boolean surgeHelps = (surge || workloads.isOnlyReadyReplica(pod))
                && budgets.allowsAfterSurge(pod)
                && surges.whyNot(placed).isEmpty();
        if (surge && surgeHelps) {
            return Optional.empty();
        }
        Obstacle obstacle = refused.obstacle();
        List<DisruptionBudget> covering = budgets.covering(pod);
        String remedy = Operator.managerOf(pod, snapshot)
                .filter(unused -> covering.size() == 1)
                .flatMap(unused -> OperatorBudget.of(covering.get(0), snapshot))
                .map(kept -> "; " + kept.operator() + " keeps it so, and " + kept.what())
                .orElse(surgeHelps ? "; plan --no-downtime starts its replacement first" : "");
        return Optional.of(new Obstacle(obstacle.code(), obstacle.reason() + remedy, obstacle.allow()));
    }

    private Optional<Obstacle> byPriority(Pod pod) {
        Optional<Obstacle> critical = Obstacle.when(
                protections.systemCritical() && pod.spec().priority() >= PodSpec.SYSTEM_CRITICAL,
                Code.SYSTEM_CRITICAL,
                () -> "it has a system-critical priority");
        return critical.isPresent() && isRecreated(pod) ? unlessAllowed(Allow.CRITICAL, critical) : critical;
    }

    private Optional<Obstacle> bySurge(PlacedPod placed) {
        return surges.whyNot(placed)
                .map(why -> new Obstacle(
                        Code.SINGLE_REPLICA, "it would have to run twice to move without downtime, but " + why));
    }

    private Optional<Obstacle> bySingleReplica(Pod pod) {
        return Obstacle.when(
                (protections.singleReplicas() || protections.noDowntime()) && workloads.isOnlyReadyReplica(pod),
                Code.SINGLE_REPLICA,
                () -> "it is the only Ready replica, and the policy forbids downtime");
    }

    private Optional<Obstacle> byClaim(Pod pod) {
        return Obstacle.when(
                protections.withClaims() && pod.spec().volumes().stream().anyMatch(v -> isProtectedClaim(pod, v)),
                Code.PERSISTENT_VOLUME_CLAIM,
                () -> "the policy protects pods with a PersistentVolumeClaim");
    }

    private Optional<Obstacle> byLackOfBudget(Pod pod) {
        return Obstacle.when(
                protections.withoutBudget() && budgets.covering(pod).isEmpty(),
                Code.NO_POD_DISRUPTION_BUDGET,
                () -> "the policy protects pods that no PodDisruptionBudget covers");
    }

    private Optional<Obstacle> byReplicaCount(Pod pod) {
        return Obstacle.when(
                workloads.siblingsOf(pod).size() < protections.minReplicas(),
                Code.MIN_REPLICAS,
                () -> "the policy protects controllers with fewer than " + protections.minReplicas() + " pods");
    }

    private Optional<Obstacle> byAge(Pod pod) {
        return Obstacle.when(
                !protections.minPodAge().isZero() && pod.isYoungerThan(protections.minPodAge(), snapshot.now()),
                Code.MIN_POD_AGE,
                () -> "it is younger than the policy's minimum age");
    }

    private boolean isProtectedClaim(Pod pod, Volume volume) {
        if (!(volume instanceof Volume.Claim used)) {
            return false;
        }
        Storage.Claim claim = snapshot.storage().claims().get(pod.namespace() + "/" + used.claimName());
        return protections.claimClasses().isEmpty()
                || claim == null
                || claim.storageClass() == null
                || protections.claimClasses().contains(claim.storageClass());
    }
}
