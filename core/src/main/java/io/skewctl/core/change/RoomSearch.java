package io.skewctl.core.change;

import static java.util.Objects.requireNonNullElse;

import io.skewctl.core.cluster.controllers.WorkloadState;
import io.skewctl.core.cost.Prices;
import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.plan.consolidate.CostReview;
import io.skewctl.core.policy.Consolidation;
import io.skewctl.core.report.SimulationReport;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries more nodes of each pool for the pods that a run leaves Pending. */
final class RoomSearch {
    private static final int MOST_POOLS = 6;
    private static final int MOST_NODES = 1_000;

    private final Run run;
    private final Prices prices;
    /** For each pool and type, one model in each zone. */
    private final List<List<Node>> pools;

    RoomSearch(Run run, Catalog catalog, Consolidation settings) {
        this.run = run;
        Snapshot snapshot = run.snapshot();
        prices = Prices.of(snapshot, catalog, settings);
        List<PodSpec> pending = snapshot.pods().stream()
                .filter(pod ->
                        pod.isWaiting() && !pod.isNodeBound() && run.workloads().containsKey(snapshot.workloadOf(pod)))
                .map(Pod::spec)
                .distinct()
                .toList();
        Map<List<String>, Map<String, Node>> byPool = new LinkedHashMap<>();
        snapshot.nodes().stream()
                .filter(node -> node.ready()
                        && !node.isControlPlane()
                        && !node.isVirtual()
                        && pending.stream().anyMatch(pod -> suits(node.twin(node.name()), pod)))
                .forEach(node -> byPool.computeIfAbsent(
                                List.of(node.pool(), requireNonNullElse(node.instanceType(), "")),
                                unused -> new TreeMap<>())
                        .putIfAbsent(requireNonNullElse(node.zone(), ""), node));
        pools = byPool.values().stream()
                .limit(MOST_POOLS)
                .map(zones -> List.copyOf(zones.values()))
                .toList();
    }

    /** The cheapest nodes with which no pod is left Pending. */
    Optional<SimulationReport.NodesNeeded> forAll() {
        return pools.stream()
                .flatMap(zones -> fewest(zones, 0).stream())
                .min(Comparator.comparingDouble(SimulationReport.NodesNeeded::hourlyCost));
    }

    /** The cheapest of the nodes that place the most pods, and what blocks the others however many nodes come. */
    Optional<SimulationReport.PartialRoom> forMost() {
        return pools.stream()
                .flatMap(zones -> forMost(zones).stream())
                .min(Comparator.comparingInt((SimulationReport.PartialRoom room) -> -room.placed())
                        .thenComparingDouble(room -> room.nodes().hourlyCost()));
    }

    private Optional<SimulationReport.PartialRoom> forMost(List<Node> zones) {
        // At the limit of the search, the rest may only need more nodes still.
        if (most(zones) == MOST_NODES) {
            return Optional.empty();
        }
        List<SimulationReport.BlockedPods> blocked = run.trial(
                NodeEdit.Add.of(zones, most(zones)),
                trial -> waiting(trial)
                        .map(entry -> new SimulationReport.BlockedPods(
                                entry.getKey().path(),
                                entry.getValue().pending(),
                                causeOf(trial, entry.getKey(), entry.getValue().obstacle(), zones)))
                        .toList());
        int left =
                blocked.stream().mapToInt(SimulationReport.BlockedPods::pending).sum();
        int placed = pending(run) - left;
        return left == 0 || placed <= 0
                ? Optional.empty()
                : fewest(zones, left).map(nodes -> new SimulationReport.PartialRoom(nodes, placed, blocked));
    }

    private static String causeOf(Run trial, Owner workload, @Nullable Obstacle obstacle, List<Node> zones) {
        List<PodSpec> specs = trial.cluster.workloads().podsOfWorkload(workload).stream()
                .filter(PlacedPod::isWaiting)
                .map(pod -> pod.podClass().spec())
                .toList();
        if (specs.stream().noneMatch(pod -> zones.stream().anyMatch(node -> suits(node.twin(node.name()), pod)))) {
            return "node constraints";
        }
        if (obstacle == null) {
            return "constraints";
        }
        return switch (obstacle.name()) {
            case "PodTopologySpread" -> obstacle.reason().contains(Node.ZONE) ? "zone spread" : "topology spread";
            case "InterPodAffinity" -> "pod affinity or anti-affinity";
            case "NodeResourcesFit" -> "requests";
            case "VolumeBinding", "VolumeZone", "VolumeRestrictions", "NodeVolumeLimits" -> "volumes";
            default -> "constraints";
        };
    }

    /** A DaemonSet's pod is for one node, so no other can take it. */
    private static Stream<Map.Entry<Owner, WorkloadState>> waiting(Run of) {
        return of.workloads().entrySet().stream()
                .filter(entry ->
                        !entry.getKey().is("DaemonSet") && entry.getValue().pending() > 0);
    }

    private static int pending(Run of) {
        return waiting(of).mapToInt(entry -> entry.getValue().pending()).sum();
    }

    private static boolean suits(Node node, PodSpec pod) {
        return pod.nodeConstraints().allows(node)
                && node.taints().stream().allMatch(taint -> !taint.isHard() || taint.isToleratedBy(pod.tolerations()));
    }

    private int most(List<Node> zones) {
        return Math.min(MOST_NODES, run.pending() + zones.size());
    }

    /** Doubles the number until at most {@code left} pods stay Pending, and then halves the difference. */
    private Optional<SimulationReport.NodesNeeded> fewest(List<Node> zones, int left) {
        int most = most(zones);
        int first = left == 0 ? tooFewByTotals(zones) : 0;
        if (first >= most) {
            return Optional.empty();
        }
        int tooFew = first;
        int enough = first + 1;
        while (enough(zones, enough, left).isEmpty()) {
            if (enough >= most) {
                return Optional.empty();
            }
            tooFew = enough;
            enough = Math.min(most, 2 * enough - first);
        }
        while (enough - tooFew > 1) {
            int middle = (tooFew + enough) / 2;
            if (enough(zones, middle, left).isPresent()) {
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return enough(zones, enough, left).filter(run.autoscalers::allowMore).map(this::needed);
    }

    /** So many nodes could not hold the Pending pods even if today's were empty. */
    private int tooFewByTotals(List<Node> zones) {
        Placement placement = run.cluster.placement();
        List<PlacedPod> pods = waiting(run)
                .flatMap(entry -> run.cluster.workloads().podsOfWorkload(entry.getKey()).stream())
                .filter(PlacedPod::isWaiting)
                .toList();
        double nodes = 0;
        for (int resource : List.of(NodeTable.CPU, NodeTable.MEMORY, NodeTable.PODS)) {
            String name = placement.nodes().resources().get(resource);
            double lacking = pods.stream()
                            .mapToDouble(pod -> pod.podClass().request(resource))
                            .sum()
                    - Arrays.stream(placement.nodes().allocatable(resource))
                            .asDoubleStream()
                            .sum();
            long largest = zones.stream()
                    .mapToLong(node -> node.allocatable().get(name))
                    .max()
                    .orElseThrow();
            nodes = Math.max(nodes, lacking / Math.max(1, largest) - 1);
        }
        return (int) nodes;
    }

    /** With fewer nodes than zones, which zones they are in may matter. */
    private Optional<List<Node>> enough(List<Node> zones, int count, int left) {
        return IntStream.range(0, count < zones.size() ? zones.size() : 1)
                .mapToObj(
                        first -> NodeEdit.Add.of(zones, first + count).models().subList(first, first + count))
                .filter(nodes -> run.trial(new NodeEdit.Add(nodes), RoomSearch::pending) <= left)
                .findFirst();
    }

    private SimulationReport.NodesNeeded needed(List<Node> nodes) {
        double hourly =
                nodes.stream().mapToDouble(node -> prices.of(node).hourly()).sum();
        Map<String, Long> like =
                nodes.stream().collect(Collectors.groupingBy(Node::name, TreeMap::new, Collectors.counting()));
        return new SimulationReport.NodesNeeded(
                nodes.size(),
                nodes.get(0).pool(),
                nodes.get(0).instanceType(),
                CostReview.round(hourly),
                CostReview.monthly(hourly),
                prices.of(nodes.get(0)).isEstimate(),
                like.entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + entry.getValue())
                        .toList());
    }
}
