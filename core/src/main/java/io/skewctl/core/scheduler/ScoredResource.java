package io.skewctl.core.scheduler;

import io.skewctl.core.model.Demand;
import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.model.Resources;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * One resource as the two resource scorers see it for one pod.
 *
 * @param allocatable by node
 * @param used by node; the placement's live totals
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record ScoredResource(String name, long request, long[] allocatable, long[] used) {

    /**
     * Drops the pod count, and any resource beyond the basic three that the pod does not ask for. With
     * {@code nonZeroDefaults}, absent CPU and memory requests count as 100m and 200Mi.
     */
    static ScoredResource[] of(
            Placement placement, Collection<String> names, PodClass pod, boolean nonZeroDefaults, KubeVersion version) {
        Demand demand = pod.spec().demand();
        List<ScoredResource> scored = new ArrayList<>();
        for (String name : names) {
            int resource = placement.nodes().resources().indexOf(name);
            if (resource >= 0 && resource != NodeTable.PODS && (Resources.isBasic(name) || pod.request(resource) > 0)) {
                scored.add(new ScoredResource(
                        name,
                        (nonZeroDefaults ? demand.scoredIncoming().get(name) : pod.request(resource))
                                - lostOverhead(demand, name, nonZeroDefaults, version),
                        placement.nodes().allocatable(resource),
                        nonZeroDefaults ? scoredTotals(placement, resource, version) : placement.requested(resource)));
            }
        }
        return scored.toArray(ScoredResource[]::new);
    }

    /**
     * The part of the pod's overhead that a scorer misses. Before 1.24 NodeResourcesFit missed all of it. Before 1.27
     * CPU overhead was added in whole cores, rounded up, to a request in millicores.
     */
    private static long lostOverhead(Demand demand, String name, boolean nonZeroDefaults, KubeVersion version) {
        if (version.atLeast(27)) {
            return 0;
        }
        long overhead = Resources.ofQuantities(demand.overhead()).get(name);
        if (nonZeroDefaults && !version.atLeast(24)) {
            return overhead;
        }
        return name.equals(Resources.CPU) ? overhead - (overhead + 999) / 1000 : 0;
    }

    private static long[] scoredTotals(Placement placement, int resource, KubeVersion version) {
        return version.atLeast(32) ? placement.scored(resource) : placement.scoredBefore132(resource);
    }

    /** What the node would use with that many copies of the pod, up to all that it has. */
    long usedWith(int copies, int node) {
        return Math.min(used[node] + copies * request, allocatable[node]);
    }

    /** The same as a share, of a node that has some of the resource. */
    double shareWith(int copies, int node) {
        return (double) usedWith(copies, node) / allocatable[node];
    }
}
