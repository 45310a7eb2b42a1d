package io.skewctl.core.load.objects;

import io.skewctl.core.document.Mapping;
import io.skewctl.core.document.Selectors;
import io.skewctl.core.document.Value;
import io.skewctl.core.load.fields.FieldTable;
import io.skewctl.core.load.fields.UnmodelledFields;
import io.skewctl.core.model.Demand;
import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.model.NodeFeature;
import io.skewctl.core.model.PodSecurity;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.SecurityCheck;
import io.skewctl.core.model.Toleration;
import io.skewctl.core.model.Volume;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads pod specs, each distinct one once, so that replicas share an instance. */
public final class PodSpecs {
    private static final List<String> DEMAND_FIELDS =
            List.of("containers", "initContainers", "resources", "overhead", "hostNetwork");

    private record Key(
            Mapping fields,
            List<Volume> volumes,
            Object affinityContext,
            List<String> unmodelled,
            Set<SecurityCheck> failed) {}

    final Interner interner;
    private final Map<Key, PodSpec> specs = new HashMap<>();
    private final Set<PodSpec> withoutPriority = Collections.newSetFromMap(new IdentityHashMap<>());

    // The pods of a DaemonSet or StatefulSet differ in one field, and still share the others.
    private final Map<Object, Object> parts = new HashMap<>();
    private final Map<List<Object>, Demand> demands = new HashMap<>();
    private final Map<Object, List<Toleration>> tolerations = new HashMap<>();
    private final Map<PodSecurity, PodSecurity> securities = new HashMap<>();

    public PodSpecs(Interner interner) {
        this.interner = interner;
    }

    PodSpec read(Value spec, String namespace, Map<String, String> labels, Value annotations) {
        Mapping fields = new Mapping();
        spec.forEach((name, value) -> {
            if (!name.equals("nodeName") && !name.equals("volumes")) {
                fields.add(name, value.tree());
            }
        });
        List<Volume> volumes = volumes(spec);
        Object context = PodAffinityReader.context(spec.get("affinity"), namespace, labels);
        // Those outside the volumes are in the key already, and are looked for once for all replicas.
        List<String> unmodelled = UnmodelledFields.of("Volume", spec.get("volumes"));
        Set<SecurityCheck> failed = SecurityChecks.ofVolumesAndAnnotations(spec, annotations);
        PodSpec known = specs.get(new Key(fields, volumes, context, unmodelled, failed));
        if (known != null) {
            return known;
        }
        PodSecurity security = securities.computeIfAbsent(SecurityFields.read(spec, annotations), same -> same);
        PodSpec converted = convert(spec, volumes, new PodAffinityReader(namespace, labels), security);
        Mapping kept = new Mapping();
        fields.forEach((name, part) -> kept.add(name, parts.computeIfAbsent(part, same -> same)));
        specs.put(new Key(kept, volumes, context, unmodelled, failed), converted);
        if (spec.get("priority").isAbsent()) {
            withoutPriority.add(converted);
        }
        return converted;
    }

    /** Whether admission had not yet given the spec a priority, as in a template. */
    boolean lacksPriority(PodSpec spec) {
        return withoutPriority.contains(spec);
    }

    private PodSpec convert(Value spec, List<Volume> volumes, PodAffinityReader terms, PodSecurity security) {
        Value affinity = spec.get("affinity");
        NodeConstraints nodeAffinity = Selectors.nodeAffinity(affinity.get("nodeAffinity"));
        String schedulerName = spec.get("schedulerName").textOrNull();
        return new PodSpec(
                demands.computeIfAbsent(
                        DEMAND_FIELDS.stream()
                                .map(name -> spec.get(name).tree())
                                .toList(),
                        unused -> DemandReader.read(spec, interner)),
                new NodeConstraints(
                        LabelSelector.of(spec.get("nodeSelector").stringMap()),
                        nodeAffinity.required(),
                        nodeAffinity.preferred()),
                tolerations.computeIfAbsent(
                        spec.get("tolerations").tree(),
                        unused -> spec.get("tolerations").list(PodSpecs::toleration)),
                terms.read(affinity.get("podAffinity")),
                terms.read(affinity.get("podAntiAffinity")),
                spec.get("topologySpreadConstraints").list(Selectors::spreadConstraint),
                volumes,
                spec.get("resourceClaims").list(DeviceReader::reference),
                schedulerName == null ? PodSpec.DEFAULT_SCHEDULER : interner.text(schedulerName),
                spec.get("priority").integer(0),
                interner.text(spec.get("priorityClassName").text("")),
                !spec.get("preemptionPolicy").text("").equals("Never"),
                spec.get("hostNetwork").bool(false),
                !spec.get("schedulingGates").items().isEmpty(),
                UnmodelledFields.ofPodSpec(spec),
                nodeFeatures(spec),
                interner.text(spec.get("runtimeClassName").text("")),
                spec.get("activeDeadlineSeconds").isPresent(),
                security);
    }

    private static List<NodeFeature> nodeFeatures(Value spec) {
        List<NodeFeature> features = new ArrayList<>();
        if (Stream.of("containers", "initContainers")
                .flatMap(list -> spec.get(list).items().stream())
                .flatMap(container -> container.get("restartPolicyRules").items().stream())
                .anyMatch(rule -> rule.get("action").text("").equals(NodeFeature.RESTART_ALL_ACTION))) {
            features.add(NodeFeature.RESTART_ALL_CONTAINERS);
        }
        if (spec.get("hostNetwork").bool(false) && !spec.get("hostUsers").bool(true)) {
            features.add(NodeFeature.USER_NAMESPACE_ON_HOST_NETWORK);
        }
        return List.copyOf(features);
    }

    static Toleration toleration(Value toleration) {
        return new Toleration(
                toleration.get("key").text(""),
                toleration.get("operator").text("").equals("Exists"),
                toleration.get("value").text(""),
                toleration.get("effect").text(""),
                toleration.get("tolerationSeconds").orNull(seconds -> seconds.longInteger(0)));
    }

    /** Leaves out the other types, among them the token volume that has a different name in every pod. */
    private static List<Volume> volumes(Value spec) {
        List<Volume> kept = new ArrayList<>();
        for (Value volume : spec.get("volumes").items()) {
            volume.forEach((type, source) -> {
                if (!type.equals("name") && source.isPresent() && FieldTable.isModelled("Volume", type)) {
                    kept.add(volume(volume.get("name").text(""), type, source, spec));
                }
            });
        }
        return List.copyOf(kept);
    }

    private static List<String> mountPaths(String volume, Value spec) {
        List<String> paths = new ArrayList<>();
        for (String containers : List.of("initContainers", "containers")) {
            for (Value container : spec.get(containers).items()) {
                for (Value mount : container.get("volumeMounts").items()) {
                    if (mount.get("name").text("").equals(volume)) {
                        paths.add(mount.get("mountPath").text(""));
                    }
                }
            }
        }
        return List.copyOf(paths);
    }

    private static Volume volume(String name, String type, Value source, Value spec) {
        return switch (type) {
            case "persistentVolumeClaim" ->
                new Volume.Claim(source.get("claimName").text());
            case "ephemeral" -> {
                Value claim = source.get("volumeClaimTemplate").get("spec");
                yield new Volume.Ephemeral(
                        name, claim.get("storageClassName").textOrNull(), StorageReader.requested(claim));
            }
            case "emptyDir" ->
                new Volume.EmptyDir(name, source.get("medium").text("").equals("Memory"), mountPaths(name, spec));
            case "hostPath" -> new Volume.HostPath(name);
            case "gcePersistentDisk" -> disk(type, source.get("pdName").text(), source);
            case "awsElasticBlockStore" -> disk(type, source.get("volumeID").text(), source);
            case "iscsi" -> disk(type, source.get("iqn").text(), source);
            case "rbd" ->
                disk(
                        type,
                        source.get("pool").text("rbd") + "/"
                                + source.get("image").text(),
                        source);
            default -> throw new IllegalStateException("Fields keeps a volume type that has no reader: " + type);
        };
    }

    private static Volume disk(String type, String id, Value source) {
        return new Volume.Disk(
                type,
                id,
                source.get("monitors").strings(),
                source.get("readOnly").bool(false));
    }
}
