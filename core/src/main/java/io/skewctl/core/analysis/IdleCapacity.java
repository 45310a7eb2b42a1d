package io.skewctl.core.analysis;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.autoscaler.CheaperShape;
import io.skewctl.core.cost.Prices;
import io.skewctl.core.devices.Inventory;
import io.skewctl.core.disruption.WaitingWork;
import io.skewctl.core.measure.NodeRequests;
import io.skewctl.core.measure.PeerGroup;
import io.skewctl.core.model.Autoscaling;
import io.skewctl.core.model.ClusterAutoscaler;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.model.Resources;
import io.skewctl.core.placement.DeviceTable;
import io.skewctl.core.placement.DeviceUse;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.report.Costs;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.NodeUsage;
import io.skewctl.core.report.Prose;
import io.skewctl.core.report.RuleInfo;
import io.skewctl.core.report.Severity;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pools whose pods would fit on fewer or cheaper nodes, going by their total requests. Only a plan can tell how many really go.
 */
final class IdleCapacity implements Rule {
    /** kube-scheduler never fills a node completely. */
    private static final double USABLE = 0.9;

    private static final int FEWEST_NODES = 2;

    @Override
    public RuleInfo info() {
        return RuleInfo.IDLE_CAPACITY;
    }

    @Override
    public List<String> requiredKinds() {
        return List.of();
    }

    @Override
    public boolean isUpsetByRollout() {
        return false;
    }

    @Override
    public List<Finding> find(AnalysisContext context) {
        if (context.isPartial()) {
            return List.of();
        }
        Map<String, List<Integer>> pools = context.placement.present().stream()
                .filter(node -> PeerGroup.isInService(context.nodes.get(node))
                        && !context.placement.missingPods().get(node)
                        && !context.roles.reserved().get(node))
                .boxed()
                .collect(Collectors.groupingBy(
                        node -> context.nodes.get(node).pool(), TreeMap::new, Collectors.toList()));
        List<Finding> findings = new ArrayList<>();
        WaitingWork waiting = new WaitingWork(context.cluster, context.protections);
        pools.forEach((pool, nodes) -> {
            List<Integer> unclaimed = nodes.stream()
                    .filter(node ->
                            waiting.keeps(node, context.placement.present()).isEmpty())
                    .toList();
            List<Integer> spare = spare(context, unclaimed, waiting);
            NodePool nodePool = context.snapshot.nodePools().get(pool);
            // No catalog says which devices a type publishes.
            CheaperShape shape = nodePool == null || claimed(context, nodes) > 0 || unclaimed.size() < nodes.size()
                    ? null
                    : CheaperShape.of(context.cluster, context.supply, nodePool, nodes)
                            .orElse(null);
            if (!spare.isEmpty() || shape != null) {
                findings.add(finding(context, pool, nodes, spare, shape));
            }
        });
        return findings;
    }

    /** The emptiest nodes whose room the pool can do without. It keeps two nodes, and one in each zone. */
    private static List<Integer> spare(AnalysisContext context, List<Integer> nodes, WaitingWork waiting) {
        int first = context.nodes.resources().size();
        DeviceUse devices = context.placement.devices();
        // Each driver's devices count as one more resource.
        List<String> drivers = nodes.stream()
                .flatMap(node -> devices.table().on(node).stream())
                .map(offer -> offer.device().id().driver())
                .distinct()
                .toList();
        int resources = first + drivers.size();
        double[] surplus = new double[resources];
        Map<Integer, double[]> rooms = new HashMap<>();
        Map<@Nullable String, Integer> inZone = new HashMap<>();
        for (int node : nodes) {
            double[] room = new double[resources];
            for (int r = 0; r < first; r++) {
                room[r] = USABLE * context.nodes.allocatable(r)[node];
                surplus[r] += room[r] - context.placement.requested(r)[node];
            }
            List<Inventory.Offer> offers = devices.table().on(node);
            for (int i = 0; i < offers.size(); i++) {
                int r = first + drivers.indexOf(offers.get(i).device().id().driver());
                room[r] += USABLE;
                surplus[r] += devices.freeOn(node).get(i) ? USABLE : USABLE - 1;
            }
            // A node's DaemonSet pods go with it.
            for (PlacedPod pod : context.placement.podsOn(node)) {
                if (!pod.holdsNode()) {
                    Arrays.setAll(
                            room, r -> r < first ? room[r] - pod.podClass().request(r) : room[r]);
                }
            }
            rooms.put(node, room);
            inZone.merge(context.nodes.get(node).zone(), 1, Integer::sum);
        }
        List<Integer> spare = new ArrayList<>();
        BitSet present = (BitSet) context.placement.present().clone();
        for (int node : nodes.stream()
                .sorted(Comparator.comparingDouble(n -> fullness(context, List.of(n))))
                .toList()) {
            double[] room = requireNonNull(rooms.get(node));
            String zone = context.nodes.get(node).zone();
            if (nodes.size() - spare.size() > FEWEST_NODES
                    && inZone.getOrDefault(zone, 0) > 1
                    && IntStream.range(0, resources).allMatch(r -> room[r] == 0 || room[r] <= surplus[r] + 1e-6)
                    && waiting.keeps(node, present).isEmpty()) {
                present.clear(node);
                Arrays.setAll(surplus, r -> surplus[r] - room[r]);
                inZone.merge(zone, -1, Integer::sum);
                spare.add(node);
            }
        }
        return spare;
    }

    private static double fullness(AnalysisContext context, List<Integer> nodes) {
        return Math.max(percent(context, nodes, NodeTable.CPU), percent(context, nodes, NodeTable.MEMORY));
    }

    private static double percent(AnalysisContext context, List<Integer> nodes, int resource) {
        double requested = 0;
        double allocatable = 0;
        for (int node : nodes) {
            requested += (double) context.placement.requested(resource)[node];
            allocatable += (double) context.nodes.allocatable(resource)[node];
        }
        return 100 * requested / Math.max(1, allocatable);
    }

    private static Finding finding(
            AnalysisContext context,
            String pool,
            List<Integer> nodes,
            List<Integer> spare,
            @Nullable CheaperShape shape) {
        List<Integer> replaced = shape == null ? List.of() : replaced(context, nodes, shape);
        List<Integer> named = replaced.size() > spare.size() ? replaced : spare;
        Advice own = byAutoscaler(context, pool, nodes, shape);
        Advice removal = context.plans().toRemove(nodes, "finds out how many can really go, and what holds the rest");
        Advice plan = removal.plan() != null || !own.fix().isEmpty()
                ? removal
                : new Advice("", "Totals overstate it: no node was found that can go as things are.");
        return own.and(plan)
                .finding(
                        RuleInfo.IDLE_CAPACITY.name(),
                        pool,
                        Severity.INFO,
                        context.names(named),
                        List.of(),
                        new Finding.Metric(named.size(), 0, "nodes"),
                        Prose.sentences(
                                "Pods request " + Prose.percent(percent(context, nodes, NodeTable.CPU))
                                        + " of the CPU and " + Prose.percent(percent(context, nodes, NodeTable.MEMORY))
                                        + " of the memory of pool " + pool + ".",
                                gpus(context, nodes),
                                devices(context, nodes),
                                spare.isEmpty() ? "" : fewer(context, nodes, spare),
                                shape == null ? "" : cheaper(context, nodes, replaced, shape)));
    }

    private static Advice byAutoscaler(
            AnalysisContext context, String pool, List<Integer> nodes, @Nullable CheaperShape shape) {
        Node first = context.nodes.get(nodes.get(0));
        if (context.snapshot.nodePoolOf(first) != null) {
            return context.scaleDown().explain(Autoscaling.Karpenter.NAME, pool, shape);
        }
        if (first.labels().containsKey(Node.KARPENTER_POOL)) {
            return new Advice(
                    "Karpenter manages the pool, but its NodePool is not in the snapshot.",
                    "Capture nodepools.karpenter.sh too, to see what keeps Karpenter from consolidating.");
        }
        return context.snapshot.settings().autoscaling().groups().stream()
                        .flatMap(group -> group.members().stream())
                        .anyMatch(node -> node.pool().equals(pool))
                ? context.scaleDown().explain(ClusterAutoscaler.NAME, pool, null)
                : new Advice(
                        "kube-scheduler never moves a running pod, so room that opens stays scattered over the nodes.",
                        "");
    }

    private static String gpus(AnalysisContext context, List<Integer> nodes) {
        long requested = 0;
        long allocatable = 0;
        for (int node : nodes) {
            NodeUsage usage = NodeRequests.of(context.placement, node);
            requested += Resources.gpusIn(usage.requested());
            allocatable += Resources.gpusIn(usage.allocatable());
        }
        return allocatable == 0 ? "" : "They request " + requested + " of its " + Prose.count(allocatable, "GPU") + ".";
    }

    private static long claimed(AnalysisContext context, List<Integer> nodes) {
        DeviceUse devices = context.placement.devices();
        return nodes.stream()
                .mapToLong(node ->
                        devices.table().on(node).size() - devices.freeOn(node).cardinality())
                .sum();
    }

    private static String devices(AnalysisContext context, List<Integer> nodes) {
        DeviceTable table = context.placement.devices().table();
        long offered = nodes.stream().mapToLong(node -> table.on(node).size()).sum();
        // A device that several nodes reach would be counted for each.
        return offered == 0 || table.inventory().hasRemoteDevices()
                ? ""
                : "Claims hold " + claimed(context, nodes) + " of its " + Prose.count(offered, "device") + ".";
    }

    private static String fewer(AnalysisContext context, List<Integer> nodes, List<Integer> spare) {
        List<Prices.Price> prices = spare.stream()
                .map(node -> context.supply.prices().of(context.nodes.get(node)))
                .toList();
        return "By these totals it could do without " + spare.size() + " of its " + Prose.count(nodes.size(), "node")
                + ", which " + Prose.agree(spare.size(), "costs", "cost") + " about "
                + monthly(prices.stream().mapToDouble(Prices.Price::hourly).sum())
                + (prices.stream().anyMatch(Prices.Price::isEstimate) ? " at estimated prices." : ".");
    }

    /** All but those that the shape has too. */
    private static List<Integer> replaced(AnalysisContext context, List<Integer> nodes, CheaperShape shape) {
        List<Integer> replaced = new ArrayList<>(nodes);
        replaced.removeAll(nodes.stream()
                .filter(node -> shape.type().equals(context.nodes.get(node).instanceType()))
                .limit(shape.count())
                .collect(Collectors.toSet()));
        return replaced;
    }

    private static String cheaper(
            AnalysisContext context, List<Integer> nodes, List<Integer> replaced, CheaperShape shape) {
        Map<String, Integer> types = new TreeMap<>();
        replaced.forEach(node ->
                types.merge(Objects.toString(context.nodes.get(node).instanceType(), "other"), 1, Integer::sum));
        int added = shape.count() - (nodes.size() - replaced.size());
        double today =
                context.supply.costOf(nodes.stream().map(context.nodes::get).toList());
        return "By requests, "
                + (added > 0
                        ? added + " " + shape.type() + " could replace "
                        : "its " + shape.type() + " could also hold the pods of ")
                + Prose.list(types.entrySet(), type -> type.getValue() + " " + type.getKey())
                + ", and save about " + monthly(today - shape.hourlyCost()) + ".";
    }

    /** To two digits, since it is an estimate. */
    static String monthly(double hourly) {
        return String.format(
                Locale.ROOT, "$%,.0f a month", new BigDecimal(Costs.HOURS_A_MONTH * hourly, new MathContext(2)));
    }
}
