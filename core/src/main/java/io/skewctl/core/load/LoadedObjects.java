package io.skewctl.core.load;

import io.skewctl.core.document.Value;
import io.skewctl.core.load.applied.StoredWorkload;
import io.skewctl.core.load.coverage.CoverageEvidence;
import io.skewctl.core.load.coverage.SameClusterCheck;
import io.skewctl.core.load.objects.AppliedFields;
import io.skewctl.core.load.objects.ControllerReader;
import io.skewctl.core.load.objects.DistinctObjects;
import io.skewctl.core.load.objects.EventReader;
import io.skewctl.core.load.objects.Interner;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.load.objects.Metadata;
import io.skewctl.core.load.objects.MetricsReader;
import io.skewctl.core.load.objects.NodeReader;
import io.skewctl.core.load.objects.ObjectsByKind;
import io.skewctl.core.load.objects.PodReader;
import io.skewctl.core.load.objects.PodSpecs;
import io.skewctl.core.load.objects.SecurityFields;
import io.skewctl.core.load.objects.autoscaling.AutoscalerObjects;
import io.skewctl.core.load.source.Layout;
import io.skewctl.core.load.source.TreeReader;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Event;
import io.skewctl.core.model.Events;
import io.skewctl.core.model.MeasuredUse;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has been read so far. The numerous kinds become records at once; the rest wait as slim trees. */
final class LoadedObjects implements TreeReader.Sink, ObjectsByKind {
    /** {@code stored} is null if it has no template. */
    private record Workload(Controller controller, @Nullable StoredWorkload stored) {}

    private final Interner interner = new Interner();
    private final PodSpecs specs = new PodSpecs(interner);
    private final NodeReader nodeReader = new NodeReader(interner);
    private final PodReader podReader = new PodReader(interner, specs);

    private final DistinctObjects<Node> nodes = new DistinctObjects<>();
    private final DistinctObjects<Pod> pods = new DistinctObjects<>();
    private final DistinctObjects<Workload> controllers = new DistinctObjects<>();
    private final MetricsReader metricsReader = new MetricsReader(interner);
    private final DistinctObjects<MeasuredUse.Sample> podMetrics = new DistinctObjects<>();
    private final DistinctObjects<MeasuredUse.Sample> nodeMetrics = new DistinctObjects<>();
    private final DistinctObjects<Event> events = new DistinctObjects<>();
    private final Map<Kind, DistinctObjects<Value>> others = new EnumMap<>(Kind.class);
    private final CoverageEvidence evidence;

    private final SameClusterCheck sameCluster;
    private final @Nullable Redaction redaction;
    private Instant stated = Instant.EPOCH;
    private boolean mayBeRedacted;

    /** A redaction, if there is one, gets every object too. */
    LoadedObjects(CoverageEvidence evidence, SameClusterCheck sameCluster, @Nullable Redaction redaction) {
        this.evidence = evidence;
        this.sameCluster = sameCluster;
        this.redaction = redaction;
    }

    @Override
    public void startFile(String name, Layout.Place place) {
        evidence.startFile(name);
        sameCluster.startFile(name, place.root());
    }

    @Override
    public void object(Kind kind, Value unnamed) {
        if (kind == Kind.CONFIG_MAP && unnamed.get("data").entries().isEmpty()) {
            return;
        }
        if (kind == Kind.EVENT && !EventReader.isWanted(unnamed)) {
            return;
        }
        String name = Metadata.name(unnamed.named(kind.toString()));
        String namespace = kind.isNamespaced() ? Metadata.namespace(unnamed) : null;
        String id = namespace == null ? name : namespace + "/" + name;
        Value object = unnamed.named(kind + " " + id);
        if (kind == Kind.EVENT) {
            // Events are only quoted. They say nothing of the snapshot's time or extent.
            events.add(id, object, EventReader::read);
        } else {
            addState(kind, name, namespace, id, object);
        }
        if (redaction != null) {
            redaction.add(kind, id, object);
        }
    }

    private void addState(Kind kind, String name, @Nullable String namespace, String id, Value object) {
        if (!kind.isController() || !ControllerReader.isInferred(object)) {
            evidence.saw(kind, namespace);
        }
        Instant newest = switch (kind) {
            case NODE -> nodes.add(id, object, nodeReader::read);
            case POD -> pods.add(id, object, this::readPod);
            case POD_METRICS -> podMetrics.add(id, object, metricsReader::read);
            case NODE_METRICS -> nodeMetrics.add(id, object, metricsReader::read);
            case DEPLOYMENT,
                    REPLICA_SET,
                    REPLICATION_CONTROLLER,
                    STATEFUL_SET,
                    DAEMON_SET,
                    JOB,
                    ROLLOUT,
                    DEPLOYMENT_CONFIG,
                    CLONE_SET -> controllers.add(id + "/" + kind, object, source -> readWorkload(kind, source));
            default ->
                others.computeIfAbsent(kind, unused -> new DistinctObjects<>()).add(id, object, source -> source);
        };
        if (kind != Kind.CONFIG_MAP && AutoscalerObjects.includes(kind, name)) {
            others.computeIfAbsent(kind, unused -> new DistinctObjects<>()).add(id, object, source -> source);
        }
        sameCluster.saw(kind, name, object, newest);
    }

    private Workload readWorkload(Kind kind, Value source) {
        Value modelled = AppliedFields.strip(kind, source);
        Controller controller = ControllerReader.read(kind, SecurityFields.note(kind, modelled, source), specs);
        boolean past = controller.template() == null;
        if (past
                && (kind != Kind.REPLICA_SET
                        || source.get("spec").get("template").get("spec").isAbsent())) {
            return new Workload(controller, null);
        }
        // The API server gives every template defaults that redaction does not keep.
        boolean whole = !source.get("spec")
                .get("template")
                .tree()
                .equals(modelled.get("spec").get("template").tree());
        return new Workload(
                controller, past ? StoredWorkload.ofPastRevision(source, whole) : StoredWorkload.of(source, whole));
    }

    private Pod readPod(Value source) {
        Pod pod = podReader.read(source);
        sameCluster.sawPodOn(pod.nodeName());
        return pod;
    }

    @Override
    public void listed(Kind kind) {
        evidence.saw(kind, null);
    }

    @Override
    public void incomplete(Kind kind, String why) {
        evidence.incomplete(kind, why);
    }

    @Override
    public void redacted(int edition) {
        mayBeRedacted = true;
        evidence.redacted(edition);
    }

    @Override
    public void named(String cluster) {
        evidence.named(cluster);
    }

    @Override
    public void selection(String why) {
        evidence.selection(why);
    }

    @Override
    public void taken(Instant time) {
        stated = time.isAfter(stated) ? time : stated;
    }

    @Override
    public void warn(String warning) {
        evidence.warn(warning);
    }

    List<Node> nodes() {
        return nodes.sorted();
    }

    List<Pod> pods() {
        return pods.sorted();
    }

    List<Controller> controllers() {
        return controllers.sorted().stream().map(Workload::controller).toList();
    }

    Map<Owner, StoredWorkload> storedWorkloads() {
        // Only a quota tells a past revision that is used again from a new one.
        Set<String> limited =
                all(Kind.RESOURCE_QUOTA).stream().map(Metadata::namespace).collect(Collectors.toSet());
        Map<Owner, StoredWorkload> all = new HashMap<>();
        for (Workload workload : controllers.sorted()) {
            StoredWorkload stored = workload.stored();
            Owner id = workload.controller().id();
            if (stored != null && (workload.controller().template() != null || limited.contains(id.namespace()))) {
                all.put(id, new StoredWorkload(stored.json(), stored.whole() || !mayBeRedacted));
            }
        }
        return all;
    }

    @Override
    public List<Value> all(Kind kind) {
        DistinctObjects<Value> copies = others.get(kind);
        return copies == null ? List.of() : copies.sorted();
    }

    Events events() {
        return Events.of(events.sorted());
    }

    MeasuredUse use() {
        return new MeasuredUse(podMetrics.byId(), nodeMetrics.byId());
    }

    PodSpecs specs() {
        return specs;
    }

    Instant newestTime() {
        return Stream.<DistinctObjects<?>>concat(Stream.of(nodes, pods, controllers), others.values().stream())
                .map(DistinctObjects::newestTime)
                .max(Comparator.naturalOrder())
                .filter(stated::isBefore)
                .orElse(stated);
    }
}
