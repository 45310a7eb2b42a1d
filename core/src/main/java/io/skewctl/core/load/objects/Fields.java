package io.skewctl.core.load.objects;

import io.skewctl.core.document.Projection;
import io.skewctl.core.load.fields.FieldTable;
import io.skewctl.core.load.fields.UnmodelledFields;
import io.skewctl.core.model.Annotations;
import io.skewctl.core.model.PodSecurity;
import java.util.regex.Pattern;

/** Every field of a snapshot that the model is made from, and that redaction keeps. See also {@link AppliedFields}. */
public final class Fields {
    /** The key of a redacted List under which skewctl keeps what the objects cannot show. */
    public static final String NOTE = "skewctl";

    /** Rises when a field is added whose absence has a meaning. Releases up to 0.2.0 kept edition 1. */
    public static final int EDITION = 2;

    static final String PROJECT_SELECTOR = "openshift.io/node-selector";
    static final String ADMISSION_SELECTOR = "scheduler.alpha.kubernetes.io/node-selector";
    public static final String REVISION = "deployment.kubernetes.io/revision";
    /** Marks a controller of a saved snapshot that was worked out from its pods. */
    public static final String INFERRED = "skewctl.io/inferred";

    static final String BIND_COMPLETED = "pv.kubernetes.io/bind-completed";
    static final String SELECTED_NODE = "volume.kubernetes.io/selected-node";
    static final String BETA_STORAGE_CLASS = "volume.beta.kubernetes.io/storage-class";
    static final String DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class";

    static final Pattern HOLDS_SCHEDULER_CONFIG = Pattern.compile("kind\"?\\s*:\\s*[\"']?KubeSchedulerConfiguration");
    static final Pattern HOLDS_DESCHEDULER_POLICY = Pattern.compile("kind\"?\\s*:\\s*[\"']?DeschedulerPolicy");

    static final Projection OBJECT = metadata(keep("name", "namespace", "resourceVersion", "creationTimestamp"));

    /** What a list says of itself. */
    public static final Projection LIST = metadata(keep("continue")).and(keep(NOTE));

    static final Projection OWNED =
            metadata(keep().with("ownerReferences", keep("apiVersion", "kind", "name", "controller")));
    private static final Projection TAINT = keep("key", "value", "effect");
    private static final Projection TOLERATION = TAINT.and(keep("operator", "tolerationSeconds"));
    private static final Projection REQUESTS_AND_LIMITS = keep("requests", "limits");

    /** The token's volume has another name in every pod, which would keep replicas from sharing a spec. */
    private static final Projection MOUNT =
            keep("name", "mountPath").withoutItems("mountPath", "/var/run/secrets/kubernetes.io/serviceaccount");

    private static final Projection CONTAINER = keep("name", "image", "restartPolicy")
            .with("volumeMounts", MOUNT)
            .with("restartPolicyRules", keep("action"))
            .with("resources", REQUESTS_AND_LIMITS)
            .with("ports", keep("containerPort", "hostPort", "hostIP", "protocol"));

    static final Projection CLAIM_SPEC = keep("storageClassName", "volumeAttributesClassName")
            .with("resources", keep().with("requests", keep("storage")));

    private static final Projection VOLUME = keep("name")
            .with("persistentVolumeClaim", keep("claimName"))
            .with("ephemeral", keep().with("volumeClaimTemplate", spec(CLAIM_SPEC)))
            .with("emptyDir", keep("medium"))
            .with("hostPath", keep())
            .with("gcePersistentDisk", keep("pdName", "readOnly"))
            .with("awsElasticBlockStore", keep("volumeID", "readOnly"))
            .with("iscsi", keep("iqn", "readOnly"))
            .with("rbd", keep("monitors", "pool", "image", "readOnly"));

    static final Projection POD_SPEC = keep("nodeName", "nodeSelector", "affinity", "topologySpreadConstraints")
            .and(keep("schedulerName", "priority", "priorityClassName", "preemptionPolicy", "hostNetwork", "overhead"))
            .and(keep("hostUsers", "runtimeClassName", "activeDeadlineSeconds"))
            .with("containers", CONTAINER)
            .with("initContainers", CONTAINER)
            .with("resources", REQUESTS_AND_LIMITS)
            .with("tolerations", TOLERATION)
            .with("volumes", VOLUME)
            .with("schedulingGates", keep())
            .with("resourceClaims", keep("name", "resourceClaimName", "resourceClaimTemplateName"))
            .and(FieldTable.markersOf("PodSpec"))
            .and(keep(UnmodelledFields.LISTED, PodSecurity.LISTED));

    private static final Projection CONTAINER_STATUS = keep("name", "allocatedResources", "restartCount")
            .with("resources", keep("requests"))
            .with("state", keep().with("waiting", keep("reason")).with("terminated", keep("reason", "exitCode")))
            .with("lastState", keep().with("terminated", keep("reason")));

    static final Projection POD_ANNOTATIONS = keep(Annotations.OF_PODS.toArray(String[]::new));

    static final Projection POD = metadata(
                    keep("uid", "labels", "deletionTimestamp").with("annotations", POD_ANNOTATIONS))
            .and(OWNED)
            .and(spec(POD_SPEC))
            .and(status(keep("phase", "reason", "qosClass", "startTime", "nominatedNodeName", "allocatedResources")
                    .with("resources", keep("requests"))
                    .with("conditions", keep("type", "status", "reason", "message", "lastTransitionTime"))
                    .with("containerStatuses", CONTAINER_STATUS)
                    .with("initContainerStatuses", CONTAINER_STATUS)
                    .with("ephemeralContainerStatuses", CONTAINER_STATUS)));

    static final Projection NODE = metadata(keep("uid", "labels", "deletionTimestamp"))
            .and(annotations(Annotations.OF_NODES.toArray(String[]::new)))
            .and(spec(keep("unschedulable", "podCIDR", "podCIDRs").with("taints", TAINT)))
            .and(status(keep("capacity", "allocatable", "declaredFeatures")
                    .with("conditions", keep("type", "status", "lastHeartbeatTime", "lastTransitionTime"))
                    .with("images", keep("names", "sizeBytes"))
                    .with("nodeInfo", keep("kubeletVersion"))));

    static final Projection RESOURCE_QUOTA = spec(keep("hard", "scopes", "scopeSelector"));

    static final Projection VERTICAL_POD_AUTOSCALER = spec(keep().with("targetRef", keep("kind", "name"))
                    .with("updatePolicy", keep("updateMode"))
                    .with(
                            "resourcePolicy",
                            keep().with(
                                            "containerPolicies",
                                            keep("containerName", "mode", "controlledResources", "controlledValues"))))
            .and(status(keep().with(
                            "recommendation",
                            keep().with("containerRecommendations", keep("containerName", "target")))));

    static final Projection BUDGET = metadata(keep("generation"))
            .and(spec(keep("selector", "minAvailable", "maxUnavailable", "unhealthyPodEvictionPolicy")))
            .and(status(keep(
                    "observedGeneration", "disruptionsAllowed", "currentHealthy", "desiredHealthy", "expectedPods")));

    static final Projection NAMESPACE = metadata(keep("uid", "labels"))
            .and(annotations(PROJECT_SELECTOR, ADMISSION_SELECTOR))
            .and(FieldTable.markersOf("Namespace"));
    static final Projection SERVICE = spec(keep("selector"));
    static final Projection LIMIT_RANGE = spec(
            keep().with("limits", keep("type", "defaultRequest", "default", "max", "min", "maxLimitRequestRatio")));
    static final Projection RUNTIME_CLASS = keep().with("overhead", keep("podFixed"))
            .with("scheduling", keep("nodeSelector").with("tolerations", TOLERATION));
    static final Projection PRIORITY_CLASS = keep("value", "globalDefault", "preemptionPolicy");

    static final Projection CLAIM = metadata(keep("deletionTimestamp"))
            .and(FieldTable.markersOf("PersistentVolumeClaim"))
            .and(annotations(BIND_COMPLETED, SELECTED_NODE, BETA_STORAGE_CLASS))
            .and(spec(CLAIM_SPEC.and(keep("volumeName", "accessModes", "volumeMode", "selector"))))
            .and(status(keep("phase")));

    static final Projection PERSISTENT_VOLUME = metadata(keep("labels", "deletionTimestamp"))
            .and(annotations(BETA_STORAGE_CLASS))
            .and(spec(keep("nodeAffinity", "storageClassName", "accessModes", "capacity", "volumeMode")
                    .with("claimRef", keep("namespace", "name"))
                    .with("csi", keep("driver"))
                    .and(StorageReader.MIGRATED_DRIVERS.keySet().stream()
                            .map(source -> keep().with(source, keep()))
                            .reduce(keep(), Projection::and))))
            .and(status(keep("phase")));

    static final Projection STORAGE_CLASS =
            annotations(DEFAULT_CLASS).and(keep("provisioner", "volumeBindingMode", "allowedTopologies"));
    static final Projection CSI_NODE = spec(keep().with("drivers", keep("name", "allocatable")));
    static final Projection CSI_DRIVER =
            spec(keep("attachRequired", "storageCapacity", "preventPodSchedulingIfMissing"));
    static final Projection CAPACITY = keep("storageClassName", "nodeTopology", "capacity", "maximumVolumeSize");
    static final Projection ATTACHMENT =
            spec(keep("nodeName", "attacher").with("source", keep("persistentVolumeName")));

    static final Projection NODE_POOL = status(keep().with("conditions", keep("type", "status")))
            .and(spec(keep("limits", "disruption", "replicas", "weight")
                    .with(
                            "template",
                            metadata(keep("labels"))
                                    .and(spec(keep(
                                                    "requirements",
                                                    "nodeClassRef",
                                                    "expireAfter",
                                                    "terminationGracePeriod")
                                            .with("taints", TAINT))))));

    static final Projection SCHEDULER = spec(keep("profile", "mastersSchedulable", "defaultNodeSelector"));
    static final Projection MACHINE_CONFIG_POOL = spec(keep("nodeSelector", "maxUnavailable", "paused"));
    static final Projection VIRTUAL_MACHINE_INSTANCE =
            spec(keep("evictionStrategy")).and(status(keep().with("conditions", keep("type", "status"))));

    static final Projection METRICS = keep("timestamp", "window", "usage").with("containers", keep("name", "usage"));

    static final Projection KUBE_DESCHEDULER =
            spec(keep("profiles", "profileCustomizations", "mode", "evictionLimits", "deschedulingIntervalSeconds"));

    static final Projection CONFIG_MAP = keep().with(
                    "data",
                    Projection.textsWhere(
                            text -> HOLDS_SCHEDULER_CONFIG.matcher(text).find()
                                    || HOLDS_DESCHEDULER_POLICY.matcher(text).find()));

    private Fields() {}

    static Projection keep(String... keys) {
        return Projection.of(keys);
    }

    static Projection metadata(Projection part) {
        return keep().with("metadata", part);
    }

    static Projection annotations(String... keys) {
        return metadata(keep().with("annotations", keep(keys)));
    }

    static Projection spec(Projection part) {
        return keep().with("spec", part);
    }

    static Projection status(Projection part) {
        return keep().with("status", part);
    }
}
