package io.skewctl.core.scheduler;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.model.Storage;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Shape;
import io.skewctl.core.report.Check;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A node must reach the volume of each bound claim, and be able to get one for each unbound claim. */
final class VolumeBinding implements Filter {
    private static final String NO_PROVISIONER = "kubernetes.io/no-provisioner";

    private final NodeTable nodes;
    private final Claims claims;
    private final IdentityHashMap<Claims.Use, Fixed> checks = new IdentityHashMap<>();

    VolumeBinding(Placement placement, Claims claims) {
        nodes = placement.nodes();
        this.claims = claims;
    }

    @Override
    public @Nullable Check check(Shape pod) {
        List<Fixed> each = claims.of(pod).stream()
                .map(use -> checks.computeIfAbsent(use, this::reach))
                .toList();
        if (each.isEmpty()) {
            return null;
        }
        BitSet passing = (BitSet) each.get(0).passing().clone();
        each.forEach(check -> check.retain(passing));
        return new Fixed(
                passing,
                node -> each.stream()
                        .filter(check -> !check.passes(node))
                        .map(check -> check.reason().apply(node))
                        .collect(Collectors.joining("; ")));
    }

    private Fixed reach(Claims.Use use) {
        Storage.Claim claim = use.claim();
        if (claim == null && !use.ephemeral() && claims.allClaimsKnown()) {
            return nowhere("the claim " + use.name() + " does not exist");
        }
        if (claim == null || use.isMissing()) {
            // Unknown, not absent: the pod is reported as unmodelled, and never moved.
            return new Fixed(nodes.allowed(NodeConstraints.NONE), node -> "");
        }
        if (claim.unusable()) {
            return nowhere("the claim " + use.name() + " is lost or being deleted");
        }
        if (!use.isUnbound()) {
            Storage.PersistentVolume volume = requireNonNull(use.volume());
            return new Fixed(
                    nodes.allowed(volume.nodeAffinity()),
                    node -> "is outside the node affinity of the volume " + volume.name());
        }
        Storage.StorageClass storageClass = use.storageClass();
        if (storageClass == null || !storageClass.waitsForFirstConsumer() || claim.volumeName() != null) {
            return nowhere("the claim " + use.name() + " is not bound yet");
        }
        return new Fixed(bindable(claim, storageClass), node -> "can get no volume for the claim " + use.name());
    }

    private static Fixed nowhere(String reason) {
        return new Fixed(new BitSet(), node -> reason);
    }

    private BitSet bindable(Storage.Claim claim, Storage.StorageClass storageClass) {
        BitSet passing = nodes.where(node -> canProvision(claim, storageClass, node));
        if (claim.selectedNode() != null) {
            passing.and(nodes.where(node -> node.name().equals(claim.selectedNode())));
            return passing;
        }
        claims.storage().volumes().values().stream()
                .filter(volume -> suits(volume, claim))
                .forEach(volume -> passing.or(nodes.allowed(volume.nodeAffinity())));
        return passing;
    }

    private static boolean suits(Storage.PersistentVolume volume, Storage.Claim claim) {
        boolean offered = volume.claim() != null
                ? volume.claim().equals(claim.id())
                : volume.available() && claim.selector().matches(volume.labels());
        return offered
                && Objects.equals(volume.storageClass(), claim.storageClass())
                && volume.bytes() >= claim.bytes()
                && volume.block() == claim.block()
                && volume.accessModes().containsAll(claim.accessModes());
    }

    private boolean canProvision(Storage.Claim claim, Storage.StorageClass storageClass, Node node) {
        if (storageClass.provisioner().equals(NO_PROVISIONER)
                || !storageClass.allowedTopologies().allows(node)) {
            return false;
        }
        return !claims.storage().capacityTracked().contains(storageClass.provisioner())
                || claims.storage().capacities().stream()
                        .anyMatch(capacity -> capacity.storageClass().equals(storageClass.name())
                                && capacity.bytes() >= claim.bytes()
                                && capacity.nodeTopology().matches(node.labels()));
    }
}
