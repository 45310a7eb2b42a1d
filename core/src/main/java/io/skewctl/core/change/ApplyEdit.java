package io.skewctl.core.change;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.change.apply.Hook;
import io.skewctl.core.change.apply.ImmutableFields;
import io.skewctl.core.change.apply.Merges;
import io.skewctl.core.change.apply.ObjectMerge;
import io.skewctl.core.cluster.controllers.WorkloadState;
import io.skewctl.core.document.Value;
import io.skewctl.core.load.ManifestFiles;
import io.skewctl.core.load.ManifestFiles.Manifest;
import io.skewctl.core.load.objects.ControllerReader;
import io.skewctl.core.load.objects.DeviceReader;
import io.skewctl.core.load.objects.Interner;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.load.objects.Metadata;
import io.skewctl.core.load.objects.NamespaceReader;
import io.skewctl.core.load.objects.NodePoolReader;
import io.skewctl.core.load.objects.PodReader;
import io.skewctl.core.load.objects.PodSpecs;
import io.skewctl.core.load.objects.Priorities;
import io.skewctl.core.load.objects.RuntimeClassReader;
import io.skewctl.core.load.objects.SlimObjects;
import io.skewctl.core.load.objects.StorageReader;
import io.skewctl.core.model.DisruptionBudget;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Storage;
import io.skewctl.core.policy.SearchBudget;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Applies manifests as one release: the hooks before it, the objects, and the hooks after it. */
record ApplyEdit(ManifestFiles files, Merges merges) implements Edit {
    ApplyEdit(ManifestFiles files) {
        this(files, new Merges());
    }

    @Override
    public void applyTo(Run run) {
        run.notSimulated.putAll(files.notSimulated());
        run.notes.addAll(files.warnings());
        ApplyWarnings.unknownNamespaces(run, files.objects());
        Snapshot before = run.cluster.objects();
        List<Manifest> release =
                files.objects().stream().filter(each -> !Hook.isHook(each)).toList();
        boolean upgrade = isUpgrade(run, before, release);
        if (!runHooks(run, Hook.of(files.objects(), Hook.Phase.PRE, upgrade))) {
            return;
        }
        List<Owner> mayRoll = apply(run, release);
        run.settle();
        ApplyWarnings.possibleRollouts(run, mayRoll);
        if (!all(release, Kind.BUDGET).isEmpty()) {
            ApplyWarnings.blockingBudgets(run, before);
        }
        if (!all(release, Kind.NAMESPACE).isEmpty()) {
            ApplyWarnings.stricterPodSecurity(run, before);
        }
        runHooks(run, Hook.of(files.objects(), Hook.Phase.POST, upgrade));
    }

    /** It is one if the cluster has any of the release's workloads or Services. */
    private static boolean isUpgrade(Run run, Snapshot before, List<Manifest> release) {
        return release.stream()
                .anyMatch(each -> each.kind().isController()
                        ? before.controllers().containsKey(ControllerReader.id(each.kind(), each.object()))
                        : each.kind() == Kind.SERVICE && run.slimObjects.namesake(each.kind(), each.object()) != null);
    }

    /** False if the pods of one cannot start, which ends the release. */
    private boolean runHooks(Run run, List<Hook> hooks) {
        for (Hook hook : hooks) {
            if (!hook.runsToItsEnd()) {
                apply(run, List.of(hook.manifest()));
                continue;
            }
            HookJob job = new HookJob(run, hook);
            Owner id = job.id();
            job.delete();
            apply(run, List.of(hook.asJob()));
            WorkloadState state = run.settle().workloads().get(id);
            // With room for one pod at a time, a Job still ends.
            if (state != null && state.obstacle() != null && state.running() == 0) {
                run.notes.add("The hook " + id.path() + " cannot start, so nothing that comes after it is applied.");
                return false;
            }
            job.succeed();
            run.notes.add("The hook " + id.path() + " finds room, and is taken to succeed.");
        }
        hooks.stream()
                .filter(hook -> hook.runsToItsEnd() && hook.goesOnSuccess())
                .forEach(hook -> new HookJob(run, hook).delete());
        return true;
    }

    /** Returns the workloads of which the snapshot cannot show whether they roll. */
    private List<Owner> apply(Run run, List<Manifest> manifests) {
        SlimObjects live = run.slimObjects;
        for (Kind kind : Kind.values()) {
            if (!kind.isController() && kind != Kind.POD && kind != Kind.BUDGET) {
                run.slimObjects = run.slimObjects.with(
                        kind,
                        manifests.stream()
                                .filter(each -> each.kind() == kind)
                                .map(each -> ObjectMerge.of(each, live.namesake(kind, each.object())))
                                .toList());
            }
        }
        PodSpecs specs = new PodSpecs(new Interner());
        Priorities priorities = new Priorities(run.slimObjects.all(Kind.PRIORITY_CLASS), specs);
        Snapshot before = run.cluster.objects();
        NodeClassReadiness.update(run, live, before.coverage());
        run.spend((long) SearchBudget.PER_MANIFEST * manifests.size()
                + (long) SearchBudget.PER_CONTROLLER * before.controllers().size());
        Set<String> namespaces = new HashSet<>(before.namespaces().keySet());
        manifests.stream()
                .filter(manifest -> manifest.kind().isNamespaced())
                .forEach(manifest -> namespaces.add(Metadata.namespace(manifest.object())));
        Revisions revisions = new Revisions(
                run,
                before.toBuilder()
                        .namespaces(NamespaceReader.read(run.slimObjects, namespaces)
                                .values())
                        .storage(storage(before.storage(), run.slimObjects, manifests))
                        .devices(DeviceReader.apply(kind -> all(manifests, kind), before.devices()))
                        .priorityClasses(priorities.values())
                        .runtimeClasses(RuntimeClassReader.read(run.slimObjects))
                        .nodePools(StorageReader.index(
                                run.slimObjects.all(Kind.NODE_POOL), Metadata::name, NodePoolReader::read))
                        .budgets(budgets(before, manifests))
                        .pods(newPods(run, manifests, specs, priorities))
                        .build());
        return new AppliedWorkloads(run, revisions, merges, specs, priorities)
                .apply(manifests.stream()
                        .filter(each -> each.kind().isController())
                        .toList());
    }

    private static List<Value> all(List<Manifest> manifests, Kind kind) {
        return manifests.stream()
                .filter(manifest -> manifest.kind() == kind)
                .map(Manifest::object)
                .toList();
    }

    /** What the simulation has made or bound stays so. */
    private static Storage storage(Storage before, SlimObjects objects, List<Manifest> manifests) {
        Storage read = StorageReader.read(objects);
        Map<String, Storage.Claim> claims = new HashMap<>(before.claims());
        for (Value manifest : all(manifests, Kind.CLAIM)) {
            claims.merge(
                    Metadata.id(manifest), requireNonNull(read.claims().get(Metadata.id(manifest))), (old, now) -> {
                        ImmutableFields.checkClaim(manifest, old, now);
                        return old.volumeName() == null || now.bindCompleted()
                                ? now
                                : now.as(old.namespace(), old.name(), old.storageClass(), old.volumeName());
                    });
        }
        Map<String, Storage.PersistentVolume> volumes = new HashMap<>(before.volumes());
        for (Value manifest : all(manifests, Kind.PERSISTENT_VOLUME)) {
            volumes.merge(
                    Metadata.name(manifest),
                    requireNonNull(read.volumes().get(Metadata.name(manifest))),
                    (old, now) -> old.claim() != null && now.claim() == null ? old : now);
        }
        return read.with(claims.values(), volumes.values());
    }

    private static List<DisruptionBudget> budgets(Snapshot before, List<Manifest> manifests) {
        Map<String, DisruptionBudget> budgets = new HashMap<>();
        before.budgets().forEach(budget -> budgets.put(budget.id(), budget));
        all(manifests, Kind.BUDGET).stream()
                .map(ControllerReader::budget)
                .forEach(budget -> budgets.merge(
                        budget.id(), budget, (old, now) -> old.withStatus(null).equals(now) ? old : now));
        return List.copyOf(budgets.values());
    }

    /** A pod that is there already stays as it is, since nearly all of its spec is immutable. */
    private static List<Pod> newPods(Run run, List<Manifest> manifests, PodSpecs specs, Priorities priorities) {
        Map<String, Pod> pods = new HashMap<>();
        PodReader reader = new PodReader(new Interner(), specs);
        all(manifests, Kind.POD).stream()
                .map(reader::read)
                .map(priorities::admit)
                .forEach(pod -> pods.put(pod.id(), pod));
        if (!pods.isEmpty()) {
            run.snapshot().pods().forEach(pod -> pods.remove(pod.id()));
        }
        return List.copyOf(pods.values());
    }
}
