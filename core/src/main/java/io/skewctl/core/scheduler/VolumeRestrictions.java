package io.skewctl.core.scheduler;

import io.skewctl.core.model.Volume;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.report.Check;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Disks that two pods of one node may not share, and ReadWriteOncePod claims that no two pods may. */
final class VolumeRestrictions implements Filter {
    private final Placement placement;
    private final Claims claims;

    VolumeRestrictions(Placement placement, Claims claims) {
        this.placement = placement;
        this.claims = claims;
    }

    @Override
    public String name() {
        return "VolumeRestrictions";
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
        // A ReadWriteOncePod claim admits one pod in the whole cluster.
        return FilterDependencies.onPodsOfNodeIf(pod.holdsPortsOrVolumes())
                .and(FilterDependencies.onPods(Claims.usersOf(pod, placement)));
    }

    @Override
    public PackingRules packingRules(PodClass pod) {
        return PackingRules.NONE;
    }

    @Override
    public boolean checkLasts(PodClass pod) {
        return claims.exclusiveOf(pod).isEmpty();
    }

    @Override
    public @Nullable Check check(PodClass pod) {
        if (!pod.holdsPortsOrVolumes()) {
            return null;
        }
        for (String claim : claims.exclusiveOf(pod)) {
            if (!placement.index().usersOf(claim).isEmpty()) {
                return new Conflicts(node -> () -> "the ReadWriteOncePod claim " + claim + " is in use");
            }
        }
        List<Volume.Disk> disks = disks(pod).toList();
        return disks.isEmpty() ? null : new Conflicts(node -> conflict(disks, node));
    }

    private @Nullable Supplier<String> conflict(List<Volume.Disk> disks, int node) {
        for (Volume.Disk disk : disks) {
            if (placement.holders(node).stream()
                    .flatMap(pod -> disks(pod.podClass()))
                    .anyMatch(held -> clash(disk, held))) {
                return () -> "the " + disk.source() + " volume " + disk.id() + " is in use";
            }
        }
        return null;
    }

    private static boolean clash(Volume.Disk one, Volume.Disk other) {
        boolean shareable = one.readOnly() && other.readOnly() && !one.source().equals("awsElasticBlockStore");
        boolean sameCluster = one.monitors().isEmpty() || !Collections.disjoint(one.monitors(), other.monitors());
        return one.source().equals(other.source()) && one.id().equals(other.id()) && sameCluster && !shareable;
    }

    private static Stream<Volume.Disk> disks(PodClass pod) {
        return pod.spec().volumes().stream()
                .filter(Volume.Disk.class::isInstance)
                .map(Volume.Disk.class::cast);
    }
}
