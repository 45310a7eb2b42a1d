package io.skewctl.core.change;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.change.apply.Merges;
import io.skewctl.core.change.apply.WorkloadMerge;
import io.skewctl.core.change.apply.WorkloadMerge.Match;
import io.skewctl.core.document.Value;
import io.skewctl.core.load.ManifestFiles.Manifest;
import io.skewctl.core.load.applied.StoredWorkload;
import io.skewctl.core.load.objects.AppliedFields;
import io.skewctl.core.load.objects.ControllerReader;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.load.objects.PodSpecs;
import io.skewctl.core.load.objects.Priorities;
import io.skewctl.core.load.objects.SecurityFields;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.PodSecurity;
import io.skewctl.core.model.SecurityCheck;
import io.skewctl.core.policy.SearchBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies the manifests of workloads: merges each, and starts the rollout or the scaling that follows. */
final class AppliedWorkloads {
    private final Run run;
    private final Revisions revisions;
    private final Merges merges;
    private final PodSpecs specs;
    private final Priorities priorities;
    private final Map<Owner, StoredWorkload> stored = new HashMap<>();
    private final List<Owner> mayRoll = new ArrayList<>();

    AppliedWorkloads(Run run, Revisions revisions, Merges merges, PodSpecs specs, Priorities priorities) {
        this.run = run;
        this.revisions = revisions;
        this.merges = merges;
        this.specs = specs;
        this.priorities = priorities;
    }

    /** Returns the workloads of which the snapshot cannot show whether they roll. None of them has been made to. */
    List<Owner> apply(List<Manifest> manifests) {
        manifests.forEach(this::apply);
        run.slimObjects = run.slimObjects.withWorkloads(stored);
        revisions.apply();
        return mayRoll;
    }

    private void apply(Manifest manifest) {
        Value replicas = manifest.object().get("spec").get("replicas");

        Controller written = priorities.admit(ControllerReader.read(manifest.kind(), manifest.object(), specs));
        if (written.strategy().workloadRef() != null) {
            revisions.refer(written, replicas.isPresent());
            return;
        }
        Owner id = written.id();
        Controller running = revisions.objects.controllers().get(id);
        StoredWorkload live = running == null ? null : run.slimObjects.workload(id);
        WorkloadMerge merge = merges.of(manifest, live);
        stored.put(id, merge.result());
        if (running == null) {
            if (replicas.isPresent()) {
                ApplyWarnings.replicasBelowAutoscaler(run, written, 0);
            }
            revisions.roll(written, requireNonNull(written.template()));
            return;
        }
        Controller merged = priorities.admit(ControllerReader.read(manifest.kind(), merge.object(), specs));
        Controller wanted = merged.withReplicas(
                merge.keepsReplicas() && merged.replicas() != null ? running.wanted() : merged.wanted(),
                running.reportedPods());
        Controller.Template template = requireNonNull(wanted.template());
        Optional<Controller.Template> current = revisions.templateOf(running);
        Match match = current.map(old -> match(merge, wanted, old, live)).orElse(Match.DIFFERENT);
        merge.checkImmutable(running, wanted, match);
        if (merge.mayKeepRollingUpdate()) {
            run.notes.add("The API server refuses to switch " + id.path()
                    + " to OnDelete unless the last manifest set rollingUpdate, which the snapshot does not show."
                    + " Add rollingUpdate: null.");
        }
        if (!merge.keepsReplicas()) {
            ApplyWarnings.replicasBelowAutoscaler(run, wanted, running.wanted());
        }
        if (id.is("Job")) {
            updateJob(running, wanted, match);
        } else if (match == Match.DIFFERENT) {
            if (!merge.knowsWhoSetWhat()) {
                current.ifPresent(old -> ApplyWarnings.droppedRequests(run, id, old, template));
                current.filter(old -> dropsSecuritySettings(id, old, template))
                        .ifPresent(old -> ApplyWarnings.droppedSecuritySettings(run, id));
            }
            roll(wanted, merge, live);
        } else {
            if (match == Match.UNKNOWN) {
                mayRoll.add(id);
            }
            update(running, wanted);
        }
    }

    /** Templates that Pod Security admission tells apart are played as different. A Job's cannot change. */
    private Match match(
            WorkloadMerge merge, Controller wanted, Controller.Template old, @Nullable StoredWorkload whole) {
        Controller.Template template = requireNonNull(wanted.template());
        Match match = merge.match(template, old, whole);
        PodSecurity before = old.spec().security();
        if (match != Match.UNKNOWN || wanted.id().is("Job") || !before.whole()) {
            return match;
        }
        return violations(wanted.id(), before)
                        .equals(violations(wanted.id(), template.spec().security()))
                ? match
                : Match.DIFFERENT;
    }

    private boolean dropsSecuritySettings(Owner workload, Controller.Template old, Controller.Template template) {
        PodSecurity before = old.spec().security();
        return before.whole()
                && violations(workload, template.spec().security().without(before::fails)).stream()
                        .anyMatch(SecurityCheck::isOmission);
    }

    private List<SecurityCheck> violations(Owner workload, PodSecurity security) {
        return run.cluster
                .admission()
                .podSecurity()
                .violations(
                        security, requireNonNull(revisions.objects.namespaces().get(workload.namespace())));
    }

    /** One that has finished stays so. */
    private void updateJob(Controller running, Controller wanted, Match match) {
        if (running.job() == null || running.job().isFinished()) {
            return;
        }
        if (match == Match.DIFFERENT && running.strategy().paused()) {
            revisions.roll(wanted, requireNonNull(wanted.template()));
        } else {
            int pods = wanted.parallelism() == null ? running.wanted() : wanted.wanted();
            if (pods != running.wanted() || !wanted.strategy().equals(running.strategy())) {
                revisions.update(running.withStrategy(wanted.strategy()).withReplicas(pods, running.reportedPods()));
            }
        }
    }

    /** A Deployment goes back to an old ReplicaSet, if that has the template. */
    private void roll(Controller wanted, WorkloadMerge merge, @Nullable StoredWorkload live) {
        Controller.Template template = requireNonNull(wanted.template());
        List<Controller> sets = revisions.setsOf(wanted.id());
        if (wanted.id().is("Deployment") && !sets.isEmpty()) {
            Owner newest = sets.get(sets.size() - 1).id();
            // One that this simulation made has the template that its Deployment had until now.
            if (live != null && run.slimObjects.workload(newest) == null) {
                stored.put(newest, live);
            }
            for (int i = sets.size() - 2; i >= 0; i--) {
                Controller set = sets.get(i);
                Controller.Template old = templateOf(set);
                if (old == null) {
                    ApplyWarnings.unknownRevision(run, wanted.id(), revisions.objects);
                    continue;
                }
                Match match = match(merge, wanted, old, run.slimObjects.workload(set.id()));
                if (match != Match.DIFFERENT) {
                    revisions.rollBack(wanted, set.id(), old);
                    if (match == Match.UNKNOWN) {
                        mayRoll.add(wanted.id());
                    }
                    return;
                }
            }
        }
        revisions.roll(wanted, template);
    }

    /** Null for a past revision whose template the snapshot does not show. */
    private Controller.@Nullable Template templateOf(Controller set) {
        StoredWorkload past = run.slimObjects.workload(set.id());
        if (past == null) {
            return set.wanted() == 0 ? null : set.template();
        }
        if (set.template() != null) {
            return set.template();
        }
        run.spend(SearchBudget.PER_MANIFEST);
        Value whole = past.object();
        Value modelled = SecurityFields.note(Kind.REPLICA_SET, AppliedFields.strip(Kind.REPLICA_SET, whole), whole);
        Controller.Template template = priorities
                .admit(ControllerReader.read(Kind.REPLICA_SET, modelled, specs))
                .template();
        return template != null && set.selector().matches(template.labels()) ? template : null;
    }

    private void update(Controller running, Controller wanted) {
        Controller.Ordinals ordinals = wanted.ordinals() == null || running.ordinals() == null
                ? null
                : wanted.ordinals().at(running.ordinals().updateRevision());
        boolean renumbered = ordinals != null
                && (ordinals.partition() != requireNonNull(running.ordinals()).partition()
                        || ordinals.start() != running.ordinals().start());
        if (wanted.wanted() != running.wanted() || !wanted.strategy().equals(running.strategy()) || renumbered) {
            revisions.update(wanted.withTemplate(running.template(), ordinals));
        }
    }
}
