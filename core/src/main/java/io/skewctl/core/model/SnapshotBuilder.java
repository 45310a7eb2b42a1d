package io.skewctl.core.model;

import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Makes a {@link Snapshot} from objects in any order. It sorts them, infers absent owners, and gives every pod's
 * namespace an entry. Each setter replaces all the objects of its kind.
 */
public final class SnapshotBuilder {
    /** The order of {@link Pod#id}, without building an id for most comparisons. */
    private static final Comparator<Pod> BY_ID = (one, other) -> one.namespace().equals(other.namespace())
            ? one.name().compareTo(other.name())
            : one.id().compareTo(other.id());

    private ClusterSettings settings;
    private final Function<Map<Owner, Controller>, Coverage> coverage;
    private final Instant now;
    private List<Node> nodes;
    private List<Pod> pods;
    private Storage storage;
    private List<Namespace> namespaces = List.of();
    private List<Controller> controllers = List.of();
    private List<DisruptionBudget> budgets = List.of();
    private Map<String, NodePool> nodePools = Map.of();
    private Map<String, Integer> priorityClasses = Map.of();
    private Devices devices = Devices.NONE;
    private Map<String, RuntimeClass> runtimeClasses = Map.of();
    private Map<Owner, VirtualMachine> virtualMachines = Map.of();
    private MeasuredUse use = MeasuredUse.NONE;
    private Events events = Events.NONE;
    private List<String> warnings = List.of();

    /**
     * Starts with what every snapshot needs.
     *
     * @param pods whose replicas share their specs already, as the loader's do; pass any others to {@link #pods}
     * @param coverage is given the controllers, including the inferred ones
     */
    public SnapshotBuilder(
            List<Node> nodes,
            List<Pod> pods,
            Storage storage,
            ClusterSettings settings,
            Function<Map<Owner, Controller>, Coverage> coverage,
            Instant now) {
        this.nodes = List.copyOf(nodes);
        this.pods = List.copyOf(pods);
        this.storage = storage;
        this.settings = settings;
        this.coverage = coverage;
        this.now = now;
    }

    public SnapshotBuilder nodes(List<Node> all) {
        nodes = List.copyOf(all);
        return this;
    }

    /** Pods with equal specs get one instance of the spec, which the scheduler's caches rely on. */
    public SnapshotBuilder pods(List<Pod> all) {
        Map<PodSpec, PodSpec> byValue = new HashMap<>();
        // Hashing a spec is slow, so each instance is hashed once.
        IdentityHashMap<PodSpec, PodSpec> byInstance = new IdentityHashMap<>();
        pods = all.stream()
                .map(pod -> pod.withSpec(
                        byInstance.computeIfAbsent(pod.spec(), spec -> byValue.computeIfAbsent(spec, same -> same))))
                .toList();
        return this;
    }

    /** One that was inferred earlier is kept as it is. Leave it out to infer it again from the pods. */
    public SnapshotBuilder controllers(Collection<Controller> all) {
        controllers = List.copyOf(all);
        return this;
    }

    public SnapshotBuilder namespaces(Collection<Namespace> all) {
        namespaces = List.copyOf(all);
        return this;
    }

    public SnapshotBuilder budgets(List<DisruptionBudget> all) {
        budgets = List.copyOf(all);
        return this;
    }

    public SnapshotBuilder settings(ClusterSettings others) {
        settings = others;
        return this;
    }

    public SnapshotBuilder storage(Storage all) {
        storage = all;
        return this;
    }

    public SnapshotBuilder devices(Devices all) {
        devices = all;
        return this;
    }

    public SnapshotBuilder nodePools(Map<String, NodePool> byName) {
        nodePools = Collections.unmodifiableMap(new TreeMap<>(byName));
        return this;
    }

    public SnapshotBuilder priorityClasses(Map<String, Integer> valuesByName) {
        priorityClasses = Collections.unmodifiableMap(new TreeMap<>(valuesByName));
        return this;
    }

    public SnapshotBuilder runtimeClasses(Map<String, RuntimeClass> byName) {
        runtimeClasses = Collections.unmodifiableMap(new TreeMap<>(byName));
        return this;
    }

    public SnapshotBuilder virtualMachines(Map<Owner, VirtualMachine> all) {
        virtualMachines = Collections.unmodifiableMap(new TreeMap<>(all));
        return this;
    }

    public SnapshotBuilder use(MeasuredUse measured) {
        use = measured;
        return this;
    }

    public SnapshotBuilder events(Events all) {
        events = all;
        return this;
    }

    public SnapshotBuilder warnings(List<String> all) {
        warnings = List.copyOf(all);
        return this;
    }

    public Snapshot build() {
        List<Pod> sortedPods = sorted(pods, BY_ID);
        Map<Owner, Controller> byOwner = InferredOwners.complete(controllers, sortedPods);
        return new Snapshot(
                sorted(nodes, Comparator.comparing(Node::name)),
                sortedPods,
                namespacesWith(byOwner.keySet()),
                byOwner,
                sorted(budgets, Comparator.comparing(DisruptionBudget::id)),
                storage,
                devices,
                nodePools,
                priorityClasses,
                runtimeClasses,
                virtualMachines,
                use,
                settings,
                events,
                coverage.apply(byOwner),
                now,
                warnings);
    }

    private Map<String, Namespace> namespacesWith(Set<Owner> owners) {
        Map<String, Namespace> byName = new HashMap<>();
        namespaces.forEach(namespace -> byName.put(namespace.name(), namespace));
        pods.forEach(pod -> byName.computeIfAbsent(pod.namespace(), Namespace::named));
        owners.forEach(owner -> byName.computeIfAbsent(owner.namespace(), Namespace::named));
        return Collections.unmodifiableMap(new LinkedHashMap<>(new TreeMap<>(byName)));
    }

    private static <T> List<T> sorted(List<T> objects, Comparator<T> order) {
        return objects.stream().sorted(order).toList();
    }
}
