package io.skewctl.core.cost;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.measure.PeerGroup;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.model.Requirement;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Taint;
import io.skewctl.core.policy.Consolidation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The new nodes that each pool can have: what its NodePool allows, or what the catalog lists. */
public final class Offers {
    /** Labels in these domains come from the platform. Others reach a new node only through its NodePool. */
    private static final Pattern PLATFORM_LABEL =
            Pattern.compile("topology\\..*|[^/]*(kubernetes\\.io|k8s\\.io|k8s\\.aws|karpenter\\.[a-z.]+)/.*");

    private final Snapshot snapshot;
    private final Catalog catalog;
    private final Consolidation settings;
    private final Map<String, InstanceType> liveTypes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Nodes that a new one could stand in for. */
    private record Line(
            String pool, @Nullable String zone, @Nullable String arch, String capacityType, List<Taint> taints) {}

    private Offers(Snapshot snapshot, Catalog catalog, Consolidation settings) {
        this.snapshot = snapshot;
        this.catalog = catalog;
        this.settings = settings;
    }

    public static List<Offer> of(Snapshot snapshot, Catalog catalog, Consolidation settings) {
        return settings.replace() ? new Offers(snapshot, catalog, settings).list() : List.of();
    }

    private List<Offer> list() {
        Map<Line, List<Node>> lines = new LinkedHashMap<>();
        for (Node node : snapshot.nodes()) {
            if (node.instanceType() == null || !node.ready()) {
                continue;
            }
            // The least of a type, in case its nodes differ.
            liveTypes.merge(
                    node.instanceType(),
                    InstanceType.of(node),
                    (a, b) -> b.allocatable().memory() < a.allocatable().memory() ? b : a);
            if (!node.isControlPlane() && !node.isInfra()) {
                Line line = new Line(
                        node.pool(),
                        node.zone(),
                        node.labels().get(Node.ARCH),
                        Prices.capacityType(node),
                        PeerGroup.lastingTaints(node));
                lines.computeIfAbsent(line, unused -> new ArrayList<>()).add(node);
            }
        }
        Map<List<Object>, Offer> offers = new LinkedHashMap<>();
        lines.forEach((line, nodes) -> offersOf(line, nodes)
                .forEach(offer -> offers.putIfAbsent(
                        List.of(offer.node().labels(), offer.node().taints()), offer)));
        return List.copyOf(offers.values());
    }

    private List<Offer> offersOf(Line line, List<Node> nodes) {
        Node peer = nodes.get(0);
        NodePool pool = snapshot.nodePoolOf(peer);
        // Without its NodePool, nothing says what Karpenter may launch.
        if (pool == null
                && (peer.labels().containsKey(Node.KARPENTER_POOL)
                        || catalog.rows().isEmpty())) {
            return List.of();
        }
        Map<String, InstanceType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        catalog.rows()
                .forEach(row -> types.computeIfAbsent(
                        row.instanceType(), name -> liveTypes.getOrDefault(name, InstanceType.of(row, peer))));
        if (pool != null) {
            liveTypes.forEach(types::putIfAbsent);
        }
        // A pod limit is often the pool's own setting, so its own nodes speak for a type before any others.
        nodes.stream()
                .filter(node -> types.containsKey(requireNonNull(node.instanceType())))
                .map(InstanceType::of)
                .sorted(Comparator.comparingLong(type -> -type.allocatable().memory()))
                .forEach(type -> types.put(type.name(), type));
        Map<String, String> shared = sharedLabels(nodes, pool);
        List<Offer> offers = new ArrayList<>();
        for (InstanceType type : types.values()) {
            boolean sameArch =
                    type.arch() == null || line.arch() == null || type.arch().equals(line.arch());
            for (String capacityType : capacityTypes(line, type, pool)) {
                Node node = node(shared, type, capacityType, pool != null ? pool.taints() : line.taints());
                if ((sameArch || settings.changeArchitecture())
                        && isListed(type, line)
                        && (pool == null || allows(pool, node))) {
                    offers.add(new Offer(node, peer, type.estimated(), doubts(type)));
                }
            }
        }
        return offers;
    }

    private Set<String> capacityTypes(Line line, InstanceType type, @Nullable NodePool pool) {
        Set<String> capacityTypes = new TreeSet<>(Set.of(line.capacityType()));
        if (settings.changeCapacityType() && pool != null) {
            catalog.rowsOf(type.name()).stream()
                    .map(Catalog.Row::capacityType)
                    .filter(other ->
                            catalog.price(type.name(), other, line.zone()).isPresent())
                    .forEach(capacityTypes::add);
        }
        return capacityTypes;
    }

    /** A type that the catalog lists for other zones only is not to be had in this one. */
    private boolean isListed(InstanceType type, Line line) {
        List<Catalog.Row> rows = catalog.rowsOf(type.name());
        return rows.isEmpty()
                || rows.stream()
                        .anyMatch(row -> row.zone() == null || row.zone().equalsIgnoreCase(line.zone()));
    }

    private static Map<String, String> sharedLabels(List<Node> nodes, @Nullable NodePool pool) {
        Node first = nodes.get(0);
        Map<String, String> labels = new TreeMap<>(first.labels());
        nodes.forEach(node -> labels.entrySet().retainAll(node.labels().entrySet()));
        labels.entrySet()
                .removeIf(label -> InstanceType.isTypeLabel(label.getKey())
                        || label.getKey().equals(Node.HOSTNAME)
                        || (label.getValue().equals(first.name())
                                && !label.getValue().equals(first.pool())));
        if (pool != null) {
            labels.keySet()
                    .removeIf(key -> !PLATFORM_LABEL.matcher(key).matches()
                            && pool.requirements().stream()
                                    .noneMatch(requirement -> requirement.key().equals(key)));
            labels.putAll(pool.labels());
        }
        return labels;
    }

    private static Node node(Map<String, String> shared, InstanceType type, String capacityType, List<Taint> taints) {
        Map<String, String> labels = new TreeMap<>(shared);
        labels.putAll(type.labels());
        labels.put(Node.HOSTNAME, "new");
        labels.computeIfPresent(Prices.CAPACITY_TYPE, (key, old) -> capacityType);
        if (type.arch() != null) {
            labels.put(Node.ARCH, type.arch());
            labels.computeIfPresent("beta.kubernetes.io/arch", (key, old) -> type.arch());
        }
        return Node.fresh("new", labels, taints, type.capacity(), type.allocatable());
    }

    /** A requirement on a fact about the type that nothing tells us is not met. */
    private static boolean allows(NodePool pool, Node node) {
        return pool.requirements().stream()
                .allMatch(requirement -> requirement.matches(node.labels())
                        && (node.labels().containsKey(requirement.key())
                                || !InstanceType.isTypeLabel(requirement.key())
                                || requirement.operator() == Requirement.Operator.DOES_NOT_EXIST));
    }

    private static List<String> doubts(InstanceType type) {
        List<String> doubts = new ArrayList<>();
        if (type.estimated()) {
            doubts.add("No live node is of the type " + type.name() + ", so its allocatable is an estimate.");
        }
        if (type.estimated() && type.arch() == null) {
            doubts.add(
                    "The catalog gives no arch for " + type.name() + ", so it is taken to be the same as its pool's.");
        }
        return doubts;
    }
}
