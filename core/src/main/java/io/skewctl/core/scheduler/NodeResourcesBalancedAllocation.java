package io.skewctl.core.scheduler;

import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prefers nodes whose resources would be used in equal shares. The order of operations on doubles is upstream's. */
final class NodeResourcesBalancedAllocation implements Scorer {
    private final Placement placement;
    private final List<String> resources;
    private final KubeVersion version;
    private final ScoreCache cache;

    /** Scratch space for one node. */
    private final double[] shares;

    NodeResourcesBalancedAllocation(Placement placement, List<String> resources, KubeVersion version) {
        this.placement = placement;
        this.resources = resources;
        this.version = version;
        cache = new ScoreCache(placement);
        shares = new double[resources.size()];
    }

    @Override
    public String name() {
        return "NodeResourcesBalancedAllocation";
    }

    @Override
    public boolean scoringLasts(PodClass pod) {
        return true;
    }

    @Override
    public @Nullable Scoring scoring(PodClass pod) {
        // Up to 1.22.3 this scorer saw the default values for absent requests, which made a crowded node look balanced.
        ScoredResource[] scored =
                ScoredResource.of(placement, resources, pod, !version.atLeast(22) || version.isEarly122(), version);
        if (version.atLeast(33) && Arrays.stream(scored).allMatch(resource -> resource.request() == 0)) {
            return null;
        }
        return cache.of(
                scored, version.atLeast(36) ? found -> change(scored, found) : found -> balances(scored, 1, found));
    }

    private int[] change(ScoredResource[] scored, int[] found) {
        int[] before = balances(scored, 0, found);
        int[] scores = balances(scored, 1, found);
        for (int at = 0; at < found.length; at++) {
            scores[at] = MAX_SCORE / 2 + (MAX_SCORE / 2 + scores[at] - before[at]) / 2;
        }
        return scores;
    }

    /** The balance of each node once it holds {@code copies} of the pod. */
    private int[] balances(ScoredResource[] scored, int copies, int[] found) {
        int[] scores = new int[found.length];
        if (scored.length != 2 || !version.atLeast(22)) {
            Arrays.setAll(scores, at -> balance(scored, copies, found[at]));
            return scores;
        }
        // The default profile's case, in a loop that the compiler makes several times quicker.
        ScoredResource first = scored[0];
        ScoredResource second = scored[1];
        for (int at = 0; at < found.length; at++) {
            int node = found[at];
            boolean both = first.allocatable()[node] > 0 && second.allocatable()[node] > 0;
            scores[at] =
                    both ? score(deviation(first.shareWith(copies, node), second.shareWith(copies, node))) : MAX_SCORE;
        }
        return scores;
    }

    private static double deviation(double share, double other) {
        return Math.abs((share - other) / 2);
    }

    private static int score(double imbalance) {
        return (int) ((1 - imbalance) * MAX_SCORE);
    }

    private int balance(ScoredResource[] scored, int copies, int node) {
        int count = 0;
        for (ScoredResource resource : scored) {
            if (resource.allocatable()[node] > 0) {
                shares[count++] = resource.shareWith(copies, node);
            }
        }
        return score(imbalance(count));
    }

    private double imbalance(int count) {
        if (count < 2) {
            return 0;
        }
        if (!version.atLeast(22)) {
            return shares[0] >= 1 || shares[1] >= 1 ? 1 : Math.abs(shares[0] - shares[1]);
        }
        if (count == 2) {
            return deviation(shares[0], shares[1]);
        }
        double total = 0;
        for (int r = 0; r < count; r++) {
            total += shares[r];
        }
        double squares = 0;
        for (int r = 0; r < count; r++) {
            squares += (shares[r] - total / count) * (shares[r] - total / count);
        }
        return Math.sqrt(squares / count);
    }
}
