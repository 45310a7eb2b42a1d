package io.skewctl.core.load.coverage;

import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Coverage;
import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodAffinityTerm;
import io.skewctl.core.model.SecurityLevel;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Storage;
import io.skewctl.core.model.Volume;
import io.skewctl.core.model.Weighted;
import io.skewctl.core.report.Prose;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what a snapshot lacks, and what that does to the result. What nothing needs goes unmentioned. */
public final class CoverageWarnings {
    private final Snapshot snapshot;
    /** The unfinished pods that are bound to a node that the snapshot lacks. */
    private final List<Pod> onUnknownNodes;

    /** One of each run of replicas, which the sorting by name has put side by side. */
    private final List<Pod> samples = new ArrayList<>();

    /** Those of the samples that are not bound to their nodes. */
    private final List<Pod> movable;

    private CoverageWarnings(Snapshot snapshot, List<Pod> onUnknownNodes) {
        this.snapshot = snapshot;
        this.onUnknownNodes = onUnknownNodes;
        for (Pod pod : snapshot.pods()) {
            if (pod.isFinished()) {
                continue;
            }
            if (samples.isEmpty() || !areReplicas(pod, samples.get(samples.size() - 1))) {
                samples.add(pod);
            }
        }
        movable = samples.stream().filter(pod -> !pod.isNodeBound()).toList();
    }

    @SuppressWarnings("ReferenceEquality") // Replicas share their spec.
    private static boolean areReplicas(Pod pod, Pod other) {
        return pod.spec() == other.spec()
                && pod.controller() != null
                && pod.controller().equals(other.controller())
                && !pod.isStatic()
                && !other.isStatic();
    }

    public static List<String> of(Snapshot snapshot, List<Pod> onUnknownNodes) {
        CoverageWarnings warnings = new CoverageWarnings(snapshot, onUnknownNodes);
        return Stream.of(
                        warnings.partial(),
                        warnings.forbiddenKinds(),
                        warnings.unknownNodes(),
                        warnings.inferredOwners(),
                        warnings.absentKinds(),
                        warnings.absentSecuritySettings())
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<String> partial() {
        Coverage coverage = snapshot.coverage();
        if (coverage.isPartial()) {
            return Optional.of("The snapshot is partial: " + coverage.whyPartial()
                    + (coverage.lacksPods()
                            ? ". Counts and requests are lower bounds, and a node that looks idle may be full."
                            : ". Nothing is known of the other nodes."));
        }
        List<String> kinds = Arrays.stream(Kind.values())
                .filter(kind -> coverage.of(kind.toString()) == Coverage.Level.PARTIAL)
                .map(Kind::plural)
                .toList();
        return kinds.isEmpty()
                ? Optional.empty()
                : Optional.of("The snapshot holds only some of its " + String.join(", ", kinds)
                        + "; the rest are not taken into account.");
    }

    private Optional<String> absentSecuritySettings() {
        List<String> namespaces = movable.stream()
                .filter(pod -> !pod.spec().security().whole()
                        && SecurityLevel.enforcedBy(snapshot.namespaceOf(pod).labels()) != SecurityLevel.PRIVILEGED)
                .map(Pod::namespace)
                .distinct()
                .toList();
        return namespaces.isEmpty()
                ? Optional.empty()
                : Optional.of("Pod Security is enforced in " + Prose.list(namespaces)
                        + ", but the snapshot lacks the security settings of pods there, so a replacement that is counted"
                        + " as admitted may be refused. A new capture has them, even if it is redacted.");
    }

    private Optional<String> forbiddenKinds() {
        List<String> kinds = Verdict.forbiddenIn(snapshot).stream()
                .map(kind -> kind.plural() + " (" + unknownWithout(kind) + ")")
                .toList();
        return kinds.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "The capture was forbidden to read these, so this result cannot judge what rests on them: "
                                + String.join(", ", kinds) + ".");
    }

    private static String unknownWithout(Kind kind) {
        return switch (kind) {
            case NODE, POD -> "what runs where";
            case NAMESPACE -> "their labels and node selectors";
            case SERVICE -> "default spreading";
            case LIMIT_RANGE, RESOURCE_QUOTA, PRIORITY_CLASS, RUNTIME_CLASS -> "whether and how new pods are admitted";
            case DEPLOYMENT,
                    REPLICA_SET,
                    REPLICATION_CONTROLLER,
                    STATEFUL_SET,
                    DAEMON_SET,
                    JOB,
                    ROLLOUT,
                    DEPLOYMENT_CONFIG,
                    CLONE_SET -> "how their pods are replaced";
            case BUDGET -> "whether evictions are refused and drains stall";
            case CLAIM, PERSISTENT_VOLUME, STORAGE_CLASS, CSI_NODE, CSI_DRIVER, CAPACITY, ATTACHMENT ->
                "where pods with volumes can run";
            case DEVICE_CLASS, RESOURCE_SLICE, RESOURCE_CLAIM, RESOURCE_CLAIM_TEMPLATE ->
                "where pods that claim devices can run";
            case NODE_POOL -> "Karpenter's budgets and limits";
            case NODE_CLAIM -> "nodes that are on their way";
            case EC2_NODE_CLASS, AUTO_MODE_NODE_CLASS, AKS_NODE_CLASS -> "the zones and images of new nodes";
            case CLUSTER_AUTOSCALER, MACHINE_AUTOSCALER, MACHINE_SET -> "cluster-autoscaler's limits and groups";
            case VERTICAL_POD_AUTOSCALER, HORIZONTAL_POD_AUTOSCALER -> "which workloads are autoscaled";
            case POD_METRICS, NODE_METRICS -> "measured use";
            case SCHEDULER -> "OpenShift's scheduler profile and default node selector";
            case MACHINE_CONFIG_POOL -> "how OpenShift upgrades its nodes";
            case VIRTUAL_MACHINE_INSTANCE -> "whether virtual machines migrate";
            case KUBE_DESCHEDULER -> "the descheduler's policy";
            case EVENT -> "none is quoted";
            case CONFIG_MAP -> "cluster-autoscaler's groups, and scheduler settings beyond OpenShift's profile";
        };
    }

    private Optional<String> unknownNodes() {
        if (onUnknownNodes.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of((onUnknownNodes.size() == 1 ? "1 pod is" : onUnknownNodes.size() + " pods are")
                + " bound to a node that is not in the snapshot, such as "
                + onUnknownNodes.get(0).nodeName()
                + ", and left out of the totals.");
    }

    private Optional<String> inferredOwners() {
        long owners = samples.stream()
                .filter(pod -> isInferred(pod.controller()) || isInferred(snapshot.workloadOf(pod)))
                .map(snapshot::workloadOf)
                .distinct()
                .count();
        if (owners == 0) {
            return Optional.empty();
        }
        return Optional.of(
                "The owners of " + (owners == 1 ? "1 workload" : owners + " workloads")
                        + " are not in the snapshot and were inferred from their pods, so replica counts and default spreading may differ.");
    }

    private boolean isInferred(@Nullable Owner owner) {
        Controller controller = owner == null ? null : snapshot.controllers().get(owner);
        return controller != null && controller.inferred();
    }

    /** kubectl prints nothing for a kind that has no objects, so absent may mean either none or not asked for. */
    private Optional<String> absentKinds() {
        List<String> effects = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            String effect = isAbsent(kind) ? effectOfAbsent(kind) : null;
            if (effect != null) {
                effects.add(kind.plural() + " (" + effect + ")");
            }
        }
        if (effects.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                "Not in the snapshot, which matters if the cluster has any: " + String.join(", ", effects) + ".");
    }

    private @Nullable String effectOfAbsent(Kind kind) {
        return switch (kind) {
            case BUDGET -> when(pod -> true, "evictions may be refused");
            case SERVICE -> when(pod -> pod.spec().spread().isEmpty(), "default spreading may differ");
            case NAMESPACE ->
                when(
                        pod -> snapshot.settings().openShift() || selectsNamespaces(pod),
                        "their labels and node selectors are not applied");
            // Every cluster has namespaces. Where they were captured, LimitRanges were most likely asked for too.
            case LIMIT_RANGE ->
                when(
                        pod -> isAbsent(Kind.NAMESPACE) && pod.spec().demand().requestsNothing(),
                        "pods without requests may come back with some");
            case CLAIM -> when(pod -> !pod.claims().isEmpty(), "pods that use one are never moved");
            case PERSISTENT_VOLUME ->
                when(
                        pod -> claims(pod).anyMatch(claim -> claim.volumeName() != null),
                        "pods that use one are never moved");
            case STORAGE_CLASS -> when(this::needsNewVolume, "where new volumes can be made is unknown");
            case CSI_NODE -> when(this::usesCsiVolume, "limits on attached volumes are not checked");
            case NODE_POOL ->
                snapshot.nodes().stream().anyMatch(node -> node.labels().containsKey(Node.KARPENTER_POOL))
                        ? "Karpenter's disruption budgets are not applied"
                        : null;
            default -> null;
        };
    }

    private boolean isAbsent(Kind kind) {
        return snapshot.coverage().of(kind.toString()) == Coverage.Level.ABSENT;
    }

    /** The effect, if any pod that could move is subject to it. */
    private @Nullable String when(Predicate<Pod> affected, String effect) {
        return movable.stream().anyMatch(affected) ? effect : null;
    }

    private static boolean selectsNamespaces(Pod pod) {
        return Stream.of(pod.spec().affinity(), pod.spec().antiAffinity())
                .flatMap(side -> Stream.concat(
                        side.required().stream(), side.preferred().stream().map(Weighted::term)))
                .map(PodAffinityTerm::namespaceSelector)
                .anyMatch(selector -> !selector.isEmpty() && !selector.equals(LabelSelector.NOTHING));
    }

    private boolean needsNewVolume(Pod pod) {
        return pod.spec().volumes().stream().anyMatch(Volume.Ephemeral.class::isInstance)
                || claims(pod).anyMatch(claim -> claim.volumeName() == null);
    }

    private boolean usesCsiVolume(Pod pod) {
        return claims(pod)
                .map(Storage.Claim::volumeName)
                .filter(Objects::nonNull)
                .map(name -> snapshot.storage().volumes().get(name))
                .anyMatch(volume -> volume != null && volume.driver() != null);
    }

    private Stream<Storage.Claim> claims(Pod pod) {
        return pod.claims().stream().map(snapshot.storage().claims()::get).filter(Objects::nonNull);
    }
}
