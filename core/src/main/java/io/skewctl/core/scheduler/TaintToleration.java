package io.skewctl.core.scheduler;

import io.skewctl.core.model.Taint;
import io.skewctl.core.model.Toleration;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Filters on NoSchedule and NoExecute taints, and scores on PreferNoSchedule ones. */
final class TaintToleration implements Filter.IgnoringOtherPods, Scorer {
    private final Placement placement;
    private final NodeTable nodes;
    private final Map<List<Toleration>, Scoring> scorings = new HashMap<>();

    TaintToleration(Placement placement) {
        this.placement = placement;
        nodes = placement.nodes();
    }

    /** A new set of the nodes whose hard taints the pod tolerates, those of cordons included. */
    static BitSet tolerated(Placement placement, PodClass pod) {
        BitSet tolerated = (BitSet) pod.tolerated().clone();
        if (!pod.toleratesCordon()) {
            tolerated.andNot(placement.cordoned());
        }
        return tolerated;
    }

    @Override
    public String name() {
        return "TaintToleration";
    }

    @Override
    public String advice() {
        return "Tolerate the taint, or add a node without it.";
    }

    @Override
    public Fixed check(PodClass pod) {
        IntFunction<String> reason = node -> "has the untolerated taint "
                + untolerated(node, pod.spec().tolerations(), true).findFirst().orElse(Taint.CORDON);
        return pod.toleratesCordon()
                ? new Fixed(pod.tolerated(), reason)
                : new Fixed(pod.tolerated(), placement.cordoned(), reason);
    }

    @Override
    public boolean scoringLasts(PodClass pod) {
        return true;
    }

    @Override
    public Scoring scoring(PodClass pod) {
        return scorings.computeIfAbsent(pod.spec().tolerations(), tolerations -> {
            int[] counts = new int[nodes.size()];
            Arrays.setAll(
                    counts, node -> (int) untolerated(node, tolerations, false).count());
            return Arrays.stream(counts).anyMatch(count -> count > 0)
                    ? new ShareOfMax(counts, true)
                    : new Flat(MAX_SCORE);
        });
    }

    private Stream<Taint> untolerated(int node, List<Toleration> tolerations, boolean hard) {
        return nodes.get(node).taints().stream()
                .filter(taint -> taint.isHard() == hard && !taint.isToleratedBy(tolerations));
    }
}
