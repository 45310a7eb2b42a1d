package io.skewctl.core.disruption;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.model.Coverage;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.model.NodeGroup;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Requirement;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Storage;
import io.skewctl.core.model.Volume;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.rehearsal.Rehearsal;
import io.skewctl.core.report.Allow;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes that are needed for more than the pods that run on them: for redundancy, a volume or waiting work. */
public final class NeededNodes {
    private final Rehearsal rehearsal;
    private final Placement placement;
    private final NodeTable nodes;
    private final boolean keepsRedundancy;
    private final Map<String, Integer> minNodes;

    /** Worked out at once, before a plan's cordons make a node look unsuitable. */
    private final List<NodeMinimum> awaited;

    /** Null in a plan that removes no node, since it is slow to work out. */
    private final @Nullable WaitingWork waitingWork;

    /** Worked out when a node is first to go, since most plans remove none. */
    private @Nullable List<NodeMinimum> minimums;

    /** {@code minNodes} is by pool. Only a plan that {@code removesNodes} may ask what {@link #keeps} one. */
    public NeededNodes(
            Rehearsal rehearsal, EvictionProtections protections, Map<String, Integer> minNodes, boolean removesNodes) {
        this.rehearsal = rehearsal;
        this.minNodes = minNodes;
        placement = rehearsal.placement();
        nodes = placement.nodes();
        keepsRedundancy = !protections.allows(Allow.FEWER_DOMAINS);
        awaited = forPendingPods();
        waitingWork = removesNodes ? new WaitingWork(rehearsal.cluster(), protections) : null;
    }

    /** Why the node may not go from among these. */
    public Optional<Obstacle> keeps(int node, BitSet present) {
        BitSet remaining = (BitSet) present.clone();
        remaining.clear(node);
        return minimums().stream()
                .filter(minimum -> minimum.among().get(node) && !minimum.isMetBy(remaining))
                .map(NodeMinimum::obstacle)
                .findFirst()
                .or(() -> requireNonNull(waitingWork).keeps(node, present));
    }

    /** How many of these nodes, or of others like them, must be left if every other node stays. */
    public int fewestOf(List<Integer> group) {
        BitSet others = (BitSet) placement.present().clone();
        group.forEach(others::clear);
        return Math.min(
                group.size(),
                minimums().stream()
                        .filter(minimum -> group.stream().anyMatch(minimum.among()::get))
                        .mapToInt(minimum -> minimum.missingFrom(others))
                        .max()
                        .orElse(0));
    }

    /** The workloads that now have fewer nodes or zones to run on than a plan keeps by default. */
    public List<Owner> withLessRedundancy() {
        return keepsRedundancy
                ? List.of()
                : Redundancy.of(rehearsal).entrySet().stream()
                        .filter(entry -> !entry.getKey().isMetBy(placement.present()))
                        .flatMap(entry -> entry.getValue().stream())
                        .distinct()
                        .toList();
    }

    private List<NodeMinimum> minimums() {
        if (minimums == null) {
            minimums = Stream.of(
                            forLocalVolumes(),
                            awaited,
                            forPools(),
                            forGroups(),
                            keepsRedundancy ? Redundancy.of(rehearsal).keySet() : List.<NodeMinimum>of())
                    .flatMap(Collection::stream)
                    .toList();
        }
        return minimums;
    }

    /** No pod need be using it: its StatefulSet may be scaled to zero, or its CronJob between runs. */
    private List<NodeMinimum> forLocalVolumes() {
        Snapshot snapshot = placement.snapshot();
        Map<String, Integer> byHostname = new HashMap<>();
        for (int node = 0; node < snapshot.nodes().size(); node++) {
            byHostname.put(nodes.name(node), node);
            byHostname.put(nodes.get(node).labels().getOrDefault(Node.HOSTNAME, nodes.name(node)), node);
        }
        Set<String> ephemeral = snapshot.pods().stream()
                .flatMap(pod -> pod.spec().volumes().stream()
                        .filter(Volume.Ephemeral.class::isInstance)
                        .map(volume -> pod.id() + "-" + ((Volume.Ephemeral) volume).name()))
                .collect(Collectors.toSet());
        List<NodeMinimum> found = new ArrayList<>();
        for (Storage.PersistentVolume volume : snapshot.storage().volumes().values()) {
            BitSet hosts = new BitSet();
            namesIn(volume.nodeAffinity())
                    .map(byHostname::get)
                    .filter(Objects::nonNull)
                    .forEach(hosts::set);
            if (!hosts.isEmpty() && isBound(volume) && !ephemeral.contains(volume.claim())) {
                found.add(anyOf(hosts, Code.LOCAL_VOLUME, "it holds the data of the claim " + volume.claim()));
            }
        }
        return found;
    }

    /** Each driver has its own label for the node, so only the values tell a local volume from a zonal one. */
    private static Stream<String> namesIn(NodeConstraints affinity) {
        return Stream.ofNullable(affinity.required())
                .flatMap(List::stream)
                .flatMap(term -> Stream.concat(term.matchExpressions().stream(), term.matchFields().stream()))
                .filter(requirement -> requirement.operator() == Requirement.Operator.IN)
                .flatMap(requirement -> requirement.values().stream());
    }

    /** A Released volume still names its claim. */
    private boolean isBound(Storage.PersistentVolume volume) {
        Snapshot snapshot = placement.snapshot();
        if (volume.claim() == null) {
            return false;
        }
        Storage.Claim claim = snapshot.storage().claims().get(volume.claim());
        return claim == null
                ? snapshot.coverage().of("PersistentVolumeClaim") != Coverage.Level.COMPLETE
                : volume.name().equals(claim.volumeName());
    }

    private List<NodeMinimum> forPendingPods() {
        List<NodeMinimum> found = new ArrayList<>();
        Set<PodClass> seen = new HashSet<>();
        for (PlacedPod pod : placement.originals()) {
            if (!pod.pod().isWaiting()
                    || pod.pod().isNodeBound()
                    || pod.podClass().spec().isPlaceholder()) {
                continue;
            }
            BitSet wanted = new BitSet();
            if (pod.nominatedNode() != PlacedPod.NOWHERE) {
                wanted.set(pod.nominatedNode());
            } else if (seen.add(pod.podClass())) {
                wanted = rehearsal.scheduler().filter(pod.podClass()).suitable();
                pod.podClass().retainLargeEnough(wanted);
                wanted.andNot(nodes.virtual());
            }
            if (!wanted.get(0, placement.snapshot().nodes().size()).isEmpty()) {
                found.add(anyOf(wanted, Code.AWAITED, "the Pending pod " + pod + " is waiting for it"));
            }
        }
        return found;
    }

    private List<NodeMinimum> forPools() {
        return minNodes.entrySet().stream()
                .map(entry -> new NodeMinimum(
                        null,
                        nodes.where(node -> node.pool().equals(entry.getKey()) && node.ready() && !node.isVirtual()),
                        entry.getValue(),
                        new Obstacle(
                                Code.MIN_NODES,
                                "the policy keeps " + entry.getValue() + " Ready nodes in the pool " + entry.getKey())))
                .toList();
    }

    /** A node that a plan adds is of another type, and so of another group. */
    private List<NodeMinimum> forGroups() {
        List<NodeMinimum> found = new ArrayList<>();
        for (NodeGroup group : placement.snapshot().settings().autoscaling().groups()) {
            Integer min = group.min();
            if (min != null && min > 0) {
                BitSet members = new BitSet();
                group.members().stream()
                        .mapToInt(node -> nodes.numberOf(node.name()))
                        .filter(node -> node >= 0)
                        .forEach(members::set);
                found.add(new NodeMinimum(
                        null,
                        members,
                        min,
                        new Obstacle(Code.MIN_NODES, "the node group " + group.name() + " has a minimum of " + min)));
            }
        }
        return found;
    }

    private static NodeMinimum anyOf(BitSet among, Code code, String reason) {
        return new NodeMinimum(null, among, 1, new Obstacle(code, reason));
    }
}
