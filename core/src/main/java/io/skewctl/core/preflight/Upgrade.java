package io.skewctl.core.preflight;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewctl.core.autoscaler.Autoscalers;
import io.skewctl.core.autoscaler.NoNode;
import io.skewctl.core.autoscaler.Supply;
import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.cluster.admission.PodFactory;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.model.OperatorBudget;
import io.skewctl.core.model.Taint;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.report.Preflight;
import io.skewctl.core.report.UpgradeMethod;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.TieBreaker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One playing of an upgrade, pool after pool. The cluster comes to rest between two rounds. */
final class Upgrade {

    /** The soft taint of a node that OpenShift has yet to update. */
    private static final Taint UPDATE_IN_PROGRESS = new Taint("UpdateInProgress", "", Taint.PREFER_NO_SCHEDULE);

    final Cluster cluster;
    final Drain drain;
    /** Null if none acts. */
    final @Nullable Autoscalers autoscalers;

    final List<Preflight.Round> rounds = new ArrayList<>();

    private final Placement placement;
    private final TieBreaker tieBreaker;

    private final BitSet awaitingUpdate = new BitSet();

    /** By node, the number of the one that replaces it. */
    private final int[] twins;

    /** {@code scheduler} has a spare node for each of the pools' nodes, named by {@link #twinOf}. */
    Upgrade(
            Scheduler scheduler,
            PodFactory factory,
            @Nullable Supply supply,
            Map<String, Optional<OperatorBudget>> operators,
            TieBreaker tieBreaker) {
        placement = scheduler.placement();
        this.tieBreaker = tieBreaker;
        cluster = new Cluster(scheduler, factory);
        cluster.runControllers(new PreferringUpdated(), SearchBudget.PODS_OF_AN_UPGRADE);
        drain = new Drain(cluster, operators);
        autoscalers = supply == null ? null : new Autoscalers(cluster, supply);
        if (autoscalers != null) {
            cluster.runAutoscaler(autoscalers);
        }
        twins = IntStream.range(0, placement.nodes().size())
                .map(node -> placement.nodes().numberOf(twinOf(placement.nodes().get(node))))
                .toArray();
    }

    static String twinOf(Node node) {
        return node.name() + "-new";
    }

    private int twin(int node) {
        return twins[node];
    }

    Upgrade run(List<PoolUpgrade> pools, NodeOrder order) {
        cluster.settle();
        pools.forEach(pool -> roll(pool, order.of(pool, placement, tieBreaker)));
        return this;
    }

    private void roll(PoolUpgrade pool, List<Integer> nodes) {
        UpgradeMethod method = pool.method();
        boolean eks = (method == UpgradeMethod.EKS && pool.maxSurge() > 0) || method == UpgradeMethod.EKS_MINIMAL;
        // EKS and AKS add their surge at the start, and the others one node for each that they take in hand.
        List<Integer> surge = eks || method == UpgradeMethod.AKS
                ? acrossZones(nodes).stream()
                        .limit(pool.maxSurge())
                        .map(this::twin)
                        .toList()
                : List.of();
        surge.forEach(this::join);
        cluster.settle();
        nodes.stream().filter(unused -> eks).forEach(node -> cluster.setCordoned(node, true));
        nodes.stream().filter(unused -> method == UpgradeMethod.OPENSHIFT).forEach(awaitingUpdate::set);
        for (List<Integer> batch : batches(nodes, pool)) {
            if (method == UpgradeMethod.KARPENTER && !pool.isInPlace() && launchInPlaceOf(batch, pool)) {
                cluster.settle();
                round(pool, batch, cluster::remove);
                continue;
            }
            if (!eks && !pool.isInPlace()) {
                batch.stream().limit(pool.maxSurge()).map(this::twin).forEach(this::join);
                cluster.settle();
            }
            round(pool, batch, node -> {
                if (pool.isInPlace() && placement.nodes().get(node).ready()) {
                    reboot(node);
                    return;
                }
                cluster.remove(node);
                join(twin(eks ? nextToReplace(node, nodes) : node));
            });
        }
        if (method == UpgradeMethod.AKS) {
            List<Integer> extra = surge.stream()
                    .filter(node -> nodes.stream()
                            .noneMatch(old ->
                                    twin(old) == node && !placement.present().get(old)))
                    .toList();
            if (!extra.isEmpty()) {
                round(pool, extra, cluster::remove);
            }
        }
    }

    /** Has Karpenter launch what the nodes' pods need. False if it does not, and each node is to get its like. */
    private boolean launchInPlaceOf(List<Integer> batch, PoolUpgrade pool) {
        NodePool nodePool = placement.snapshot().nodePoolOf(placement.nodes().get(batch.get(0)));
        if (autoscalers == null
                || nodePool == null
                || batch.stream()
                        .flatMap(node -> placement.podsToEvict(node).stream())
                        .anyMatch(pod -> cluster.whyUnmodelled(pod.podClass()).isPresent())) {
            return false;
        }
        if (nodePool.fixedSize()) {
            if (!autoscalers.allowMore(List.of(placement.nodes().get(batch.get(0))))) {
                drain.stall(
                        pool,
                        placement.nodes().numberOf(pool.nodes().get(0).name()),
                        "",
                        new Obstacle(
                                Code.NODE_POOL, "the limits of its static NodePool leave no room for a replacement"),
                        "Set limits.nodes above replicas.");
            }
            return false;
        }
        List<PlacedPod> stranded = autoscalers.launchInPlaceOf(batch);
        for (PlacedPod pod : stranded) {
            Optional<NoNode> why =
                    autoscalers.whyNoNode(pod.podClass()).stream().findFirst();
            drain.stall(
                    pool,
                    pod.node(),
                    placement.snapshot().workloadOf(pod.pod()).path(),
                    new Obstacle(
                            Code.NO_OTHER_NODE,
                            "its pod would fit on no other node, so Karpenter never replaces this one"
                                    + why.map(none -> ". " + none.cause()).orElse("")),
                    why.map(NoNode::fix)
                            .filter(fix -> !fix.isEmpty())
                            .orElse("Let a NodePool offer a node that suits the pod."));
        }
        return stranded.isEmpty();
    }

    private void round(PoolUpgrade pool, List<Integer> batch, IntConsumer drained) {
        int evictions = drain.evictions;
        int stalls = drain.stallCount;
        drain.mostPending = 0;
        batch.forEach(node -> cluster.setCordoned(node, true));
        batch.forEach(awaitingUpdate::clear);
        if (pool.drains()) {
            drain.run(batch, pool, drained);
        } else {
            batch.stream().flatMap(node -> cluster.pods().on(node).stream()).forEach(cluster.workloads()::disturb);
            batch.forEach(drained::accept);
        }
        cluster.settle();
        rounds.add(new Preflight.Round(
                pool.name(),
                batch.stream().map(placement.nodes()::name).toList(),
                drain.evictions - evictions,
                drain.mostPending,
                drain.stallCount > stalls));
    }

    private void reboot(int node) {
        cluster.reboot(node);
        cluster.setCordoned(node, false);
    }

    private void join(int node) {
        if (!placement.present().get(node)) {
            cluster.join(node);
        }
    }

    /** An Auto Scaling group keeps its zones as they were, so the next new node is in this one's zone if one is due there. */
    private int nextToReplace(int gone, List<Integer> nodes) {
        return nodes.stream()
                .filter(node -> !placement.present().get(twin(node)))
                .min(Comparator.comparing(node -> !zoneOf(node).equals(zoneOf(gone))))
                .orElse(gone);
    }

    private String zoneOf(int node) {
        return requireNonNullElse(placement.nodes().get(node).zone(), "");
    }

    /** The first node of each zone, then the second of each, and so on. */
    private List<Integer> acrossZones(List<Integer> nodes) {
        Map<String, Integer> seen = new HashMap<>();
        Map<Integer, Integer> rank = new HashMap<>();
        nodes.forEach(node -> rank.put(node, seen.merge(zoneOf(node), 1, Integer::sum)));
        return nodes.stream()
                .sorted(Comparator.comparing(node -> requireNonNull(rank.get(node))))
                .toList();
    }

    private List<List<Integer>> batches(List<Integer> nodes, PoolUpgrade pool) {
        List<List<Integer>> batches = new ArrayList<>();
        List<Integer> batch = new ArrayList<>();
        for (int node : nodes) {
            if (batch.size() == pool.atOnce()
                    || (!batch.isEmpty()
                            && pool.method() == UpgradeMethod.GKE
                            && !zoneOf(node).equals(zoneOf(batch.get(0))))) {
                batches.add(batch);
                batch = new ArrayList<>();
            }
            batch.add(node);
        }
        batches.add(batch);
        return batches;
    }

    /** A soft taint costs a node 300 points, which nearly always decides. So it is modelled as deciding. */
    private final class PreferringUpdated implements TieBreaker {
        @Override
        public int pick(int options) {
            return tieBreaker.pick(options);
        }

        @Override
        public int land(Scheduler scheduler, PodClass pod, BitSet feasible) {
            BitSet updated = (BitSet) feasible.clone();
            updated.andNot(awaitingUpdate);
            return tieBreaker.land(
                    scheduler,
                    pod,
                    updated.isEmpty()
                                    || UPDATE_IN_PROGRESS.isToleratedBy(
                                            pod.spec().tolerations())
                            ? feasible
                            : updated);
        }
    }
}
