package io.skewctl.core.load;

import io.skewctl.core.document.Documents;
import io.skewctl.core.document.Tokens;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Coverage;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.report.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the parts of one snapshot, in any order, and puts them together. Bad input throws {@link InputException}. */
public final class SnapshotLoader {
    private static final int NAMES_SHOWN = 3;

    private final Evidence evidence = new Evidence();
    private final Inventory inventory = new Inventory(evidence);
    private final List<String> sources = new ArrayList<>();
    private final SortedSet<String> skipped = new TreeSet<>();

    /** Reads a JSON or YAML file, or a directory of them such as a must-gather. */
    public SnapshotLoader add(Path path) {
        sources.add(path.toString());
        if (Files.isDirectory(path)) {
            addDirectory(path);
        } else {
            requireObjects(path.toString(), read(path));
        }
        return this;
    }

    /** Reads JSON or YAML to its end, and leaves the stream open. {@code name} is what messages call it. */
    public SnapshotLoader add(String name, InputStream in) {
        sources.add(name);
        evidence.startFile(null);
        requireObjects(name, ObjectStream.read(Tokens.open(name, in), inventory));
        return this;
    }

    public Snapshot finish() {
        Priorities priorities = new Priorities(inventory.all(Kind.PRIORITY_CLASS), inventory.specs());
        List<Node> nodes = inventory.nodes();
        List<Pod> pods = inventory.pods().stream().map(priorities::admit).toList();
        if (nodes.isEmpty() || pods.isEmpty()) {
            String lacking = nodes.isEmpty() ? (pods.isEmpty() ? "nodes and no pods" : "nodes") : "pods";
            throw needsCapture(sourceNames(), "the snapshot has no " + lacking);
        }
        SortedMap<Owner, Controller> controllers = new TreeMap<>();
        inventory.controllers().forEach(controller -> controllers.put(controller.id(), priorities.admit(controller)));
        InferredOwners.addTo(controllers, pods);
        Map<Owner, Controller> byOwner = Collections.unmodifiableMap(new LinkedHashMap<>(controllers));
        Set<String> namespaces = Stream.concat(
                        pods.stream().map(Pod::namespace),
                        controllers.keySet().stream().map(Owner::namespace))
                .collect(Collectors.toSet());

        List<String> warnings = new ArrayList<>(skipped);
        Snapshot snapshot = new Snapshot(
                nodes,
                pods,
                NamespaceReader.read(inventory, namespaces),
                byOwner,
                inventory.all(Kind.BUDGET).stream()
                        .map(ControllerReader::budget)
                        .toList(),
                StorageReader.read(inventory),
                StorageReader.index(inventory.all(Kind.NODE_POOL), Metadata::name, NodeReader::pool),
                priorities.values(),
                SettingsReader.read(inventory, nodes, pods, warnings),
                CoverageRules.judge(evidence, nodes, pods, byOwner),
                inventory.newestTime(),
                Collections.unmodifiableList(warnings));
        warnings.addAll(0, Gaps.of(snapshot));
        return snapshot;
    }

    private void addDirectory(Path directory) {
        List<Path> files;
        try {
            files = SnapshotFiles.under(directory);
        } catch (IOException e) {
            throw Documents.unreadable(directory.toString(), e);
        }
        if (files.isEmpty()) {
            throw needsCapture(directory.toString(), "the directory has no JSON or YAML files to read");
        }
        for (Path file : files) {
            if (Files.isSymbolicLink(file)) {
                skipped.add(file + " is a link and was not followed. Name it on the command line to read it.");
                continue;
            }
            ObjectStream.Content content = read(file);
            if (content == ObjectStream.Content.NOTHING || content == ObjectStream.Content.TEXT) {
                skipped.add(file + " holds no objects, as when a request fails. What belongs in it is missing.");
            }
        }
    }

    private ObjectStream.Content read(Path file) {
        evidence.startFile(selectionOf(file));
        try (InputStream in = Files.newInputStream(file)) {
            return ObjectStream.read(Tokens.open(file.toString(), in), inventory);
        } catch (IOException e) {
            throw Documents.unreadable(file.toString(), e);
        }
    }

    private static @Nullable String selectionOf(Path file) {
        if (SnapshotFiles.isGathered(file)) {
            return "a must-gather holds platform namespaces only";
        }
        return SnapshotFiles.isDefaultClusterInfo(file)
                ? "a cluster-info dump without -A holds chosen namespaces only"
                : null;
    }

    private static void requireObjects(String name, ObjectStream.Content content) {
        switch (content) {
            case NOTHING -> throw needsCapture(name, "the input is empty");
            case TEXT ->
                throw needsCapture(
                        name, "this is plain text, such as kubectl's table; skewctl needs -o json or -o yaml");
            case DATA -> throw needsCapture(name, "no Kubernetes objects here: nothing in it has a kind");
            case OBJECTS -> {}
        }
    }

    private String sourceNames() {
        String shown = sources.stream().limit(NAMES_SHOWN).collect(Collectors.joining(", "));
        return sources.size() > NAMES_SHOWN ? shown + " and " + (sources.size() - NAMES_SHOWN) + " more" : shown;
    }

    private static InputException needsCapture(String name, String cause) {
        return new InputException(name + ": " + cause + ". Capture a snapshot with:\n  " + Coverage.CAPTURE_COMMAND);
    }
}
