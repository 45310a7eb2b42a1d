package io.skewctl.core.change;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.cluster.controllers.WorkloadState;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.HorizontalPodAutoscaler;
import io.skewctl.core.model.Namespace;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Resources;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.UpdateStrategy;
import io.skewctl.core.model.WorkloadKind;
import io.skewctl.core.report.Change;
import io.skewctl.core.report.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The changes that name a workload. */
sealed interface WorkloadEdit extends Edit {

    record Scale(WorkloadName name, int replicas) implements WorkloadEdit {
        @Override
        public void applyTo(Run run) {
            Revisions revisions = new Revisions(run);
            revisions.scale(name.in(revisions.objects, WorkloadName.SCALABLE), replicas);
            revisions.apply();
        }
    }

    /** Asks for more than could fit, and then for as many as ran. */
    record ScaleToMost(WorkloadName name) implements WorkloadEdit {
        @Override
        public void applyTo(Run run) {
            Controller workload = name.in(run.cluster.objects(), WorkloadName.SCALABLE);
            Resources each = run.factory()
                    .templateOf(workload)
                    .map(template -> template.spec().demand().requests())
                    .orElse(Resources.NONE);
            long tooMany = 1
                    + run.cluster.nodes().stream()
                            .map(Node::allocatable)
                            .mapToLong(room -> each.amounts().entrySet().stream()
                                    .filter(request -> request.getValue() > 0)
                                    .mapToLong(request -> room.get(request.getKey()) / request.getValue())
                                    .reduce(room.pods(), Math::min))
                            .sum();
            WorkloadState most = run.trial(
                    new Scale(name, (int) Math.min(tooMany, Controller.MOST_PODS)),
                    trial -> requireNonNull(trial.workloads().get(workload.id())));
            Optional.ofNullable(most.obstacle())
                    .ifPresent(limit -> run.notes.add(
                            workload.id() + " stops at " + most.running() + " replicas: " + limit.reason() + "."));
            if (most.obstacle() == null
                    && !AutoscalerBounds.autoscalersOf(
                                    workload.id(), run.cluster.placement().snapshot())
                            .isEmpty()) {
                run.notes.add(workload.id() + " stops at " + most.running()
                        + " replicas: that is its HorizontalPodAutoscaler's maxReplicas.");
            }
            new Scale(name, most.running()).applyTo(run);
        }
    }

    /** Every HorizontalPodAutoscaler's target goes to its maximum. One past the limit is an error if the user {@code asked} for this. */
    record HpaMax(Change change, boolean asked) implements WorkloadEdit {
        @Override
        public void applyTo(Run run) {
            Revisions revisions = new Revisions(run);
            if (revisions.objects.namespaces().values().stream()
                    .allMatch(each -> each.horizontalAutoscalers().isEmpty())) {
                throw Edits.error(
                        change,
                        "the snapshot has no HorizontalPodAutoscalers. Add the output of kubectl get hpa -A -o json");
            }
            List<String> unscalable = new ArrayList<>();
            for (Namespace namespace : revisions.objects.namespaces().values()) {
                for (HorizontalPodAutoscaler autoscaler : namespace.horizontalAutoscalers()) {
                    Controller workload = revisions.objects.controllers().values().stream()
                            .filter(own ->
                                    own.id().namespace().equals(namespace.name()) && autoscaler.targets(own.id()))
                            .findFirst()
                            .orElse(null);
                    if (workload == null) {
                        unscalable.add(
                                autoscaler.targetKind() + " " + namespace.name() + "/" + autoscaler.targetName());
                    } else if (asked && workload.wanted() > 0 && autoscaler.maxReplicas() > Controller.MOST_PODS) {
                        throw Edits.error(
                                change,
                                String.format(
                                        Locale.ROOT,
                                        "the maxReplicas of %s is %,d, and at most %,d pods can be simulated",
                                        workload.id(),
                                        autoscaler.maxReplicas(),
                                        Controller.MOST_PODS));
                    } else if (workload.wanted() > 0) {
                        revisions.scale(workload, Math.min(Controller.MOST_PODS, autoscaler.maxReplicas()));
                    }
                }
            }
            if (!unscalable.isEmpty()) {
                run.notes.add(
                        unscalable.size() == 1
                                ? "A HorizontalPodAutoscaler's target, " + unscalable.get(0)
                                        + ", is not a workload that skewctl can scale."
                                : "The targets of " + unscalable.size()
                                        + " HorizontalPodAutoscalers are not workloads that skewctl can scale: "
                                        + Prose.list(unscalable) + ".");
            }
            revisions.apply();
        }
    }

    /** With no name, every StatefulSet and every {@link WorkloadKind}. */
    record Restart(@Nullable WorkloadName name) implements WorkloadEdit {
        @Override
        public void applyTo(Run run) {
            Revisions revisions = new Revisions(run);
            List<Controller> workloads = name != null
                    ? List.of(name.in(revisions.objects, WorkloadName.ROLLING))
                    : revisions.objects.controllers().values().stream()
                            .filter(own -> WorkloadKind.of(own.id()) != null
                                    || own.id().is("StatefulSet"))
                            .toList();
            List<Controller> rollouts = new ArrayList<>();
            for (Controller workload : workloads) {
                boolean argo = WorkloadKind.ROLLOUT.includes(workload.id());
                revisions.roll(argo ? evicting(workload, run) : workload, UnaryOperator.identity());
                if (argo) {
                    rollouts.add(workload);
                }
            }
            revisions.apply();
            if (!rollouts.isEmpty()) {
                run.settle();
                rollouts.stream()
                        .filter(rollout -> !run.cluster.workloads().hasOutdatedPods(rollout.id()))
                        .forEach(rollout -> new SetStrategy(rollout.id(), rollout.strategy()).applyTo(run));
            }
        }

        /** Argo restarts a Rollout by evicting its pods, maxUnavailable at a time, with no surge and no steps. */
        private static Controller evicting(Controller rollout, Run run) {
            Owner id = rollout.id();
            if (run.factory().sampleOf(id).stream()
                    .anyMatch(pod -> run.cluster.budgets().current().stream()
                            .anyMatch(budget -> budget.namespace().equals(id.namespace())
                                    && budget.selector().matches(pod.labels())
                                    && run.cluster.budgets().statusOf(budget).disruptionsAllowed() == 0))) {
                new UnplayedParts(run)
                        .add(id, "Argo restarts it by evictions, which its PodDisruptionBudget now refuses");
            }
            UpdateStrategy own = rollout.strategy();
            return rollout.withStrategy(new UpdateStrategy(
                    UpdateStrategy.Type.ROLLING_UPDATE,
                    UpdateStrategy.NONE,
                    own.maxUnavailable(),
                    false,
                    List.of(),
                    own.workloadRef()));
        }
    }

    record RestartEach(List<Owner> workloads) implements WorkloadEdit {
        @Override
        public void applyTo(Run run) {
            Revisions revisions = new Revisions(run);
            workloads.forEach(id -> revisions.roll(
                    requireNonNull(revisions.objects.controllers().get(id)), UnaryOperator.identity()));
            revisions.apply();
        }
    }

    record MaxSkew(WorkloadName name, int maxSkew) implements WorkloadEdit {
        @Override
        public void applyTo(Run run) {
            Revisions revisions = new Revisions(run);
            revisions.roll(name.in(revisions.objects, WorkloadName.ROLLING), spec -> {
                if (spec.spread().isEmpty()) {
                    throw Edits.error(name.change(), name.text() + " has no topologySpreadConstraints");
                }
                return spec.withSpread(spec.spread().stream()
                        .map(each -> each.with(maxSkew, each.selector(), each.matchLabelKeys()))
                        .toList());
            });
            revisions.apply();
        }
    }

    record SetStrategy(Owner workload, UpdateStrategy strategy) implements WorkloadEdit {
        @Override
        public void applyTo(Run run) {
            Revisions revisions = new Revisions(run);
            revisions.update(requireNonNull(revisions.objects.controllers().get(workload))
                    .withStrategy(strategy));
            revisions.apply();
        }
    }

    record Delete(WorkloadName name) implements WorkloadEdit {
        @Override
        public void applyTo(Run run) {
            Owner id = name.in(run.cluster.objects(), List.of()).id();
            run.cluster.admission().finishedPods().delete(id);
            delete(run, id);
        }

        /** With its pods, at once. */
        static void delete(Run run, Owner id) {
            Snapshot objects = run.cluster.objects();
            Map<Boolean, List<Controller>> deleted = objects.controllers().values().stream()
                    .collect(Collectors.partitioningBy(own -> own.id().equals(id) || id.equals(own.controller())));
            run.update(
                    objects.toBuilder()
                            .controllers(requireNonNull(deleted.get(false)))
                            .build(),
                    Set.of());
            requireNonNull(deleted.get(true))
                    .forEach(own ->
                            run.cluster.placement().index().podsOf(own.id()).forEach(run.cluster.pods()::remove));
            run.forget(id);
        }
    }
}
