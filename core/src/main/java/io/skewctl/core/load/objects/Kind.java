package io.skewctl.core.load.objects;

import io.skewctl.core.document.Projection;
import io.skewctl.core.model.Snapshot;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The kinds of object that skewctl reads, in the order that coverage shows them. */
public enum Kind {
    NODE("", "Node", Scope.CLUSTER, Category.BUILT_IN, Fields.NODE),
    POD("", "Pod", Scope.NAMESPACE, Category.BUILT_IN, Fields.POD),
    NAMESPACE("", "Namespace", Scope.CLUSTER, Category.BUILT_IN, Fields.NAMESPACE),
    SERVICE("", "Service", Scope.NAMESPACE, Category.BUILT_IN, Fields.SERVICE),
    LIMIT_RANGE("", "LimitRange", Scope.NAMESPACE, Category.BUILT_IN, Fields.LIMIT_RANGE),
    RESOURCE_QUOTA("", "ResourceQuota", Scope.NAMESPACE, Category.BUILT_IN, Fields.RESOURCE_QUOTA),
    DEPLOYMENT("apps", "Deployment", Scope.NAMESPACE, Category.CONTROLLER, WorkloadFields.CONTROLLER),
    REPLICA_SET("apps", "ReplicaSet", Scope.NAMESPACE, Category.CONTROLLER, WorkloadFields.CONTROLLER),
    REPLICATION_CONTROLLER(
            "", "ReplicationController", Scope.NAMESPACE, Category.CONTROLLER, WorkloadFields.CONTROLLER),
    STATEFUL_SET("apps", "StatefulSet", Scope.NAMESPACE, Category.CONTROLLER, WorkloadFields.CONTROLLER),
    DAEMON_SET("apps", "DaemonSet", Scope.NAMESPACE, Category.CONTROLLER, WorkloadFields.CONTROLLER),
    JOB("batch", "Job", Scope.NAMESPACE, Category.CONTROLLER, WorkloadFields.CONTROLLER),
    ROLLOUT("argoproj.io", "Rollout", Scope.NAMESPACE, Category.CUSTOM_CONTROLLER, WorkloadFields.ROLLOUT),
    DEPLOYMENT_CONFIG(
            "apps.openshift.io",
            "DeploymentConfig",
            Scope.NAMESPACE,
            Category.CUSTOM_CONTROLLER,
            WorkloadFields.DEPLOYMENT_CONFIG),
    CLONE_SET("apps.kruise.io", "CloneSet", Scope.NAMESPACE, Category.CUSTOM_CONTROLLER, WorkloadFields.CLONE_SET),
    BUDGET("policy", "PodDisruptionBudget", Scope.NAMESPACE, Category.BUILT_IN, Fields.BUDGET),
    PRIORITY_CLASS("scheduling.k8s.io", "PriorityClass", Scope.CLUSTER, Category.BUILT_IN, Fields.PRIORITY_CLASS),
    CLAIM("", "PersistentVolumeClaim", Scope.NAMESPACE, Category.BUILT_IN, Fields.CLAIM),
    PERSISTENT_VOLUME("", "PersistentVolume", Scope.CLUSTER, Category.BUILT_IN, Fields.PERSISTENT_VOLUME),
    STORAGE_CLASS("storage.k8s.io", "StorageClass", Scope.CLUSTER, Category.BUILT_IN, Fields.STORAGE_CLASS),
    CSI_NODE("storage.k8s.io", "CSINode", Scope.CLUSTER, Category.BUILT_IN, Fields.CSI_NODE),
    CSI_DRIVER("storage.k8s.io", "CSIDriver", Scope.CLUSTER, Category.BUILT_IN, Fields.CSI_DRIVER),
    CAPACITY("storage.k8s.io", "CSIStorageCapacity", Scope.NAMESPACE, Category.BUILT_IN, Fields.CAPACITY),
    ATTACHMENT("storage.k8s.io", "VolumeAttachment", Scope.CLUSTER, Category.BUILT_IN, Fields.ATTACHMENT),
    NODE_POOL("karpenter.sh", "NodePool", Scope.CLUSTER, Category.EXTRA, Fields.NODE_POOL),
    NODE_CLAIM("karpenter.sh", "NodeClaim", Scope.CLUSTER, Category.EXTRA, AutoscalerFields.NODE_CLAIM),
    EC2_NODE_CLASS("karpenter.k8s.aws", "EC2NodeClass", Scope.CLUSTER, Category.EXTRA, AutoscalerFields.NODE_CLASS),
    AUTO_MODE_NODE_CLASS("eks.amazonaws.com", "NodeClass", Scope.CLUSTER, Category.EXTRA, AutoscalerFields.NODE_CLASS),
    AKS_NODE_CLASS("karpenter.azure.com", "AKSNodeClass", Scope.CLUSTER, Category.EXTRA, AutoscalerFields.NODE_CLASS),
    CLUSTER_AUTOSCALER(
            "autoscaling.openshift.io",
            "ClusterAutoscaler",
            Scope.CLUSTER,
            Category.EXTRA,
            AutoscalerFields.CLUSTER_AUTOSCALER),
    MACHINE_AUTOSCALER(
            "autoscaling.openshift.io",
            "MachineAutoscaler",
            Scope.NAMESPACE,
            Category.EXTRA,
            AutoscalerFields.MACHINE_AUTOSCALER),
    MACHINE_SET("machine.openshift.io", "MachineSet", Scope.NAMESPACE, Category.EXTRA, AutoscalerFields.MACHINE_SET),
    VERTICAL_POD_AUTOSCALER(
            "autoscaling.k8s.io",
            "VerticalPodAutoscaler",
            Scope.NAMESPACE,
            Category.EXTRA,
            Fields.VERTICAL_POD_AUTOSCALER),
    HORIZONTAL_POD_AUTOSCALER(
            "autoscaling",
            "HorizontalPodAutoscaler",
            Scope.NAMESPACE,
            Category.EXTRA,
            WorkloadFields.HORIZONTAL_POD_AUTOSCALER),
    RUNTIME_CLASS("node.k8s.io", "RuntimeClass", Scope.CLUSTER, Category.EXTRA, Fields.RUNTIME_CLASS),
    DEVICE_CLASS("resource.k8s.io", "DeviceClass", Scope.CLUSTER, Category.EXTRA, DeviceFields.DEVICE_CLASS),
    RESOURCE_SLICE("resource.k8s.io", "ResourceSlice", Scope.CLUSTER, Category.EXTRA, DeviceFields.SLICE),
    RESOURCE_CLAIM("resource.k8s.io", "ResourceClaim", Scope.NAMESPACE, Category.EXTRA, DeviceFields.CLAIM),
    RESOURCE_CLAIM_TEMPLATE(
            "resource.k8s.io", "ResourceClaimTemplate", Scope.NAMESPACE, Category.EXTRA, DeviceFields.TEMPLATE),
    POD_METRICS("metrics.k8s.io", "PodMetrics", Scope.NAMESPACE, Category.EXTRA, Fields.METRICS),
    NODE_METRICS("metrics.k8s.io", "NodeMetrics", Scope.CLUSTER, Category.EXTRA, Fields.METRICS),
    SCHEDULER("config.openshift.io", "Scheduler", Scope.CLUSTER, Category.EXTRA, Fields.SCHEDULER),
    MACHINE_CONFIG_POOL(
            "machineconfiguration.openshift.io",
            "MachineConfigPool",
            Scope.CLUSTER,
            Category.EXTRA,
            Fields.MACHINE_CONFIG_POOL),
    KUBE_DESCHEDULER(
            "operator.openshift.io", "KubeDescheduler", Scope.NAMESPACE, Category.EXTRA, Fields.KUBE_DESCHEDULER),
    VIRTUAL_MACHINE_INSTANCE(
            "kubevirt.io", "VirtualMachineInstance", Scope.NAMESPACE, Category.EXTRA, Fields.VIRTUAL_MACHINE_INSTANCE),
    EVENT("", "Event", Scope.NAMESPACE, Category.EXTRA, EventReader.FIELDS),
    CONFIG_MAP("", "ConfigMap", Scope.NAMESPACE, Category.EXTRA, Fields.CONFIG_MAP);

    private enum Scope {
        CLUSTER,
        NAMESPACE
    }

    private enum Category {
        /** Built in, and makes pods. */
        CONTROLLER,
        /** Makes pods, and only the capture script asks for it. */
        CUSTOM_CONTROLLER,
        BUILT_IN,
        /** Only the capture script asks for it. */
        EXTRA
    }

    private static final Map<String, Kind> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toMap(Kind::toString, kind -> kind));

    private static final Map<String, Kind> BY_RESOURCE = byResource();

    /** What to keep of an object whose kind is still to come. */
    public static final Projection ANY =
            Arrays.stream(values()).map(Kind::fields).reduce(Fields.LIST, Projection::and);

    private final String group;
    private final String kindName;
    private final Scope scope;
    private final Category category;

    @SuppressWarnings("ImmutableEnumChecker") // A projection never changes once built.
    private final Projection fields;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Projection typedFields;

    Kind(String group, String kindName, Scope scope, Category category, Projection fields) {
        this.group = group;
        this.kindName = kindName;
        this.scope = scope;
        this.category = category;
        this.fields = Fields.OBJECT.and(fields);
        typedFields = this.fields.and(Projection.of("apiVersion", "kind"));
    }

    /** Null for any other kind, such as Longhorn's {@code Node}. Without an API version, the name decides. */
    public static @Nullable Kind of(@Nullable String apiVersion, String name) {
        Kind kind = BY_NAME.get(name);
        return kind != null && (apiVersion == null || kind.group.equals(groupOf(apiVersion))) ? kind : null;
    }

    /**
     * The kind that a file or directory is named after, such as {@code storage-classes}, {@code pvcs} or {@code
     * nodepools.karpenter.sh}. With no group here or in the name, the name decides.
     */
    public static @Nullable Kind ofResource(String name, @Nullable String group) {
        int dot = name.indexOf('.');
        String resource = dot < 0 ? name : name.substring(0, dot);
        String wanted = dot < 0 ? group : name.substring(dot + 1);
        Kind kind = BY_RESOURCE.get(resource.replace("-", "").toLowerCase(Locale.ROOT));
        if (POD_METRICS.group.equals(wanted) && (kind == POD || kind == NODE)) {
            // The metrics API calls its resources pods and nodes too.
            return kind == POD ? POD_METRICS : NODE_METRICS;
        }
        return kind != null && (wanted == null || kind.group.equals(wanted)) ? kind : null;
    }

    private static Map<String, Kind> byResource() {
        Map<String, Kind> kinds = new HashMap<>();
        for (Kind kind : values()) {
            kinds.put(kind.resource(), kind);
        }
        Map.of("node", NODE, "pod", POD, "pdb", BUDGET, "pv", PERSISTENT_VOLUME, "pvc", CLAIM)
                .forEach((name, kind) -> {
                    kinds.put(name, kind);
                    kinds.put(name + "s", kind);
                });
        return kinds;
    }

    static String groupOf(String apiVersion) {
        String group = apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
        // Workloads were served from "extensions" before they moved to "apps".
        return group.equals("extensions") ? "apps" : group;
    }

    String group() {
        return group;
    }

    public String apiVersion() {
        return group.isEmpty() ? "v1" : group + (this == ROLLOUT || this == CLONE_SET ? "/v1alpha1" : "/v1");
    }

    public Projection fields() {
        return fields;
    }

    /** With {@code apiVersion} and {@code kind}. */
    Projection typedFields() {
        return typedFields;
    }

    /** Whether it is read as a {@code Controller}. */
    public boolean isController() {
        return category == Category.CONTROLLER || category == Category.CUSTOM_CONTROLLER;
    }

    /** Whether it is a kind of workload or device that not every cluster has, and no pod of the snapshot uses one. */
    public boolean isUnusedIn(Snapshot snapshot) {
        if (group.equals(RESOURCE_CLAIM.group)) {
            return snapshot.pods().stream().noneMatch(pod -> pod.spec().claimsDevices());
        }
        return (category == Category.CUSTOM_CONTROLLER || this == VIRTUAL_MACHINE_INSTANCE)
                && snapshot.pods().stream()
                        .map(snapshot::workloadOf)
                        .noneMatch(owner ->
                                owner.kind().equals(kindName) && owner.group().equals(group));
    }

    /** Whether its selector is a plain map of labels. */
    public boolean selectsByLabels() {
        return this == REPLICATION_CONTROLLER || this == DEPLOYMENT_CONFIG;
    }

    public boolean isNamespaced() {
        return scope == Scope.NAMESPACE;
    }

    /** Whether {@link Capture#COMMAND} asks for it. */
    public boolean isCaptured() {
        return category == Category.CONTROLLER || category == Category.BUILT_IN;
    }

    /** Such as {@code StorageClasses}. */
    public String plural() {
        return kindName.endsWith("Metrics") ? kindName : regularPlural();
    }

    private String regularPlural() {
        return kindName.replaceFirst("y$", "ie").replaceFirst("s$", "se") + "s";
    }

    /** Such as {@code storageclasses}. */
    public String resource() {
        return regularPlural().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return kindName;
    }
}
