package io.skewctl.core.scheduler;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.model.AttachLimits;
import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.model.Volume;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.report.Check;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node attaches at most as many volumes of a CSI driver as its CSINode allows. From 1.37 it may need the driver. */
final class NodeVolumeLimits implements Filter {
    private static final Map<String, String> MIGRATED_DRIVERS = Map.of(
            "awsElasticBlockStore", "ebs.csi.aws.com",
            "kubernetes.io/aws-ebs", "ebs.csi.aws.com",
            "gcePersistentDisk", "pd.csi.storage.gke.io",
            "kubernetes.io/gce-pd", "pd.csi.storage.gke.io",
            "kubernetes.io/azure-disk", "disk.csi.azure.com",
            "kubernetes.io/cinder", "cinder.csi.openstack.org");

    private final Placement placement;
    private final Claims claims;
    private final KubeVersion version;
    private final AttachLimits attachLimits;
    private final Map<String, Set<String>> missingDrivers;

    /** By driver and node. */
    private final Map<String, long[]> limits = new HashMap<>();

    /** Made on first use, since many clusters have no volume that counts. */
    private @Nullable AttachedVolumes attached;

    private @Nullable Map<Integer, List<PlacedPod>> originalsByNode;

    NodeVolumeLimits(Placement placement, Claims claims, KubeVersion version) {
        this.placement = placement;
        this.claims = claims;
        this.version = version;
        missingDrivers = version.atLeast(37) ? claims.storage().missingDrivers() : Map.of();
        attachLimits = new AttachLimits(placement.snapshot());
    }

    @Override
    public String name() {
        return "NodeVolumeLimits";
    }

    @Override
    public String advice() {
        return Claims.ADVICE;
    }

    @Override
    public boolean refusesForLackOfRoom() {
        return false;
    }

    @Override
    public FilterDependencies dependencies(PodClass pod) {
        // A shared volume is attached once for all the pods on a node.
        return FilterDependencies.onPodsOfNodeIf(pod.holdsPortsOrVolumes())
                .and(FilterDependencies.onPods(Claims.usersOf(pod, placement)));
    }

    @Override
    public PackingRules packingRules(PodClass pod) {
        return PackingRules.NONE;
    }

    @Override
    public boolean checkLasts(PodClass pod) {
        return true;
    }

    @Override
    public @Nullable Check check(PodClass pod) {
        if (!pod.holdsPortsOrVolumes() || volumesOf(pod).isEmpty()) {
            return null;
        }
        if (attached == null) {
            attached = new AttachedVolumes(
                    placement, version.atLeast(32) ? claims.storage().attachments() : List.of(), this::volumesOf);
        }
        Map<String, OfDriver> byDriver = new LinkedHashMap<>();
        for (AttachedVolumes.Volume volume : attached.of(pod)) {
            String driver = volume.name.driver();
            long[] counts = attached.counts(driver);
            byDriver.computeIfAbsent(driver, unused -> new OfDriver(driver, counts))
                    .wanted
                    .add(volume);
        }
        return new Limits(List.copyOf(byDriver.values()));
    }

    private long[] limitsOf(String driver) {
        return IntStream.range(0, placement.nodes().size())
                .mapToObj(node -> attachLimits.of(placement.nodes().get(node)).get(driver))
                .mapToLong(limit -> limit == null ? Long.MAX_VALUE : limit)
                .toArray();
    }

    /** One pod's volumes of one driver. */
    private final class OfDriver {
        final String driver;
        final List<AttachedVolumes.Volume> wanted = new ArrayList<>();
        final long[] limit;
        final long[] count;
        final Set<String> missingOn;

        OfDriver(String driver, long[] count) {
            this.driver = driver;
            this.count = count;
            limit = limits.computeIfAbsent(driver, NodeVolumeLimits.this::limitsOf);
            missingOn = missingDrivers.getOrDefault(driver, Set.of());
        }

        boolean isMissingOn(int node) {
            return !missingOn.isEmpty() && missingOn.contains(placement.nodes().name(node));
        }

        boolean isOverLimitOn(int node) {
            if (wanted.size() <= limit[node] - count[node]) {
                return false;
            }
            int added = 0;
            for (AttachedVolumes.Volume volume : wanted) {
                added += !volume.mountedOn.contains(node)
                                && (!volume.attachmentsOn.contains(node) || isLeftOver(volume, node))
                        ? 1
                        : 0;
            }
            return added > 0 && added > limit[node] - count[node];
        }

        void retain(BitSet nodes) {
            // Only the few nodes that have one of the volumes already need a closer look.
            BitSet sharing = new BitSet();
            for (AttachedVolumes.Volume volume : wanted) {
                volume.mountedOn.forEach(sharing::set);
                volume.attachmentsOn.forEach(sharing::set);
            }
            sharing.and(nodes);
            NodeSets.retainWithRoom(nodes, wanted.size(), limit, count);
            for (int node = sharing.nextSetBit(0); node >= 0; node = sharing.nextSetBit(node + 1)) {
                nodes.set(node, !isOverLimitOn(node));
            }
            for (String name : missingOn) {
                int node = placement.nodes().numberOf(name);
                if (node >= 0) {
                    nodes.clear(node);
                }
            }
        }
    }

    private record Limits(List<OfDriver> drivers) implements Check {
        @Override
        public boolean passes(int node) {
            return drivers.stream().noneMatch(each -> each.isMissingOn(node) || each.isOverLimitOn(node));
        }

        @Override
        public void retain(BitSet nodes) {
            drivers.forEach(each -> each.retain(nodes));
        }

        @Override
        public List<String> reasons(int node) {
            return Stream.concat(
                            drivers.stream()
                                    .filter(each -> each.isMissingOn(node))
                                    .map(each -> "does not have the CSI driver " + each.driver),
                            drivers.stream()
                                    .filter(each -> each.isOverLimitOn(node))
                                    .map(each -> "can attach no more than " + each.limit[node] + " volumes of "
                                            + each.driver))
                    .limit(1)
                    .toList();
        }

        @Override
        public boolean curable(int node) {
            return true;
        }
    }

    /**
     * kube-scheduler counts a volume twice if the pod wants it and only a VolumeAttachment holds it. An evicted pod's
     * attachment soon goes, though, so it must not be trusted to keep the replacement off its old node.
     */
    private boolean isLeftOver(AttachedVolumes.Volume volume, int node) {
        if (originalsByNode == null) {
            originalsByNode = placement.originals().stream()
                    .filter(PlacedPod::isBoundInSnapshot)
                    .collect(Collectors.groupingBy(
                            pod -> placement.nodes().numberOf(pod.pod().nodeName())));
        }
        return originalsByNode.getOrDefault(node, List.of()).stream()
                .noneMatch(pod -> requireNonNull(attached).of(pod.podClass()).contains(volume));
    }

    /** The driver of each volume that the pod attaches. Empty if it may share one, which then counts once on a node. */
    List<String> driversOf(PodClass pod, Set<String> sharedClaims) {
        boolean shares = claims.of(pod).stream().anyMatch(use -> sharedClaims.contains(use.name()))
                || pod.spec().volumes().stream().anyMatch(Volume.Disk.class::isInstance);
        return shares
                ? List.of()
                : volumesOf(pod).stream().map(AttachedVolumes.Name::driver).toList();
    }

    /** What a new pod of the class attaches, each volume once. */
    private List<AttachedVolumes.Name> volumesOf(PodClass pod) {
        Set<AttachedVolumes.Name> volumes = new LinkedHashSet<>();
        for (Claims.Use use : claims.of(pod)) {
            if (use.volume() != null && use.volume().driver() != null) {
                volumes.add(new AttachedVolumes.Name(
                        use.volume().driver(), use.volume().name(), false));
            } else if (use.volume() == null && use.storageClass() != null) {
                String provisioner = use.storageClass().provisioner();
                String driver = MIGRATED_DRIVERS.getOrDefault(provisioner, provisioner);
                volumes.add(new AttachedVolumes.Name(driver, use.name(), use.ephemeral()));
            }
        }
        for (Volume volume : pod.spec().volumes()) {
            if (volume instanceof Volume.Disk disk && MIGRATED_DRIVERS.containsKey(disk.source())) {
                volumes.add(new AttachedVolumes.Name(MIGRATED_DRIVERS.get(disk.source()), disk.id(), false));
            }
        }
        return List.copyOf(volumes);
    }
}
