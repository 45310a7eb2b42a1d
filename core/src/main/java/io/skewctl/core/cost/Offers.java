package io.skewctl.core.cost;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.measure.PeerGroup;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.model.Platform;
import io.skewctl.core.model.Requirement;
import io.skewctl.core.model.Resources;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Taint;
import io.skewctl.core.policy.Consolidation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The new nodes that each pool can have: the catalog's types or else the built-in ones, as far as its NodePool allows. */
public final class Offers {

    private final Snapshot snapshot;
    private final Catalog catalog;
    private final Consolidation settings;
    private final Prices prices;
    private final UnknownLabels unknownLabels;
    private final Map<String, NominalSize> catalogSizes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Set<String>> typesByPool = new HashMap<>();
    private final Map<String, InstanceType> liveTypes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Nodes that a new one could stand in for. */
    record NodeShape(
            String pool,
            @Nullable String zone,
            @Nullable String arch,
            boolean windows,
            String capacityType,
            List<Taint> taints) {
        static NodeShape of(Node node) {
            return new NodeShape(
                    node.pool(),
                    node.zone(),
                    node.arch(),
                    node.runsWindows(),
                    node.capacityType(),
                    PeerGroup.lastingTaints(node));
        }
    }

    Offers(Snapshot snapshot, Catalog catalog, Consolidation settings) {
        this.snapshot = snapshot;
        this.catalog = catalog;
        this.settings = settings;
        unknownLabels = new UnknownLabels(snapshot);
        // Rates cannot tell a plain type from a dear one of the same size, so built-in types are compared by list
        // price.
        prices = Prices.of(snapshot, catalog, catalog.rows().isEmpty() ? Consolidation.DEFAULT : settings);
        catalog.rows()
                .forEach(row ->
                        NominalSize.of(row, catalog).ifPresent(size -> catalogSizes.putIfAbsent(size.name(), size)));
        liveNodes()
                .map(InstanceType::of)
                .forEach(type ->
                        // Nodes of one type may differ, so take the smallest.
                        liveTypes.merge(
                                type.name(),
                                type,
                                (a, b) -> b.allocatable().memory()
                                                < a.allocatable().memory()
                                        ? b
                                        : a));
        liveNodes()
                .forEach(node -> typesByPool
                        .computeIfAbsent(node.pool(), unused -> new HashSet<>())
                        .add(requireNonNull(node.instanceType())));
    }

    private Stream<Node> liveNodes() {
        return snapshot.nodes().stream()
                .filter(node -> node.instanceType() != null && node.ready() && !node.isVirtual());
    }

    public static List<Offer> of(Snapshot snapshot, Catalog catalog, Consolidation settings) {
        return settings.replace() ? new Offers(snapshot, catalog, settings).list(null) : List.of();
    }

    /** A type that the user has named, once for each zone of the pool. */
    public static List<Offer> ofType(
            Snapshot snapshot, Catalog catalog, Consolidation settings, String pool, String type) {
        return new Offers(snapshot, catalog, settings)
                .list(type).stream()
                        .filter(offer -> offer.peer().pool().equals(pool))
                        .toList();
    }

    /** Only the named type, if there is one, whether or not a plan would choose it. */
    List<Offer> list(@Nullable String named) {
        Map<NodeShape, List<Node>> lines = new LinkedHashMap<>();
        liveNodes()
                .filter(node -> !node.isControlPlane() && !node.isInfra())
                .forEach(node -> lines.computeIfAbsent(NodeShape.of(node), unused -> new ArrayList<>())
                        .add(node));
        if (named != null) {
            return lines.entrySet().stream()
                    .flatMap(
                            line -> offersOf(
                                    line.getKey(),
                                    line.getValue(),
                                    snapshot.nodePoolOf(line.getValue().get(0)),
                                    named)
                                    .stream())
                    .toList();
        }
        lines.values().removeIf(nodes -> !takesNewNodes(nodes.get(0)));
        if (lines.isEmpty()) {
            return List.of();
        }
        Shortlist shortlist = new Shortlist(snapshot, prices);
        Map<List<Object>, Offer> offers = new LinkedHashMap<>();
        lines.forEach((line, nodes) -> {
            NodePool pool = snapshot.nodePoolOf(nodes.get(0));
            shortlist
                    .of(offersOf(line, nodes, pool, null), pool == null ? Resources.NONE : pool.limits())
                    .forEach(offer -> offers.putIfAbsent(
                            List.of(offer.node().labels(), offer.node().taints()), offer));
        });
        return List.copyOf(offers.values());
    }

    private boolean takesNewNodes(Node peer) {
        // Without its NodePool, nothing says what Karpenter may launch.
        NodePool pool = snapshot.nodePoolOf(peer);
        return peer.labels().containsKey(Node.KARPENTER_POOL)
                ? pool != null && pool.ready()
                : settings.newTypes() || !catalog.rows().isEmpty();
    }

    private List<Offer> offersOf(NodeShape line, List<Node> nodes, @Nullable NodePool pool, @Nullable String named) {
        Node peer = nodes.get(0);
        Map<String, String> shared = sharedLabels(nodes, pool);
        TypeClasses classes =
                new TypeClasses(typesByPool.getOrDefault(line.pool(), Set.of()), pool, settings.alsoOffer());
        Set<String> capacityTypes = new TreeSet<>(Set.of(line.capacityType()));
        if (settings.changeCapacityType() && pool != null && shared.containsKey(Node.CAPACITY_TYPE)) {
            capacityTypes.addAll(List.of(Catalog.ON_DEMAND, Catalog.SPOT));
            catalog.rows().forEach(row -> capacityTypes.add(row.capacityType()));
        }
        List<Offer> offers = new ArrayList<>();
        for (InstanceType type : typesFor(line, nodes, pool)) {
            boolean sameArch =
                    type.arch() == null || line.arch() == null || type.arch().equals(line.arch());
            boolean wanted = named != null
                    ? type.name().equalsIgnoreCase(named)
                    : (sameArch || settings.changeArchitecture()) && classes.admit(type);
            if (!wanted || !isListed(type, line.zone())) {
                continue;
            }
            for (String capacityType : capacityTypes) {
                Node node = node(shared, type, capacityType, pool != null ? pool.taints() : line.taints());
                if ((pool == null || allows(pool, node))
                        && (capacityType.equals(line.capacityType()) || prices.listsCapacityTypeOf(node))) {
                    offers.add(new Offer(node, peer, type.estimated(), doubts(type, peer)));
                }
            }
        }
        return offers;
    }

    /** A live node speaks for its type before any list. */
    Collection<InstanceType> typesFor(NodeShape line, List<Node> nodes, @Nullable NodePool pool) {
        Node peer = nodes.get(0);
        Platform platform = platformOf(peer);
        boolean builtIn = catalog.rows().isEmpty();
        Map<String, InstanceType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        LocalDisk disk = new LocalDisk(nodes);
        Set<String> unknown = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (NominalSize size : builtIn ? builtInSizes(line, peer) : catalogSizes.values()) {
            // With no label for it, nothing shows that the pods would run on another architecture than the peer's.
            if (line.arch() != null || settings.changeArchitecture() || hasArchOf(peer, size, builtIn)) {
                InstanceType type = size.beside(peer, platform, disk);
                types.put(size.name(), type);
                if (type.allocatable().pods() == 0 || unknownLabels.matterTo(size, type, peer)) {
                    unknown.add(size.name());
                }
            }
        }
        liveTypes.forEach((name, type) -> {
            if (types.containsKey(name)
                    || (builtIn ? pool != null : !catalog.rowsOf(name).isEmpty())) {
                types.merge(name, type, (listed, live) -> live.orLabelsOf(listed));
            }
        });
        // A pod limit is often set for each pool, so prefer the pool's own nodes of this type.
        nodes.stream()
                .filter(node -> builtIn || types.containsKey(requireNonNull(node.instanceType())))
                .map(InstanceType::of)
                .sorted(Comparator.comparingLong(type -> -type.allocatable().memory()))
                .forEach(type -> types.put(type.name(), type));
        types.values().removeIf(type -> type.estimated() && unknown.contains(type.name()));
        return types.values();
    }

    /** Goes by the peer's instance type. Where that tells nothing, a catalog that the user gave is trusted. */
    private static boolean hasArchOf(Node peer, NominalSize size, boolean builtIn) {
        return PriceList.type(requireNonNull(peer.instanceType()))
                .filter(unused -> size.arch() != null)
                .map(type -> type.arch().equals(size.arch()))
                .orElse(!builtIn);
    }

    private Platform platformOf(Node peer) {
        return snapshot.settings().openShift()
                ? Platform.OPENSHIFT
                : Platform.of(peer)
                        .or(() -> Cloud.of(peer).map(cloud -> cloud.platform))
                        .orElse(Platform.EKS);
    }

    /** None where list prices cannot be set against the peer's: for Windows, a reservation or a type that is not listed. */
    private static List<NominalSize> builtInSizes(NodeShape line, Node peer) {
        if (line.windows()
                || line.capacityType().equals("reserved")
                || PriceList.type(requireNonNull(peer.instanceType())).isEmpty()) {
            return List.of();
        }
        return Cloud.of(peer).stream()
                .flatMap(cloud ->
                        PriceList.soldIn(cloud, coveredRegion(cloud, peer).orElse(cloud.usualRegion)).stream())
                .map(NominalSize::of)
                .toList();
    }

    private static Optional<String> coveredRegion(Cloud cloud, Node node) {
        return cloud.regionOf(node).filter(region -> PriceList.covers(cloud, region));
    }

    /** A type that the catalog lists for other zones only is not to be had in this one. */
    boolean isListed(InstanceType type, @Nullable String zone) {
        List<Catalog.Row> rows = catalog.rowsOf(type.name());
        return rows.isEmpty()
                || rows.stream()
                        .anyMatch(row -> row.zone() == null || row.zone().equalsIgnoreCase(zone));
    }

    static Map<String, String> sharedLabels(List<Node> nodes, @Nullable NodePool pool) {
        Node first = nodes.get(0);
        Map<String, String> labels = new TreeMap<>(first.labels());
        nodes.forEach(node -> labels.entrySet().retainAll(node.labels().entrySet()));
        labels.entrySet()
                .removeIf(label -> Platform.isTypeLabel(label.getKey())
                        || label.getKey().equals(Node.HOSTNAME)
                        || (label.getValue().equals(first.name())
                                && !label.getValue().equals(first.pool())));
        if (pool != null) {
            labels.keySet()
                    .removeIf(key -> !Platform.setsLabel(key)
                            && pool.requirements().stream()
                                    .noneMatch(requirement -> requirement.key().equals(key)));
            labels.putAll(pool.labels());
        }
        return labels;
    }

    static Node node(Map<String, String> shared, InstanceType type, String capacityType, List<Taint> taints) {
        Map<String, String> labels = new TreeMap<>(shared);
        labels.putAll(type.labels());
        labels.put(Node.HOSTNAME, "new");
        if (!capacityType.equals(labels.getOrDefault(Node.CAPACITY_TYPE, capacityType))) {
            labels.put(Node.CAPACITY_TYPE, capacityType);
            // AKS repeats these values in its own labels.
            boolean spot = capacityType.equals(Catalog.SPOT);
            labels.computeIfPresent("kubernetes.azure.com/priority", (key, old) -> spot ? "spot" : "regular");
            labels.remove("kubernetes.azure.com/scalesetpriority");
            if (spot && labels.containsKey("kubernetes.azure.com/cluster")) {
                labels.put("kubernetes.azure.com/scalesetpriority", "spot");
            }
        }
        if (type.arch() != null) {
            labels.put(Node.ARCH, type.arch());
            labels.computeIfPresent("beta.kubernetes.io/arch", (key, old) -> type.arch());
        }
        return Node.fresh("new", labels, taints, type.capacity(), type.allocatable());
    }

    /** A requirement on a fact about the type that nothing tells us is not met. */
    static boolean allows(NodePool pool, Node node) {
        return node.labels().entrySet().containsAll(pool.labels().entrySet())
                && pool.requirements().stream()
                        .allMatch(requirement -> requirement.matches(node.labels())
                                && (node.labels().containsKey(requirement.key())
                                        || !Platform.isTypeLabel(requirement.key())
                                        || requirement.operator() == Requirement.Operator.DOES_NOT_EXIST));
    }

    List<String> doubts(InstanceType type, Node peer) {
        List<String> doubts = new ArrayList<>();
        if (type.estimated()) {
            doubts.add("No live node is of the type " + type.name() + ", so its allocatable is an estimate.");
        }
        if (type.estimated()
                && !snapshot.storage()
                        .attachLimits()
                        .getOrDefault(peer.name(), Map.of())
                        .isEmpty()) {
            doubts.add("How many volumes a node of a new type can attach is estimated from the live nodes' limits.");
        }
        if (type.estimated() && catalog.rows().isEmpty()) {
            boolean covered =
                    Cloud.of(peer).flatMap(cloud -> coveredRegion(cloud, peer)).isPresent();
            doubts.add("The built-in prices do not say which " + (covered ? "zones" : "regions and zones")
                    + " have a type. Check that the new nodes' types are sold in yours.");
        }
        if (type.estimated() && type.arch() == null) {
            doubts.add(
                    "The catalog gives no arch for " + type.name() + ", so it is taken to be the same as its pool's.");
        }
        return doubts;
    }
}
