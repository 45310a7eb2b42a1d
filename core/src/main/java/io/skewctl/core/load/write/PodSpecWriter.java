package io.skewctl.core.load.write;

import static io.skewctl.core.load.write.MetadataWriter.quantities;
import static io.skewctl.core.load.write.MetadataWriter.selector;

import io.skewctl.core.load.fields.UnmodelledFields;
import io.skewctl.core.load.objects.SecurityFields;
import io.skewctl.core.model.Container;
import io.skewctl.core.model.Demand;
import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.model.NodeFeature;
import io.skewctl.core.model.NodeSelectorTerm;
import io.skewctl.core.model.PodAffinity;
import io.skewctl.core.model.PodAffinityTerm;
import io.skewctl.core.model.PodSecurity;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Requirement;
import io.skewctl.core.model.SpreadConstraint;
import io.skewctl.core.model.Toleration;
import io.skewctl.core.model.Volume;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes pod specs, each distinct one once. */
final class PodSpecWriter {
    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
    private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

    private final IdentityHashMap<PodSpec, JsonObject> written = new IdentityHashMap<>();

    JsonObject write(PodSpec spec, @Nullable String nodeName) {
        return written.computeIfAbsent(spec, PodSpecWriter::convert).copy().put("nodeName", nodeName);
    }

    private static JsonObject convert(PodSpec spec) {
        Demand demand = spec.demand();
        List<JsonObject> containers =
                demand.containers().stream().map(PodSpecWriter::container).toList();
        // The model knows where an emptyDir is mounted, but not by which container.
        containers.stream().findFirst().ifPresent(first -> first.put("volumeMounts", mounts(spec.volumes())));
        if (spec.nodeFeatures().contains(NodeFeature.RESTART_ALL_CONTAINERS)) {
            containers.stream()
                    .findFirst()
                    .ifPresent(first -> first.put(
                            "restartPolicyRules", List.of(JsonObject.of("action", NodeFeature.RESTART_ALL_ACTION))));
        }
        return JsonObject.of("containers", containers)
                .put("initContainers", demand.initContainers(), PodSpecWriter::container)
                .put(
                        "resources",
                        JsonObject.of("requests", quantities(demand.podLevel()))
                                .put("limits", quantities(demand.podLimits())))
                .put("overhead", quantities(demand.overhead()))
                .put(
                        "nodeSelector",
                        MetadataWriter.matchLabels(spec.nodeConstraints().nodeSelector()))
                .put(
                        "affinity",
                        JsonObject.of("nodeAffinity", nodeAffinity(spec.nodeConstraints()))
                                .put("podAffinity", podAffinity(spec.affinity()))
                                .put("podAntiAffinity", podAffinity(spec.antiAffinity())))
                .put("tolerations", spec.tolerations(), PodSpecWriter::toleration)
                .put("topologySpreadConstraints", spec.spread(), PodSpecWriter::spreadConstraint)
                .put(
                        "volumes",
                        IntStream.range(0, spec.volumes().size())
                                .mapToObj(i -> volume(spec.volumes().get(i), "unnamed-volume-" + i))
                                .toList())
                .put("schedulerName", spec.schedulerName())
                .put("priority", spec.priority())
                .put("priorityClassName", spec.priorityClassName())
                .put("runtimeClassName", spec.runtimeClassName())
                // The model knows that there is a deadline, but not its length.
                .put("activeDeadlineSeconds", spec.hasDeadline() ? Integer.MAX_VALUE : null)
                .put("preemptionPolicy", spec.mayPreempt() ? null : "Never")
                .put("hostNetwork", spec.hostNetwork())
                .putEvenIfEmpty(
                        "hostUsers",
                        spec.nodeFeatures().contains(NodeFeature.USER_NAMESPACE_ON_HOST_NETWORK) ? false : null)
                .put("schedulingGates", spec.gated() ? List.of(new JsonObject()) : null)
                .put(UnmodelledFields.LISTED, spec.unmodelledFields())
                .putEvenIfEmpty(
                        PodSecurity.LISTED,
                        spec.security().equals(PodSecurity.UNKNOWN) ? null : SecurityFields.words(spec.security()))
                .put("resourceClaims", spec.resourceClaims(), DeviceWriter::reference);
    }

    private static JsonObject container(Container container) {
        return JsonObject.of("name", container.name())
                .put("image", container.image())
                .put("restartPolicy", container.sidecar() ? "Always" : null)
                .put(
                        "resources",
                        JsonObject.of("requests", quantities(container.requests()))
                                .put("limits", quantities(container.limits())))
                .put(
                        "ports",
                        container.hostPorts(),
                        port -> JsonObject.of("hostPort", port.port())
                                .put("hostIP", port.hostIp())
                                .putEvenIfEmpty("protocol", port.protocol()));
    }

    private static JsonObject toleration(Toleration toleration) {
        return JsonObject.of("key", toleration.key())
                .put("operator", toleration.exists() ? "Exists" : null)
                .put("value", toleration.value())
                .put("effect", toleration.effect())
                .put("tolerationSeconds", toleration.seconds());
    }

    private static JsonObject nodeAffinity(NodeConstraints constraints) {
        List<NodeSelectorTerm> required = constraints.required();
        // Admission can add a node selector that contradicts the pod's own, and a map cannot hold both.
        List<Requirement> extra = MetadataWriter.matchExpressions(constraints.nodeSelector());
        if (!extra.isEmpty()) {
            required = required == null
                    ? List.of(new NodeSelectorTerm(extra, List.of()))
                    : required.stream()
                            .map(term -> new NodeSelectorTerm(
                                    Stream.concat(term.matchExpressions().stream(), extra.stream())
                                            .toList(),
                                    term.matchFields()))
                            .toList();
        }
        return new JsonObject()
                .putEvenIfEmpty(
                        REQUIRED,
                        required == null
                                ? null
                                : new JsonObject().put("nodeSelectorTerms", required, PodSpecWriter::nodeTerm))
                .put(
                        PREFERRED,
                        constraints.preferred(),
                        each -> JsonObject.of("weight", each.weight()).put("preference", nodeTerm(each.term())));
    }

    static JsonObject nodeTerm(NodeSelectorTerm term) {
        return new JsonObject()
                .put("matchExpressions", term.matchExpressions(), MetadataWriter::requirement)
                .put("matchFields", term.matchFields(), MetadataWriter::requirement);
    }

    private static JsonObject podAffinity(PodAffinity affinity) {
        return new JsonObject()
                .put(REQUIRED, affinity.required(), PodSpecWriter::podTerm)
                .put(
                        PREFERRED,
                        affinity.preferred(),
                        each -> JsonObject.of("weight", each.weight()).put("podAffinityTerm", podTerm(each.term())));
    }

    private static JsonObject podTerm(PodAffinityTerm term) {
        return new JsonObject()
                .putEvenIfEmpty("topologyKey", term.topologyKey())
                .putEvenIfEmpty("labelSelector", selector(term.selector()))
                .put("namespaces", term.namespaces())
                .putEvenIfEmpty("namespaceSelector", selector(term.namespaceSelector()));
    }

    private static JsonObject spreadConstraint(SpreadConstraint constraint) {
        return JsonObject.of("maxSkew", constraint.maxSkew())
                .putEvenIfEmpty("topologyKey", constraint.topologyKey())
                .put("whenUnsatisfiable", constraint.hard() ? "DoNotSchedule" : "ScheduleAnyway")
                .putEvenIfEmpty("labelSelector", selector(constraint.selector()))
                .put("matchLabelKeys", constraint.matchLabelKeys())
                .put("minDomains", constraint.minDomains() == 1 ? null : constraint.minDomains())
                .put("nodeAffinityPolicy", constraint.honorsNodeAffinity() ? null : "Ignore")
                .put("nodeTaintsPolicy", constraint.honorsNodeTaints() ? "Honor" : null);
    }

    private static List<JsonObject> mounts(List<Volume> volumes) {
        return volumes.stream()
                .filter(Volume.EmptyDir.class::isInstance)
                .map(Volume.EmptyDir.class::cast)
                .flatMap(dir -> dir.mountPaths().stream()
                        .map(path -> JsonObject.of("name", dir.name()).put("mountPath", path)))
                .toList();
    }

    /** {@code name} is for the types whose names the model does not keep. */
    private static JsonObject volume(Volume volume, String name) {
        if (volume instanceof Volume.Claim claim) {
            return JsonObject.of("name", name)
                    .put("persistentVolumeClaim", new JsonObject().putEvenIfEmpty("claimName", claim.claimName()));
        }
        if (volume instanceof Volume.Ephemeral claim) {
            return JsonObject.of("name", claim.name())
                    .put(
                            "ephemeral",
                            JsonObject.of(
                                    "volumeClaimTemplate",
                                    JsonObject.of("spec", claimSpec(claim.storageClass(), claim.bytes()))));
        }
        if (volume instanceof Volume.EmptyDir dir) {
            return JsonObject.of("name", dir.name())
                    .putEvenIfEmpty("emptyDir", JsonObject.of("medium", dir.inMemory() ? "Memory" : null));
        }
        if (volume instanceof Volume.HostPath path) {
            return JsonObject.of("name", path.name()).putEvenIfEmpty("hostPath", new JsonObject());
        }
        Volume.Disk disk = (Volume.Disk) volume;
        return JsonObject.of("name", name).put(disk.source(), diskSource(disk).put("readOnly", disk.readOnly()));
    }

    private static JsonObject diskSource(Volume.Disk disk) {
        String id = disk.id();
        return switch (disk.source()) {
            case "gcePersistentDisk" -> new JsonObject().putEvenIfEmpty("pdName", id);
            case "awsElasticBlockStore" -> new JsonObject().putEvenIfEmpty("volumeID", id);
            case "iscsi" -> new JsonObject().putEvenIfEmpty("iqn", id);
            case "rbd" ->
                JsonObject.of("monitors", disk.monitors())
                        .putEvenIfEmpty("pool", id.substring(0, id.indexOf('/')))
                        .putEvenIfEmpty("image", id.substring(id.indexOf('/') + 1));
            default -> throw new IllegalStateException("a volume type has no writer: " + disk.source());
        };
    }

    static JsonObject claimSpec(@Nullable String storageClass, long bytes) {
        return JsonObject.of("storageClassName", storageClass)
                .put("resources", JsonObject.of("requests", JsonObject.of("storage", Long.toString(bytes))));
    }
}
