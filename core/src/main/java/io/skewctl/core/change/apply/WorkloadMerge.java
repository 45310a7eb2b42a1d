package io.skewctl.core.change.apply;

import io.skewctl.core.document.Value;
import io.skewctl.core.load.ManifestFiles.Manifest;
import io.skewctl.core.load.applied.Defaults;
import io.skewctl.core.load.applied.ForeignFields;
import io.skewctl.core.load.applied.PlainTrees;
import io.skewctl.core.load.applied.StoredWorkload;
import io.skewctl.core.load.objects.AppliedFields;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.load.objects.SecurityFields;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A workload's manifest, merged into the workload that the cluster has. */
public final class WorkloadMerge {
    /** Controllers and the API server put these on templates. */
    private static final Set<String> GENERATED_LABELS = Set.of(
            Pod.TEMPLATE_HASH,
            "controller-uid",
            "job-name",
            "batch.kubernetes.io/controller-uid",
            "batch.kubernetes.io/job-name");

    private static final Map<String, String> ANY_REVISION = Map.of(Pod.TEMPLATE_HASH, "", Pod.REVISION, "");

    /** A snapshot that skewctl wrote has these as they were, if it has them at all. */
    private static final Set<String> PLAIN_JOB_FIELDS =
            Set.of("spec.completions", "spec.completionMode", "spec.backoffLimitPerIndex");

    /** How a template compares with another. */
    public enum Match {
        SAME,
        /** They are the same as far as the snapshot shows. */
        UNKNOWN,
        DIFFERENT
    }

    private final Manifest manifest;
    private final @Nullable StoredWorkload stored;
    private final Value live;
    private final Optional<ForeignFields> foreign;
    private final Value merged;

    /** The same as {@link #merged}, unless nothing says who set a field. It then keeps all that the manifest lacks. */
    private final Value leastChanged;

    private final Value object;
    private final StoredWorkload result;
    private final Map<StoredWorkload, Match> matches = new HashMap<>();
    private boolean fieldsChecked;

    /** {@code stored} is null for a new workload, and for one that only its pods show. */
    WorkloadMerge(Manifest manifest, @Nullable StoredWorkload stored) {
        this.manifest = manifest;
        this.stored = stored;
        live = stored == null ? PlainTrees.root(Map.of()) : stored.object();
        foreign = stored == null ? Optional.empty() : stored.foreignFields();
        Value written = manifest.object()
                .with(List.of("spec"), manifest.written().get("spec").tree());
        merged = stored == null ? written : foreign.orElse(ForeignFields.USUAL).merge(written, live);
        leastChanged = stored == null || foreign.isPresent()
                ? merged
                : ForeignFields.notIn(written, live, false).merge(written, live);
        Value status = live.get("status");
        Value modelled =
                SecurityFields.noteOfManifest(manifest.kind(), AppliedFields.strip(manifest.kind(), merged), merged);
        object = manifest.kind() == Kind.JOB && status.isPresent()
                ? modelled.with(List.of("status"), status.tree())
                : modelled;
        result = StoredWorkload.applied(
                manifest.written(),
                status.isPresent() ? merged.with(List.of("status"), status.tree()) : merged,
                stored == null || stored.whole() || foreign.isEmpty());
    }

    /** With only the fields that the model reads. */
    public Value object() {
        return object;
    }

    /** What the cluster has afterwards. */
    public StoredWorkload result() {
        return result;
    }

    /** A manifest that stops setting {@code replicas} resets it to 1. One that never set it leaves it alone. */
    public boolean keepsReplicas() {
        return manifest.written().get("spec").get("replicas").isAbsent()
                && foreign.orElse(ForeignFields.USUAL).paths().contains(ForeignFields.REPLICAS);
    }

    public boolean knowsWhoSetWhat() {
        return foreign.isPresent();
    }

    /** Compares the template that results, {@code wanted} in the model, with that of a workload or ReplicaSet. */
    public Match match(Controller.Template wanted, Controller.Template other, @Nullable StoredWorkload whole) {
        // Security settings are left to the whole templates, since one side may lack them.
        PodSpec spec = wanted.spec().withSecurity(other.spec().security());
        if (!withoutGenerated(wanted.labels()).equals(withoutGenerated(other.labels()))
                || !spec.forRevision(ANY_REVISION).equals(other.spec().forRevision(ANY_REVISION))) {
            return Match.DIFFERENT;
        }
        if (whole == null || !whole.whole()) {
            return Match.UNKNOWN;
        }
        return matches.computeIfAbsent(whole, this::matchWhole);
    }

    private Match matchWhole(StoredWorkload other) {
        Object template = template(other.object());
        return template.equals(template(merged))
                ? Match.SAME
                : template.equals(template(leastChanged)) ? Match.UNKNOWN : Match.DIFFERENT;
    }

    private static Object template(Value workload) {
        Value template = workload.get("spec").get("template");
        return Defaults.strip(template.with(
                        List.of("metadata", "labels"),
                        withoutGenerated(template.get("metadata").get("labels").stringMap())))
                .tree();
    }

    private static Map<String, String> withoutGenerated(Map<String, String> labels) {
        Map<String, String> own = new TreeMap<>(labels);
        own.keySet().removeAll(GENERATED_LABELS);
        return own;
    }

    /** Throws if the API server would refuse the change. {@code match} is that of the two templates. */
    public void checkImmutable(Controller running, Controller wanted, Match match) {
        Kind kind = manifest.kind();
        if (running.inferred()) {
            return;
        }
        ImmutableFields.checkModelled(kind, manifest.written(), running, wanted);
        boolean whole = stored != null && stored.whole();
        if (!fieldsChecked) {
            checkFields(kind, whole);
            checkStrategy(kind);
            fieldsChecked = true;
        }
        if (kind == Kind.JOB
                && match == Match.DIFFERENT
                && running.template() != null
                && !(whole && template(live).equals(template(leastChanged)))
                && !isWaitingToStart(running)) {
            throw ImmutableFields.refusal(kind, manifest.written().get("spec").get("template"));
        }
    }

    private void checkFields(Kind kind, boolean whole) {
        ImmutableFields.check(
                kind,
                manifest.written(),
                live,
                leastChanged,
                field -> whole
                        || (PLAIN_JOB_FIELDS.contains(field)
                                && PlainTrees.at(live, ImmutableFields.path(field))
                                        .isPresent()));
        // A redacted file that has this field was written with the labels of claim templates too.
        if (!whole && live.get("spec").get("serviceName").isPresent()) {
            ImmutableFields.check(kind, manifest.written(), AppliedFields.strip(kind, live), object, field -> true);
        }
    }

    /**
     * {@code rollingUpdate} cannot stay beside another type, except in a DaemonSet. A patch clears a Deployment's by
     * {@code retainKeys}, which server-side apply ignores.
     */
    private void checkStrategy(Kind kind) {
        boolean serverSide = foreign.filter(ForeignFields::serverSide).isPresent();
        if (kind != Kind.STATEFUL_SET && !(kind == Kind.DEPLOYMENT && serverSide)) {
            return;
        }
        String key = kind == Kind.DEPLOYMENT ? "strategy" : "updateStrategy";
        Value type = manifest.written().get("spec").get(key).get("type");
        if (Set.of("Recreate", "OnDelete").contains(type.text(""))
                && merged.get("spec").get(key).get("rollingUpdate").isPresent()) {
            throw type.error("cannot be changed to " + type.text() + " while the cluster's " + kind
                    + " has rollingUpdate, which applying keeps. "
                    + (serverSide ? "First switch it with kubectl patch" : "Add rollingUpdate: null"));
        }
    }

    /** Whether the switch to {@code OnDelete} depends on the last manifest, which the snapshot does not show. */
    public boolean mayKeepRollingUpdate() {
        Value strategy = manifest.written().get("spec").get("updateStrategy");
        return manifest.kind() == Kind.STATEFUL_SET
                && foreign.filter(known -> known.goWithParent() || known.serverSide())
                        .isEmpty()
                && strategy.get("type").text("").equals("OnDelete")
                && !strategy.entries().containsKey("rollingUpdate")
                && live.get("spec").get("updateStrategy").get("rollingUpdate").isPresent();
    }

    /** Where a suspended Job's pods go can be changed until it first starts. Its containers cannot. */
    private boolean isWaitingToStart(Controller job) {
        List<String> containers = List.of("spec", "template", "spec", "containers");
        Value after = stored != null && stored.whole() ? leastChanged : object();
        return job.strategy().paused()
                && live.get("status").get("succeeded").integer(0)
                                + live.get("status").get("failed").integer(0)
                        == 0
                && PlainTrees.at(Defaults.strip(live), containers)
                        .tree()
                        .equals(PlainTrees.at(Defaults.strip(after), containers).tree());
    }
}
