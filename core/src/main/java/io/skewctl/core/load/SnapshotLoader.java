package io.skewctl.core.load;

import io.skewctl.core.document.Documents;
import io.skewctl.core.document.Unindented;
import io.skewctl.core.load.coverage.CoverageEvidence;
import io.skewctl.core.load.coverage.CoverageRules;
import io.skewctl.core.load.coverage.CoverageWarnings;
import io.skewctl.core.load.coverage.SameClusterCheck;
import io.skewctl.core.load.objects.Capture;
import io.skewctl.core.load.objects.ControllerReader;
import io.skewctl.core.load.objects.DeviceReader;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.load.objects.Metadata;
import io.skewctl.core.load.objects.NamespaceReader;
import io.skewctl.core.load.objects.NodePoolReader;
import io.skewctl.core.load.objects.Priorities;
import io.skewctl.core.load.objects.RuntimeClassReader;
import io.skewctl.core.load.objects.SettingsReader;
import io.skewctl.core.load.objects.SlimObjects;
import io.skewctl.core.load.objects.StorageReader;
import io.skewctl.core.load.objects.VirtualMachineReader;
import io.skewctl.core.load.objects.autoscaling.AutoscalingReader;
import io.skewctl.core.load.source.Layout;
import io.skewctl.core.load.source.ObjectStream;
import io.skewctl.core.load.source.Packaging;
import io.skewctl.core.load.source.ParallelSink;
import io.skewctl.core.load.source.RedactionNote;
import io.skewctl.core.load.source.SizeLimits;
import io.skewctl.core.load.source.TreeReader;
import io.skewctl.core.load.source.Trees;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.DisruptionBudget;
import io.skewctl.core.model.Namespace;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.SnapshotBuilder;
import io.skewctl.core.model.Storage;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.Prose;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the parts of one snapshot, in any order, and puts them together. Bad input throws {@link InputException}. */
public final class SnapshotLoader {
    private static final int NAMES_SHOWN = 3;

    /** Below this, a file is read before another thread would be of use. */
    private static final int LARGE_BYTES = 8 << 20;

    private final CoverageEvidence evidence = new CoverageEvidence();
    private final SameClusterCheck sameCluster = new SameClusterCheck();
    private final LoadedObjects loaded;
    private final List<String> sources = new ArrayList<>();

    public SnapshotLoader() {
        this(null);
    }

    private SnapshotLoader(@Nullable Redaction redaction) {
        loaded = new LoadedObjects(evidence, sameCluster, redaction);
    }

    /** A List, as JSON, of only what skewctl reads in the parts that {@code sources} adds. It loads as they do. */
    public static String redact(Consumer<SnapshotLoader> sources) {
        Redaction redaction = new Redaction();
        SnapshotLoader loader = new SnapshotLoader(redaction);
        sources.accept(loader);
        return redaction.write(loader.evidence, loader.finish().now());
    }

    /** Reads a JSON or YAML file, which may be compressed, or a directory or archive of them. */
    public SnapshotLoader add(Path path) {
        String name = path.toString();
        startSource(name);
        try {
            if (Files.isDirectory(path)) {
                try (TreeReader reader = new TreeReader(loaded, evidence)) {
                    requireFiles(name, Trees.readDirectory(path, reader));
                }
            } else {
                long size = Files.size(path);
                SizeLimits.checkSize(size);
                try (InputStream file = Files.newInputStream(path);
                        InputStream in = size > LARGE_BYTES ? Unindented.ahead(file) : file) {
                    read(name, in, Layout.locate(Trees.slashed(path)));
                }
            }
        } catch (IOException e) {
            throw Documents.unreadable(name, e);
        }
        return this;
    }

    /** Reads what could be a file to its end, and leaves the stream open. {@code name} is what messages call it. */
    public SnapshotLoader add(String name, InputStream in) {
        startSource(name);
        try {
            read(name, in, Layout.locate(""));
        } catch (IOException e) {
            throw Documents.unreadable(name, e);
        }
        return this;
    }

    public Snapshot finish() {
        Priorities priorities = new Priorities(loaded.all(Kind.PRIORITY_CLASS), loaded.specs());
        List<Node> nodes = loaded.nodes();
        List<Pod> pods = loaded.pods().stream()
                .map(priorities::admit)
                .map(evidence.edition() == 1 ? new FirstEdition()::migrate : UnaryOperator.<Pod>identity())
                .toList();
        if (nodes.isEmpty() || pods.isEmpty()) {
            String lacking = nodes.isEmpty() ? (pods.isEmpty() ? "nodes and no pods" : "nodes") : "pods";
            String damage =
                    evidence.firstDamage().map(message -> " (" + message + ")").orElse("");
            throw needsCapture(sourceNames(), "the snapshot has no " + lacking + damage);
        }
        sameCluster.requireOneCluster();
        sameCluster.differentTimes().ifPresent(evidence::warn);
        Map<Owner, List<Pod>> podsByController = new HashMap<>();
        Map<String, List<Pod>> podsByNamespace = new HashMap<>();
        Set<String> nodeNames = nodes.stream().map(Node::name).collect(Collectors.toSet());
        List<Pod> onUnknownNodes = new ArrayList<>();
        for (Pod pod : pods) {
            podsByNamespace
                    .computeIfAbsent(pod.namespace(), unused -> new ArrayList<>())
                    .add(pod);
            if (pod.controller() != null) {
                podsByController
                        .computeIfAbsent(pod.controller(), unused -> new ArrayList<>())
                        .add(pod);
            }
            if (pod.nodeName() != null && !nodeNames.contains(pod.nodeName()) && !pod.isFinished()) {
                onUnknownNodes.add(pod);
            }
        }
        List<Controller> controllers =
                loaded.controllers().stream().map(priorities::admit).toList();
        // A namespace can have Services and LimitRanges in the snapshot without a Namespace object.
        Set<String> inUse = new HashSet<>(podsByNamespace.keySet());
        controllers.forEach(controller -> inUse.add(controller.id().namespace()));
        List<String> warnings = new ArrayList<>(evidence.warnings());
        Map<String, Namespace> namespaces = NamespaceReader.read(loaded, inUse);
        List<DisruptionBudget> budgets =
                loaded.all(Kind.BUDGET).stream().map(ControllerReader::budget).toList();
        Storage storage = StorageReader.read(loaded);
        Map<String, NodePool> nodePools =
                StorageReader.index(loaded.all(Kind.NODE_POOL), Metadata::name, NodePoolReader::read);
        nodePools.values().forEach(pool -> warnings.addAll(NodePoolReader.warnings(pool)));
        Snapshot snapshot = new SnapshotBuilder(
                        nodes,
                        pods,
                        storage,
                        AutoscalingReader.addTo(
                                SettingsReader.read(loaded, nodes, podsByNamespace, warnings), loaded, nodes, warnings),
                        byOwner ->
                                CoverageRules.judge(evidence, nodes, pods, onUnknownNodes, podsByController, byOwner),
                        loaded.newestTime())
                .namespaces(namespaces.values())
                .controllers(controllers)
                .budgets(budgets)
                .devices(DeviceReader.read(loaded))
                .virtualMachines(VirtualMachineReader.read(loaded))
                .use(loaded.use())
                .events(loaded.events())
                .nodePools(nodePools)
                .priorityClasses(priorities.values())
                .runtimeClasses(RuntimeClassReader.read(loaded))
                .warnings(warnings)
                .build();
        warnings.addAll(0, CoverageWarnings.of(snapshot, onUnknownNodes));
        return snapshot.withWarnings(warnings);
    }

    /** What a simulation needs besides the snapshot. */
    public SlimObjects objects() {
        return SlimObjects.of(loaded, RedactionNote.write(evidence, loaded.newestTime()))
                .withWorkloads(loaded.storedWorkloads());
    }

    private void startSource(String name) {
        sources.add(name);
        sameCluster.startSource(name);
    }

    private void read(String name, InputStream in, Layout.Place place) throws IOException {
        Packaging file = Packaging.open(in);
        if (file.isArchive()) {
            try (TreeReader reader = new TreeReader(loaded, evidence)) {
                requireFiles(name, Trees.readArchive(name, file, reader));
            }
        } else {
            loaded.startFile(name, place);
            evidence.selection(name, place.whyPartial(other -> Files.exists(Path.of(other))));
            InputStream content = file.content();
            requireObjects(
                    name,
                    ParallelSink.between(
                            sink -> ObjectStream.read(name, content, place, /* named= */ true, sink), loaded));
        }
    }

    private static void requireFiles(String name, boolean found) {
        if (!found) {
            throw needsCapture(name, "it has no JSON or YAML files to read, and archives inside it are not opened");
        }
    }

    private static void requireObjects(String name, ObjectStream.Content content) {
        switch (content) {
            case NOTHING -> throw needsCapture(name, "the input is empty");
            case TEXT ->
                throw needsCapture(
                        name,
                        "it starts with plain text, such as kubectl's table or a comment; skewctl needs -o json or -o yaml");
            case DATA ->
                throw needsCapture(
                        name,
                        "no Kubernetes objects here: nothing in it has a kind. If it is a policy, put --policy before it");
            case OBJECTS -> {}
        }
    }

    private String sourceNames() {
        return Prose.first(sources, NAMES_SHOWN);
    }

    private static InputException needsCapture(String name, String cause) {
        return new InputException(name + ": " + cause + ". Capture a snapshot with:\n  " + Capture.ADVICE);
    }
}
