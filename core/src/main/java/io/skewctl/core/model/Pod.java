package io.skewctl.core.model;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A pod as the snapshot shows it.
 *
 * @param annotations only {@link Annotations#OF_PODS}
 * @param controller the owner reference with {@code controller: true}
 * @param otherOwners the remaining owner references
 * @param nodeName null until it is bound
 * @param terminating it has a {@code deletionTimestamp}
 */
public record Pod(
        String namespace,
        String name,
        String uid,
        Map<String, String> labels,
        Map<String, String> annotations,
        @Nullable Owner controller,
        List<Owner> otherOwners,
        @Nullable Instant created,
        boolean terminating,
        @Nullable String nodeName,
        PodSpec spec,
        PodStatus status) {
    public static final String TEMPLATE_HASH = "pod-template-hash";
    public static final String ROLLOUT_HASH = "rollouts-pod-template-hash";
    public static final String REVISION = "controller-revision-hash";

    /** {@code namespace/name}. */
    public String id() {
        return namespace + "/" + name;
    }

    public boolean isFinished() {
        return status.phase().equals("Succeeded") || status.phase().equals("Failed");
    }

    /** Whether it is waiting for kube-scheduler to give it a node. */
    public boolean isWaiting() {
        return nodeName == null && !terminating && !isFinished();
    }

    public boolean isControlledBy(String builtInKind) {
        return controller != null && controller.is(builtInKind);
    }

    /** Whether its controller keeps a number of replicas, and so replaces it wherever there is room. */
    public boolean isReplicated() {
        return isControlledBy("ReplicaSet") || isControlledBy("StatefulSet") || isControlledBy("ReplicationController");
    }

    /** Whether its replacement has its name, and so cannot be created until it is gone. */
    public boolean reusesName() {
        return isControlledBy("StatefulSet");
    }

    public long deletionCost() {
        String cost = annotations.get(Annotations.DELETION_COST);
        return cost != null && cost.matches("-?\\d{1,10}") ? Long.parseLong(cost) : 0;
    }

    /** Whether its author has told cluster-autoscaler that it may go, whatever it holds. */
    public boolean isSafeToEvict() {
        return "true".equals(annotations.get(Annotations.SAFE_TO_EVICT));
    }

    public boolean isStatic() {
        return annotations.containsKey(Annotations.MIRROR) || isControlledBy("Node");
    }

    /** Whether it belongs to its node, so that it can neither move nor keep the node from going. */
    public boolean isNodeBound() {
        return isStatic() || isControlledBy("DaemonSet");
    }

    /** Counted from its start. One that has not started is younger than any age. */
    public boolean isYoungerThan(Duration age, Instant now) {
        return status.startTime() == null
                || Duration.between(status.startTime(), now).compareTo(age) < 0;
    }

    /** The claims that it mounts by name, each once, as {@code namespace/name}. */
    public List<String> claims() {
        if (spec.volumes().isEmpty()) {
            return List.of();
        }
        Set<String> claims = new LinkedHashSet<>();
        for (Volume volume : spec.volumes()) {
            if (volume instanceof Volume.Claim claim) {
                claims.add(namespace + "/" + claim.claimName());
            }
        }
        return List.copyOf(claims);
    }

    /** The ResourceClaims that it names, and that other pods may name too, as {@code namespace/name}. */
    public List<String> sharedResourceClaims() {
        if (!spec.claimsDevices()) {
            return List.of();
        }
        return spec.resourceClaims().stream()
                .filter(reference -> !reference.fromTemplate())
                .map(reference -> namespace + "/" + reference.source())
                .distinct()
                .toList();
    }

    /** The number that ends the name of a StatefulSet's pod. */
    public int ordinal() {
        // No regular expression: a plan asks this for each eviction.
        int start = name.length();
        while (start > 0 && name.charAt(start - 1) >= '0' && name.charAt(start - 1) <= '9') {
            start--;
        }
        int digits = name.length() - start;
        long number = digits >= 1 && digits <= 10 && name.startsWith("-", start - 1)
                ? Long.parseLong(name, start, name.length(), 10)
                : 0;
        return number <= Integer.MAX_VALUE ? (int) number : 0;
    }

    /** What it holds on its node. */
    public Demand held() {
        return status.resized() != null ? status.resized() : spec.demand();
    }

    public Pod withSpec(PodSpec other) {
        return new Pod(
                namespace,
                name,
                uid,
                labels,
                annotations,
                controller,
                otherOwners,
                created,
                terminating,
                nodeName,
                other,
                status);
    }

    /** A new pod like it, with this name and owner. */
    public Pod named(String other, @Nullable Owner owner) {
        return new Pod(
                namespace, other, "", labels, annotations, owner, List.of(), null, false, null, spec, PodStatus.NEW);
    }

    public Pod withStatus(PodStatus other, boolean isTerminating) {
        return new Pod(
                namespace,
                name,
                uid,
                labels,
                annotations,
                controller,
                otherOwners,
                created,
                isTerminating,
                nodeName,
                spec,
                other);
    }

    /** A pod that its controller has just created. */
    public static Pod created(
            Owner controller, String name, Map<String, String> labels, Map<String, String> annotations, PodSpec spec) {
        return new Pod(
                controller.namespace(),
                name,
                "",
                labels,
                annotations,
                controller,
                List.of(),
                null,
                false,
                null,
                spec,
                PodStatus.NEW);
    }

    /** The start of the names of the claims that its StatefulSet has made for it alone. */
    public List<String> claimTemplates() {
        return claims().stream()
                .filter(claim -> claim.endsWith("-" + name))
                .map(claim -> claim.substring(namespace.length() + 1, claim.length() - name.length() - 1))
                .toList();
    }

    public Pod withLabels(Map<String, String> others) {
        return new Pod(
                namespace,
                name,
                uid,
                others,
                annotations,
                controller,
                otherOwners,
                created,
                terminating,
                nodeName,
                spec,
                status);
    }

    /** The pod as the selectors of another revision of its Deployment see it. */
    public Pod withoutTemplateHash() {
        Map<String, String> others = new LinkedHashMap<>(labels);
        others.remove(TEMPLATE_HASH);
        return withLabels(others);
    }

    /** The pod as its controller would create it again, with the given spec. */
    public Pod recreated(PodSpec admitted) {
        return new Pod(
                namespace,
                name,
                "",
                labels,
                annotations,
                controller,
                otherOwners,
                null,
                false,
                null,
                admitted,
                PodStatus.NEW);
    }
}
