package io.skewctl.core.change;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.cluster.admission.GeneratedNames;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.DisruptionBudget;
import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.UpdateStrategy;
import io.skewctl.core.model.WorkloadKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Changes to workloads, gathered so that the snapshot is rebuilt once. It starts a rollout as each kind's controller would. */
final class Revisions {
    /** As they were before these changes. */
    final Snapshot objects;

    private final Run run;
    private final UnplayedParts unplayed;
    /** Those that have a new template. */
    private final Set<Owner> rolled = new TreeSet<>();

    private final Map<Owner, Controller> changed = new LinkedHashMap<>();
    private final Set<Owner> workloads = new TreeSet<>();
    private final Map<Owner, List<Controller>> sets = new HashMap<>();

    Revisions(Run run) {
        this(run, run.cluster.objects());
    }

    Revisions(Run run, Snapshot objects) {
        this.run = run;
        unplayed = new UnplayedParts(run);
        this.objects = objects;
        objects.controllers().values().stream()
                .filter(set -> set.controller() != null)
                .forEach(set -> sets.computeIfAbsent(requireNonNull(set.controller()), unused -> new ArrayList<>())
                        .add(set));
    }

    /** Without the label of a revision that a simulation made. */
    Optional<Controller.Template> templateOf(Controller workload) {
        Controller source = sourceOf(workload);
        return run.factory().templateOf(source).map(template -> {
            Map<String, String> labels = new TreeMap<>(template.labels());
            if (source.template() == null || !WorkloadKind.hasSets(source.id())) {
                labels.remove(WorkloadKind.revisionLabelOf(source.id()));
            }
            return new Controller.Template(labels, template.spec());
        });
    }

    private @Nullable Controller current(Owner id) {
        return changed.getOrDefault(id, objects.controllers().get(id));
    }

    /** The workload that has its template: itself, or the one that its {@code workloadRef} names. */
    private Controller sourceOf(Controller workload) {
        Owner ref = workload.strategy().workloadRef();
        Controller source = ref == null ? null : current(ref);
        return source == null || source.template() == null ? workload : source;
    }

    /** Applies a Rollout with a {@code workloadRef}. Its template may be further on in the same change. */
    void refer(Controller rollout, boolean setsReplicas) {
        Controller running = objects.controllers().get(rollout.id());
        changed.put(
                rollout.id(),
                running == null
                        ? rollout
                        : rollout.withReplicas(
                                Math.min(Controller.MOST_PODS, setsReplicas ? rollout.wanted() : running.wanted()),
                                running.reportedPods()));
    }

    /** What other controllers make of these changes: Rollouts follow their workloadRefs, and autoscalers their new bounds. */
    private void react() {
        Set<Owner> all = new TreeSet<>(objects.controllers().keySet());
        all.addAll(changed.keySet());
        for (Owner id : all) {
            Controller now = requireNonNull(current(id));
            if (now.strategy().workloadRef() != null && !workloads.contains(id)) {
                followReference(now, now.strategy().workloadRef());
            }
            if (!workloads.contains(id)
                    && !AutoscalerBounds.autoscalersOf(id, objects)
                            .equals(AutoscalerBounds.autoscalersOf(
                                    id, run.cluster.placement().snapshot()))
                    && AutoscalerBounds.hold(now, objects, run).wanted() != now.wanted()) {
                update(now);
            }
        }
    }

    private void followReference(Controller rollout, Owner ref) {
        Controller before = objects.controllers().get(rollout.id());
        Controller source = current(ref);
        if (source == null || source.template() == null) {
            if (changed.remove(rollout.id()) != null) {
                unplayed.add(
                        rollout.id(), "its workloadRef, " + ref + ", is neither in the snapshot nor in the change");
            }
        } else if (before == null
                || rolled.contains(ref)
                || !ref.equals(before.strategy().workloadRef())) {
            templateOf(rollout).ifPresent(template -> roll(rollout, template));
        } else if (before.wanted() != rollout.wanted() || !before.strategy().equals(rollout.strategy())) {
            update(rollout);
        }
    }

    /** What every change to a workload begins with. Returns it with the replicas that it comes to have. */
    private Controller begin(Controller asked) {
        Controller workload = AutoscalerBounds.hold(asked, objects, run);
        unplayed.ofChange(workload, sets.getOrDefault(workload.id(), List.of()));
        workloads.add(workload.id());
        resizeSets(workload);
        return workload;
    }

    void scale(Controller workload, int replicas) {
        update(workload.withReplicas(replicas, workload.reportedPods()));
    }

    /** Starts a rollout to its template with this change. */
    void roll(Controller workload, UnaryOperator<PodSpec> change) {
        if (sourceOf(workload).template() == null && workload.wanted() > 0) {
            run.notes.add(
                    "The snapshot lacks the templates of some workloads, so their new pods are copies, and the default strategy is assumed.");
        }
        templateOf(workload)
                .ifPresent(template ->
                        roll(workload, new Controller.Template(template.labels(), change.apply(template.spec()))));
    }

    /** With the same pods, or with more or fewer of them. */
    void update(Controller asked) {
        Controller workload = begin(asked);
        changed.put(workload.id(), workload);
        // The template of a ReplicaSet that is scaled to zero is not kept.
        if (WorkloadKind.hasSets(workload.id())
                && sets.getOrDefault(workload.id(), List.of()).stream()
                        .allMatch(set -> set.wanted() == 0 && set.template() == null)) {
            templateOf(workload).ifPresent(template -> addReplicaSet(workload, template, hash(workload, template)));
        }
    }

    /** Its pods are to be made from this template. */
    void roll(Controller asked, Controller.Template template) {
        Controller workload = begin(asked);
        Owner id = workload.id();
        rolled.add(id);
        // The first revision replaces nothing, and skips a Rollout's steps.
        if (!WorkloadKind.ROLLOUT.includes(id) || objects.controllers().containsKey(id)) {
            unplayed.ofRollout(workload);
        }
        String hash = hash(workload, template);
        Controller.Ordinals ordinals = workload.ordinals();
        boolean labelled = id.is("StatefulSet") || id.is("DaemonSet") || WorkloadKind.CLONE_SET.includes(id);
        changed.put(
                id,
                workload.withTemplate(
                        labelled ? labelled(template, id, hash) : template,
                        ordinals == null ? null : ordinals.at(hash)));
        if (WorkloadKind.hasSets(id)) {
            addReplicaSet(workload, template, hash);
        }
    }

    /** A Deployment's ReplicaSets, the oldest first. */
    List<Controller> setsOf(Owner deployment) {
        return sets.getOrDefault(deployment, List.of()).stream()
                .sorted(Controller.oldestFirst(objects.controllers().get(deployment)))
                .toList();
    }

    /** Makes one of a Deployment's old ReplicaSets its newest again. */
    void rollBack(Controller asked, Owner set, Controller.Template template) {
        Controller deployment = begin(asked);
        rolled.add(deployment.id());
        changed.put(deployment.id(), deployment);
        changed.put(
                set, requireNonNull(current(set)).withTemplate(template, null).withRevision(nextRevision(deployment)));
    }

    private void resizeSets(Controller workload) {
        Controller before = objects.controllers().get(workload.id());
        if (before != null && WorkloadKind.hasSets(workload.id())) {
            ProportionalScaling.of(before, workload, sets.getOrDefault(workload.id(), List.of()))
                    .forEach(set -> changed.put(set.id(), set));
        }
    }

    private void addReplicaSet(Controller deployment, Controller.Template template, String hash) {
        Owner id = WorkloadKind.setOf(deployment.id(), hash);
        // A Rollout may take its selector from its workloadRef too.
        LabelSelector selector = deployment.selector().matches(template.labels())
                ? deployment.selector()
                : sourceOf(deployment).selector();
        changed.put(
                id,
                new Controller(
                        id,
                        deployment.id(),
                        selector.and(LabelSelector.of(WorkloadKind.revisionLabels(deployment.id(), hash))),
                        0,
                        0,
                        labelled(template, deployment.id(), hash),
                        deployment.nodeName(),
                        null,
                        false,
                        UpdateStrategy.defaultOf(id),
                        null,
                        nextRevision(deployment),
                        null));
    }

    private int nextRevision(Controller deployment) {
        return 1
                + sets.getOrDefault(deployment.id(), List.of()).stream()
                        .mapToInt(Controller::revision)
                        .max()
                        .orElse(0);
    }

    /** Differs from that of the revision before it. */
    private String hash(Controller workload, Controller.Template template) {
        Controller before = objects.controllers().get(workload.id());
        String former = before == null || before.template() == null
                ? ""
                : before.template().labels().getOrDefault(Pod.REVISION, "");
        String seed =
                workload.id() + " " + new TreeMap<>(template.labels()) + " " + nextRevision(workload) + " " + former;
        return GeneratedNames.suffix(seed) + GeneratedNames.suffix(seed + "+");
    }

    private static Controller.Template labelled(Controller.Template template, Owner workload, String hash) {
        Map<String, String> labels = new TreeMap<>(template.labels());
        labels.putAll(WorkloadKind.revisionLabels(workload, hash));
        return new Controller.Template(labels, template.spec().forRevision(labels));
    }

    void apply() {
        react();
        Map<Owner, Controller> all = new LinkedHashMap<>(objects.controllers());
        all.putAll(changed);
        // A budget's recorded status is for the old number of replicas.
        Map<String, List<Controller>> resized = changed.values().stream()
                .filter(now -> workloads.contains(now.id()) && isResized(now))
                .collect(Collectors.groupingBy(now -> now.id().namespace()));
        List<DisruptionBudget> budgets = objects.budgets().stream()
                .map(budget -> resized.getOrDefault(budget.namespace(), List.of()).stream()
                                .flatMap(now -> templateOf(now).stream())
                                .anyMatch(template -> budget.selector().matches(template.labels()))
                        ? budget.withStatus(null)
                        : budget)
                .toList();
        run.update(
                objects.toBuilder().controllers(all.values()).budgets(budgets).build(),
                workloads.stream()
                        .map(id -> topOf(requireNonNull(all.get(id))))
                        .collect(Collectors.toCollection(TreeSet::new)));
    }

    /** The pods of a ReplicaSet or Job count under its owner, even one that the snapshot lacks. */
    private static Owner topOf(Controller workload) {
        Owner id = workload.id();
        return workload.controller() != null && (id.is("ReplicaSet") || id.is("ReplicationController") || id.is("Job"))
                ? workload.controller()
                : id;
    }

    private boolean isResized(Controller now) {
        Controller before = objects.controllers().get(now.id());
        return before == null || before.wanted() != now.wanted();
    }
}
