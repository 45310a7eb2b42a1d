package io.skewctl.core.plan.rebalance;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.plan.draft.Move;
import io.skewctl.core.policy.Scope;
import io.skewctl.core.rehearsal.Rehearsal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;

/** Nodes that hold too many pods, or too much of a resource. A {@link LoadThresholds} says how much is too much. */
public final class OverloadedNodes implements BalanceRule {
    /** Pods that request less than this share of the node are not worth an eviction. */
    private static final double NEGLIGIBLE = 0.01;

    private final Cluster cluster;
    private final Comparator<PlacedPod> evictionOrder;
    private final Placement placement;
    private final Scope scope;
    private final LoadThresholds loadThresholds;
    private List<Ceilings> ceilings;

    /** Works out the ceilings from the present state. */
    public interface LoadThresholds {
        List<Ceilings> measure();
    }

    /** For one resource, by node: relief starts at {@code alarm}, ends at {@code aim} and fills others up to {@code fill}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Ceilings(int resource, boolean byUse, double[] alarm, double[] aim, double[] fill, String standard) {
        long[] load(Placement placement) {
            return byUse ? placement.use().used(resource) : placement.requested(resource);
        }

        /** What the pod adds to a node, if it is of this class. */
        long of(PlacedPod pod, PodClass as, Placement placement) {
            return byUse ? placement.use().of(pod, resource) : as.request(resource);
        }

        double percent(Placement placement, int node) {
            return 100.0 * load(placement)[node] / Math.max(1, placement.nodes().allocatable(resource)[node]);
        }

        /** With every node unjudged: never in alarm, and taking no relief. */
        static Ceilings blank(int resource, boolean byUse, int nodes, String standard) {
            double[] alarm = new double[nodes];
            Arrays.fill(alarm, Double.POSITIVE_INFINITY);
            return new Ceilings(resource, byUse, alarm, new double[nodes], new double[nodes], standard);
        }
    }

    public OverloadedNodes(
            Rehearsal rehearsal, Comparator<PlacedPod> evictionOrder, Scope scope, LoadThresholds loadThresholds) {
        cluster = rehearsal.cluster();
        placement = rehearsal.placement();
        this.evictionOrder = evictionOrder;
        this.scope = scope;
        this.loadThresholds = loadThresholds;
        ceilings = loadThresholds.measure();
    }

    @Override
    public Scope scope() {
        return scope;
    }

    @Override
    public List<Violation> violations() {
        ceilings = loadThresholds.measure();
        return ceilings.stream()
                .flatMap(limits -> placement.present().stream()
                        .filter(node -> limits.load(placement)[node] >= limits.alarm()[node])
                        .mapToObj(node -> new Excess(limits, node)))
                .sorted(Comparator.comparingDouble(excess -> -excess.limits.percent(placement, excess.node)))
                .map(Violation.class::cast)
                .toList();
    }

    @Override
    public IntPredicate tolerates(PlacedPod pod) {
        PodClass replacement = cluster.replacementOf(pod);
        IntPredicate tolerant = node -> true;
        for (Ceilings limits : ceilings) {
            long request = limits.of(pod, replacement, placement);
            long[] load = limits.load(placement);
            double[] alarm = limits.alarm();
            IntPredicate others = tolerant;
            tolerant = request <= 0 ? others : node -> load[node] + request < alarm[node] && others.test(node);
        }
        return tolerant;
    }

    private final class Excess implements Violation {
        private final Ceilings limits;
        private final int node;
        private final int resource;
        private final String reason;

        Excess(Ceilings limits, int node) {
            this.limits = limits;
            this.node = node;
            resource = limits.resource();
            String load = resource == NodeTable.PODS
                    ? "holds " + limits.load(placement)[node] + " of "
                            + placement.nodes().allocatable(resource)[node] + " pods"
                    : "has " + Math.round(limits.percent(placement, node)) + "% of its "
                            + placement.nodes().resources().get(resource) + (limits.byUse() ? " in use" : " requested");
            reason = placement.nodes().name(node) + " " + load + ", " + limits.standard();
        }

        @Override
        public List<PlacedPod> candidates() {
            double excess = limits.load(placement)[node] - limits.aim()[node];
            double least = resource == NodeTable.PODS
                    ? 1
                    : Math.max(1, NEGLIGIBLE * placement.nodes().allocatable(resource)[node]);
            // The smallest pod that is enough, and failing that the largest.
            ToDoubleFunction<PlacedPod> waste = pod -> {
                long request = limits.of(pod, pod.podClass(), placement);
                return request >= excess ? -1.0 / request : 1.0 / request;
            };
            return placement.podsToEvict(node).stream()
                    .filter(pod -> limits.of(pod, pod.podClass(), placement) >= least
                            && (!limits.byUse() || placement.use().sampleOf(pod).isPresent()))
                    .sorted(evictionOrder
                            .thenComparingDouble(waste)
                            .thenComparingLong(pod -> pod.podClass().request(NodeTable.CPU))
                            .thenComparing(PlacedPod.BY_NAME))
                    .toList();
        }

        @Override
        public boolean persists() {
            return limits.load(placement)[node] > limits.aim()[node];
        }

        /** Whether the landing has room under its ceiling, and would not end up as full as this node is. */
        private boolean relieves(int landing, long request) {
            long after = limits.load(placement)[landing] + request;
            return after <= limits.fill()[landing]
                    && after / limits.aim()[landing] < limits.load(placement)[node] / limits.aim()[node];
        }

        @Override
        public Optional<Move> moveOf(PlacedPod pod) {
            PodClass replacement = cluster.replacementOf(pod);
            long request = limits.of(pod, replacement, placement);
            boolean drifts = replacement.spec().demand().requestsNothing()
                    && replacement.spec().spread().isEmpty();
            return Optional.of(new Move(
                    pod,
                    landing -> relieves(landing, request),
                    reason,
                    limits.byUse() && request > 2 * replacement.request(resource)
                            ? "kube-scheduler places by requests, so it can happen again: raise the pod's requests to what it uses"
                            : drifts
                                    ? "pods without requests can pile up again at the next rollout: add a LimitRange or a spread constraint"
                                    : null));
        }
    }
}
