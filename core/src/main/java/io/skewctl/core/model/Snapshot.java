package io.skewctl.core.model;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One cluster at one time. Everything is sorted by name, so nothing depends on the order of the input.
 *
 * @param pods in every phase; some may be bound to a node that is not in {@code nodes}
 * @param namespaces has an entry for every pod's namespace
 * @param controllers includes inferred ones for absent built-in owners
 * @param priorityClasses values by name
 * @param now the newest creation, heartbeat or condition time; the epoch if there is none
 * @param warnings what was missing or assumed, and what that does to the result
 */
public record Snapshot(
        List<Node> nodes,
        List<Pod> pods,
        Map<String, Namespace> namespaces,
        Map<Owner, Controller> controllers,
        List<DisruptionBudget> budgets,
        Storage storage,
        Devices devices,
        Map<String, NodePool> nodePools,
        Map<String, Integer> priorityClasses,
        Map<String, RuntimeClass> runtimeClasses,
        Map<Owner, VirtualMachine> virtualMachines,
        MeasuredUse use,
        ClusterSettings settings,
        Events events,
        Coverage coverage,
        Instant now,
        List<String> warnings) {
    /** Owner references can form a cycle; real chains are three long at most. */
    private static final int LONGEST_CHAIN = 8;

    public Namespace namespaceOf(Pod pod) {
        return requireNonNull(namespaces.get(pod.namespace()));
    }

    /** What admission adds to the pod's node selector: its namespace's, or else OpenShift's cluster-wide default. */
    public LabelSelector imposedSelector(Pod pod) {
        LabelSelector project = namespaceOf(pod).nodeSelector();
        ClusterSettings.OpenShiftScheduler cluster = settings.openShiftScheduler();
        if (project != null) {
            return project;
        }
        return cluster != null && !pod.isStatic() ? cluster.defaultNodeSelector() : LabelSelector.EVERYTHING;
    }

    public @Nullable NodePool nodePoolOf(Node node) {
        return nodePools.get(node.labels().getOrDefault(Node.KARPENTER_POOL, ""));
    }

    /** Whether the node's NodePool {@linkplain NodePool#isPacked is packed}. */
    public boolean isPacked(Node node) {
        NodePool pool = nodePoolOf(node);
        return pool != null && pool.isPacked();
    }

    public @Nullable Controller controllerOf(Pod pod) {
        return pod.controller() == null ? null : controllers.get(pod.controller());
    }

    public @Nullable VirtualMachine virtualMachineIn(Pod pod) {
        return pod.controller() == null ? null : virtualMachines.get(pod.controller());
    }

    /** Whether the pod's StatefulSet creates it only once every lower ordinal is Ready. */
    public boolean isOrderedReady(Pod pod) {
        Controller controller = controllerOf(pod);
        return controller != null
                && controller.ordinals() != null
                && controller.ordinals().orderedReady();
    }

    /** The top of the pod's chain of controllers, such as its Deployment. A pod without one stands for itself. */
    public Owner workloadOf(Pod pod) {
        Owner owner = pod.controller();
        if (owner == null || pod.isStatic()) {
            return new Owner("", "Pod", pod.namespace(), pod.name());
        }
        for (int depth = 0; depth < LONGEST_CHAIN; depth++) {
            Controller controller = controllers.get(owner);
            Owner above = controller == null ? null : controller.controller();
            // An operator may own many workloads, each with replicas of its own.
            if (above == null || !(owner.is("ReplicaSet") || owner.is("ReplicationController") || owner.is("Job"))) {
                break;
            }
            owner = above;
        }
        return owner;
    }

    public boolean runsClusterAutoscaler() {
        return settings.autoscaling().clusterAutoscaler() != null;
    }

    /** A managed control plane hides the program, so its pools and nodes tell. */
    public boolean runsKarpenter() {
        return !nodePools.isEmpty()
                || nodes.stream().anyMatch(node -> node.labels().containsKey(Node.KARPENTER_POOL));
    }

    /** The names of the node autoscalers that it runs. */
    public List<String> autoscalers() {
        List<String> names = new ArrayList<>();
        if (runsKarpenter()) {
            names.add(Autoscaling.Karpenter.NAME);
        }
        if (runsClusterAutoscaler()) {
            names.add(ClusterAutoscaler.NAME);
        }
        return List.copyOf(names);
    }

    /** A builder that starts with everything in this snapshot. */
    public SnapshotBuilder toBuilder() {
        return new SnapshotBuilder(nodes, pods, storage, settings, unused -> coverage, now)
                .namespaces(namespaces.values())
                .controllers(controllers.values())
                .budgets(budgets)
                .devices(devices)
                .nodePools(nodePools)
                .priorityClasses(priorityClasses)
                .runtimeClasses(runtimeClasses)
                .virtualMachines(virtualMachines)
                .use(use)
                .events(events)
                .warnings(warnings);
    }

    /** The same for only the objects other than pods, which is quick however many pods there are. */
    public SnapshotBuilder toBuilderWithoutPods() {
        return with(nodes, List.of()).toBuilder();
    }

    /** The same snapshot, with only these of its nodes and pods. */
    public Snapshot with(List<Node> someNodes, List<Pod> somePods) {
        return copy(someNodes, somePods, settings, now, warnings);
    }

    /** The same snapshot, with ages measured against another time. */
    public Snapshot at(Instant time) {
        return copy(nodes, pods, settings, time, warnings);
    }

    public Snapshot withWarnings(List<String> newWarnings) {
        return copy(nodes, pods, settings, now, List.copyOf(newWarnings));
    }

    public Snapshot with(ClusterSettings others) {
        return copy(nodes, pods, others, now, warnings);
    }

    private Snapshot copy(
            List<Node> someNodes,
            List<Pod> somePods,
            ClusterSettings newSettings,
            Instant time,
            List<String> newWarnings) {
        return new Snapshot(
                someNodes,
                somePods,
                namespaces,
                controllers,
                budgets,
                storage,
                devices,
                nodePools,
                priorityClasses,
                runtimeClasses,
                virtualMachines,
                use,
                newSettings,
                events,
                coverage,
                time,
                newWarnings);
    }

    /** Whether admission would refuse a pod that names the class. */
    public boolean lacksPriorityClass(String name) {
        return !name.isEmpty()
                && !name.startsWith(PodSpec.SYSTEM_PRIORITY_CLASS_PREFIX)
                && coverage.of("PriorityClass") == Coverage.Level.COMPLETE
                && !priorityClasses.containsKey(name);
    }

    /** Null if nothing shows it. Where the PriorityClasses were not captured, a pod of the class tells its value. */
    public @Nullable Integer priorityOf(String priorityClass) {
        Integer value = priorityClasses.getOrDefault(priorityClass, PodSpec.BUILT_IN_PRIORITIES.get(priorityClass));
        if (value != null) {
            return value;
        }
        if (priorityClass.startsWith(PodSpec.SYSTEM_PRIORITY_CLASS_PREFIX)) {
            return PodSpec.SYSTEM_CRITICAL;
        }
        return pods.stream()
                .map(Pod::spec)
                .filter(spec -> spec.priorityClassName().equals(priorityClass))
                .map(PodSpec::priority)
                .findFirst()
                .orElse(null);
    }
}
