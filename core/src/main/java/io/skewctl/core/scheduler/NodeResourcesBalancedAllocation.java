package io.skewctl.core.scheduler;

import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Shape;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prefers nodes whose resources would be used in equal shares. The order of operations on doubles is upstream's. */
final class NodeResourcesBalancedAllocation implements Scorer {
    private final Placement placement;
    private final List<String> resources;
    private final KubeVersion version;

    NodeResourcesBalancedAllocation(Placement placement, List<String> resources, KubeVersion version) {
        this.placement = placement;
        this.resources = resources;
        this.version = version;
    }

    @Override
    public @Nullable Scoring scoring(Shape pod) {
        int[] scored = resources.stream()
                .mapToInt(name -> NodeResourcesFit.scoredResource(placement.nodes(), name, pod))
                .filter(resource -> resource >= 0)
                .toArray();
        if (version.atLeast(33) && Arrays.stream(scored).allMatch(resource -> pod.request(resource) == 0)) {
            return null;
        }
        return nodes -> {
            int[] with = balance(scored, pod, 1, nodes);
            if (version.atLeast(36)) {
                int[] without = balance(scored, pod, 0, nodes);
                Arrays.setAll(with, i -> MAX_SCORE / 2 + (MAX_SCORE / 2 + with[i] - without[i]) / 2);
            }
            return with;
        };
    }

    /** The balance of each node once it holds {@code copies} of the pod. */
    private int[] balance(int[] scored, Shape pod, int copies, int[] nodes) {
        // Up to 1.22 this scorer saw the stand-ins for absent requests, which made a crowded node look balanced.
        boolean real = version.atLeast(23);
        long[][] allocatable = new long[scored.length][];
        long[][] used = new long[scored.length][];
        long[] request = new long[scored.length];
        for (int r = 0; r < scored.length; r++) {
            String name = placement.nodes().resources().get(scored[r]);
            allocatable[r] = placement.nodes().allocatable(scored[r]);
            used[r] = real ? placement.requested(scored[r]) : placement.scored(scored[r]);
            request[r] = copies
                    * (real
                            ? pod.request(scored[r])
                            : pod.spec().demand().scoredIncoming().get(name));
        }
        int[] scores = new int[nodes.length];
        double[] shares = new double[scored.length];
        for (int i = 0; i < nodes.length; i++) {
            int count = 0;
            for (int r = 0; r < shares.length; r++) {
                long capacity = allocatable[r][nodes[i]];
                if (capacity > 0) {
                    shares[count++] = (double) Math.min(used[r][nodes[i]] + request[r], capacity) / capacity;
                }
            }
            scores[i] = (int) ((1 - imbalance(shares, count)) * MAX_SCORE);
        }
        return scores;
    }

    private double imbalance(double[] shares, int count) {
        if (count < 2) {
            return 0;
        }
        if (!version.atLeast(22)) {
            return shares[0] >= 1 || shares[1] >= 1 ? 1 : Math.abs(shares[0] - shares[1]);
        }
        if (count == 2) {
            return Math.abs((shares[0] - shares[1]) / 2);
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
