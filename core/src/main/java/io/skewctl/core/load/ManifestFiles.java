package io.skewctl.core.load;

import static java.util.Objects.requireNonNullElse;

import io.skewctl.core.document.Documents;
import io.skewctl.core.document.Projection;
import io.skewctl.core.document.Value;
import io.skewctl.core.load.fields.UnmodelledFields;
import io.skewctl.core.load.manifest.ManifestRules;
import io.skewctl.core.load.manifest.NodePoolRules;
import io.skewctl.core.load.manifest.SkippedObjects;
import io.skewctl.core.load.manifest.TypeRules;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.load.objects.SecurityFields;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.Prose;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The objects in what {@code helm template} or {@code kustomize build} prints.
 *
 * @param skipped how many objects there are of each kind that skewctl does not apply
 * @param notSimulated by object, why one that may bear on pods is skipped or played only in part
 * @param warnings about the files
 */
public record ManifestFiles(
        List<Manifest> objects,
        SortedMap<String, Integer> skipped,
        SortedMap<String, String> notSimulated,
        List<String> warnings) {
    /** They describe the cluster's machinery, or hold no setting that a pod's landing depends on. */
    private static final Set<Kind> NOT_APPLIED = EnumSet.of(
            Kind.CONFIG_MAP,
            Kind.EVENT,
            Kind.NODE,
            Kind.SCHEDULER,
            Kind.KUBE_DESCHEDULER,
            Kind.NODE_CLAIM,
            Kind.CLUSTER_AUTOSCALER,
            Kind.MACHINE_AUTOSCALER,
            Kind.MACHINE_SET,
            Kind.VIRTUAL_MACHINE_INSTANCE);

    private static final Set<Kind> NODE_CLASSES =
            EnumSet.of(Kind.EC2_NODE_CLASS, Kind.AUTO_MODE_NODE_CLASS, Kind.AKS_NODE_CLASS);

    /** {@code object} has its namespace, and only the fields that skewctl reads. {@code written} is all of it. */
    public record Manifest(Kind kind, Value object, Value written) {}

    /** Reads a file, or the JSON and YAML files under a directory. {@code namespace} is for the objects that have none. */
    public static ManifestFiles read(Path path, String namespace) {
        List<String> warnings = new ArrayList<>();
        List<Value> documents = new ArrayList<>();
        for (Path file : ManifestFolder.files(path)) {
            try (InputStream in = Files.newInputStream(file)) {
                documents.addAll(Documents.readManifests(file.toString(), in, warnings::add));
            } catch (IOException e) {
                throw Documents.unreadable(file.toString(), e);
            }
        }
        return of(path.toString(), documents, namespace, warnings);
    }

    public static ManifestFiles read(String origin, InputStream in, String namespace) {
        List<String> warnings = new ArrayList<>();
        return of(origin, Documents.readManifests(origin, in, warnings::add), namespace, warnings);
    }

    public static ManifestFiles of(String origin, List<Value> documents, String namespace) {
        return of(origin, documents, namespace, new ArrayList<>());
    }

    private static ManifestFiles of(String origin, List<Value> documents, String namespace, List<String> warnings) {
        if (documents.isEmpty()) {
            throw new InputException(origin + ": there are no manifests in it");
        }
        List<Value> objects =
                documents.stream().flatMap(ManifestFiles::objectsIn).toList();
        if (objects.isEmpty()) {
            throw new InputException(
                    origin
                            + ": it holds only a List with no items, so there is nothing to apply. Check the command that printed it");
        }
        ManifestRules.checkNamespace(Value.of("--namespace", 0, namespace));
        ManifestFiles files = new ManifestFiles(new ArrayList<>(), new TreeMap<>(), new TreeMap<>(), warnings);
        files.lastOfEach(objects, namespace).forEach(object -> files.add(object, namespace));
        return files;
    }

    private static Stream<Value> objectsIn(Value document) {
        if (!document.isObject()) {
            throw document.misshapen("a Kubernetes object");
        }
        ManifestFolder.refuseKustomization(document);
        String kind = document.get("kind").text();
        if (kind.equals("List") || (kind.endsWith("List") && document.entries().containsKey("items"))) {
            return document.get("items").items().stream().flatMap(ManifestFiles::objectsIn);
        }
        TypeRules.check(document);
        return Stream.of(document);
    }

    /** kubectl applies the copies of an object one after the other, so the last one stays. */
    private Collection<Value> lastOfEach(List<Value> all, String namespace) {
        Map<String, Value> last = new LinkedHashMap<>();
        for (Value object : all) {
            Value metadata = object.get("metadata");
            String id = idOf(object, namespace);
            // Each with a generated name is a new object, and Helm makes a hook anew for each of its phases.
            String key = metadata.get("name").isAbsent()
                    ? Integer.toString(last.size())
                    : id + " " + metadata.get("annotations").get("helm.sh/hook").text("");
            Value earlier = last.put(key, object);
            if (earlier != null) {
                warnings.add(id + " is given twice: in " + placeOf(earlier) + " and in " + placeOf(object)
                        + ". The last one counts, as it does for kubectl.");
            }
        }
        return last.values();
    }

    private static String placeOf(Value object) {
        return object.origin() + ", line " + object.line();
    }

    /** {@code Kind.group}. */
    private static String typeOf(Value object) {
        String group = TypeRules.groupOf(object.get("apiVersion").text());
        return object.get("kind").text() + (group.isEmpty() ? "" : "." + group);
    }

    /** {@code namespace/Kind.group/name}. A custom resource is taken to have a namespace. */
    private static String idOf(Value object, String namespace) {
        Kind kind = Kind.of(object.get("apiVersion").text(), object.get("kind").text());
        Value metadata = object.get("metadata");
        String type = typeOf(object);
        boolean namespaced = kind == null ? !type.endsWith(".admissionregistration.k8s.io") : kind.isNamespaced();
        return (namespaced ? requireNonNullElse(metadata.get("namespace").textOrNull(), namespace) + "/" : "")
                + type + "/"
                + metadata.get("name").text(metadata.get("generateName").text(""));
    }

    private void add(Value document, String namespace) {
        String kindName = document.get("kind").text();
        Kind kind = Kind.of(document.get("apiVersion").text(), kindName);
        Value metadata = document.get("metadata");
        // helm runs a test's pod only when it is asked to.
        boolean helmTest =
                metadata.get("annotations").get("helm.sh/hook").text("").startsWith("test");
        if (kind == null || NOT_APPLIED.contains(kind) || helmTest) {
            skipped.merge(kindName, 1, Integer::sum);
            if (!helmTest) {
                SkippedObjects.whyNotSimulated(kind, typeOf(document), document)
                        .ifPresent(why -> notSimulated.put(idOf(document, namespace), why));
            }
            return;
        }
        String name = metadata.get("name").isPresent()
                ? metadata.get("name").text()
                : metadata.get("generateName").isPresent()
                        ? metadata.get("generateName").text() + "new"
                        : metadata.get("name").text();
        Value object = document.named(kindName + " " + name).with(List.of("metadata", "name"), name);
        ManifestRules.check(kind, object);
        List<String> unmodelled = kind == Kind.NODE_POOL
                ? NodePoolRules.unmodelled(object.get("spec"))
                : UnmodelledFields.ofManifest(kindName, object);
        if (NODE_CLASSES.contains(kind)) {
            notSimulated.put(idOf(document, namespace), "it is taken to work, and its settings are not played");
        } else if (!unmodelled.isEmpty()) {
            notSimulated.put(idOf(document, namespace), "it " + Prose.notModelled(unmodelled));
        }
        Value slim = SecurityFields.noteOfManifest(
                kind, object.trimmed(kind.fields().and(Projection.of("apiVersion", "kind"))), object);
        objects.add(new Manifest(
                kind,
                kind.isNamespaced() && metadata.get("namespace").textOrNull() == null
                        ? slim.with(List.of("metadata", "namespace"), namespace)
                        : slim,
                object));
    }
}
