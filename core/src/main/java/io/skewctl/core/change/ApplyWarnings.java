package io.skewctl.core.change;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.cluster.admission.PodSecurityAdmission;
import io.skewctl.core.cluster.controllers.WorkloadState;
import io.skewctl.core.config.Spelling;
import io.skewctl.core.document.Value;
import io.skewctl.core.load.ManifestFiles.Manifest;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.load.objects.Metadata;
import io.skewctl.core.model.Container;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.DisruptionBudget;
import io.skewctl.core.model.Namespace;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSecurity;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.report.Prose;
import io.skewctl.core.report.RuleInfo;
import io.skewctl.core.report.SimulationReport.Outcome;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** The likely harm that manifests do without leaving a workload short. */
final class ApplyWarnings {
    private static final int NAMES_SHOWN = 3;

    private ApplyWarnings() {}

    /** Before any of the manifests is applied. */
    static void unknownNamespaces(Run run, List<Manifest> manifests) {
        Set<String> known = new TreeSet<>(run.cluster.objects().namespaces().keySet());
        known.add("default");
        manifests.stream()
                .filter(manifest -> manifest.kind() == Kind.NAMESPACE)
                .forEach(manifest -> known.add(Metadata.name(manifest.object())));
        manifests.stream()
                .filter(manifest -> manifest.kind().isNamespaced())
                .map(manifest -> Metadata.namespace(manifest.object()))
                .distinct()
                .filter(name -> !known.contains(name))
                .forEach(name -> run.warn(
                        RuleInfo.UNKNOWN_NAMESPACE,
                        name,
                        "Neither the snapshot nor the change has the namespace " + name + "."
                                + Spelling.nearest(name, known)
                                        .map(near -> " Did you mean " + near + "?")
                                        .orElse(""),
                        "Its objects were played as a first install into an empty namespace, and replace nothing that runs.",
                        "Correct the name, or add the Namespace to the manifests."));
    }

    /** {@code running} is how many replicas the workload had. An autoscaler leaves a target of 0 alone. */
    static void replicasBelowAutoscaler(Run run, Controller wanted, int running) {
        Owner id = wanted.id();
        for (Value autoscaler : run.slimObjects.all(Kind.HORIZONTAL_POD_AUTOSCALER)) {
            Value spec = autoscaler.get("spec");
            int held = Math.max(
                    spec.get("minReplicas").integer(1),
                    Math.min(running, spec.get("maxReplicas").integer(running)));
            if (wanted.replicas() != null
                    && wanted.wanted() < held
                    && Metadata.namespace(autoscaler).equals(id.namespace())
                    && spec.get("scaleTargetRef").get("kind").text("").equals(id.kind())
                    && spec.get("scaleTargetRef").get("name").text("").equals(id.name())) {
                run.warn(
                        RuleInfo.REPLICAS_BELOW_HPA,
                        id.path(),
                        "Applying " + id.path() + " sets it to " + Prose.count(wanted.wanted(), "replica")
                                + ", and its HorizontalPodAutoscaler wants " + held + ".",
                        "A manifest that sets replicas, or stops setting it, overwrites the autoscaler's count.",
                        "Leave replicas out of the manifest. If it was there before, first take it out with kubectl apply edit-last-applied.");
            }
        }
    }

    /** For a workload of which nothing says who set its fields. */
    static void droppedRequests(Run run, Owner workload, Controller.Template before, Controller.Template after) {
        for (Container old : before.spec().demand().allContainers()) {
            after.spec().demand().allContainers().stream()
                    .filter(now -> now.name().equals(old.name()))
                    .filter(now ->
                            !now.requests().keySet().containsAll(old.requests().keySet()))
                    .forEach(now -> run.notes.add("The manifest of " + workload.path()
                            + " lacks requests that its container " + old.name()
                            + " has now, so they were dropped. A real apply keeps them if no manifest set them."
                            + " A snapshot from skewctl capture shows who did."));
        }
    }

    /** The same for what Pod Security admission asks for. */
    static void droppedSecuritySettings(Run run, Owner workload) {
        run.notes.add("The manifest of " + workload.path()
                + " lacks security settings that it has now, so they were dropped."
                + " A real apply keeps them if no manifest set them. A snapshot from skewctl capture shows who did.");
    }

    /** Once the change has settled. A stricter level stops no running pod, and shows only when one is replaced. */
    static void stricterPodSecurity(Run run, Snapshot before) {
        PodSecurityAdmission admission = run.cluster.admission().podSecurity();
        Snapshot after = run.snapshot();
        Set<String> workloads = new TreeSet<>();
        for (Pod pod : after.pods()) {
            Namespace old = before.namespaces().get(pod.namespace());
            PodSecurity security = pod.spec().security();
            if (old != null
                    && Cluster.isRecreated(pod)
                    && !pod.isStatic()
                    && !pod.isFinished()
                    && !admission.violations(security, after.namespaceOf(pod)).isEmpty()
                    && admission.violations(security, old).isEmpty()) {
                workloads.add(after.workloadOf(pod).path());
            }
        }
        if (!workloads.isEmpty()) {
            run.notes.add("The pods of " + Prose.first(List.copyOf(workloads), NAMES_SHOWN)
                    + " violate their namespace's new Pod Security level. They keep running, but cannot be replaced.");
        }
    }

    /** For a Deployment that rolls, and has a past revision whose template is not known. */
    static void unknownRevision(Run run, Owner deployment, Snapshot objects) {
        Namespace namespace = objects.namespaces().get(deployment.namespace());
        if (namespace != null
                && namespace.quotas().stream().anyMatch(quota -> quota.hard().containsKey("count/replicasets.apps"))) {
            run.notes.add("The snapshot lacks the template of a past revision of " + deployment.path()
                    + ", so its rollout is taken to need a new ReplicaSet. Going back to that revision needs none.");
        }
    }

    /** Once the change has settled. {@code before} is the cluster without it. */
    static void blockingBudgets(Run run, Snapshot before) {
        Snapshot after = run.cluster.objects();
        for (DisruptionBudget budget : after.budgets()) {
            List<DisruptionBudget> former = before.budgets().stream()
                    .filter(old -> old.id().equals(budget.id()))
                    .toList();
            if (former.stream()
                            .noneMatch(old ->
                                    old.withStatus(null).equals(budget.withStatus(null)) || blocks(run, old, before))
                    && blocks(run, budget, after)) {
                run.warn(
                        RuleInfo.NEW_BLOCKING_PDB,
                        budget.id(),
                        "The PodDisruptionBudget " + budget.id() + " allows no disruption.",
                        "It needs every one of its pods, so each drain of a node that holds one will wait for ever.",
                        "Set maxUnavailable: 1, or run more replicas than minAvailable.");
            }
        }
    }

    /** Whether it refuses an eviction even with every pod Ready. */
    private static boolean blocks(Run run, DisruptionBudget budget, Snapshot objects) {
        int pods = objects.controllers().values().stream()
                .filter(each -> each.id().namespace().equals(budget.namespace())
                        && (each.controller() == null || !objects.controllers().containsKey(each.controller()))
                        && run.factory()
                                .templateOf(each)
                                .filter(template -> budget.selector().matches(template.labels()))
                                .isPresent())
                .mapToInt(Controller::podsToRun)
                .sum();
        return budget.maxUnavailable() != null
                ? budget.maxUnavailable().value() == 0
                : budget.minAvailable() != null
                        && pods > 0
                        && budget.minAvailable().of(pods) >= pods;
    }

    /** Once the change has settled, rehearses the rollouts that it may start too. */
    static void possibleRollouts(Run run, List<Owner> workloads) {
        if (workloads.isEmpty()) {
            return;
        }
        run.notes.add("The snapshot cannot show whether the change starts a rollout of "
                + Prose.first(workloads.stream().map(Owner::path).toList(), NAMES_SHOWN)
                + ". That was rehearsed, and is reported only if it would stall.");
        List<Owner> healthy = workloads.stream()
                .filter(workload -> run.outcomeOf(workload) == Outcome.DONE)
                .toList();
        SortedMap<Owner, String> stalls = run.trial(new WorkloadEdit.RestartEach(healthy), trial -> {
            SortedMap<Owner, String> reasons = new TreeMap<>();
            for (Owner workload : healthy) {
                WorkloadState end = trial.workloads().get(workload);
                if (end != null && end.obstacle() != null && trial.outcomeOf(workload) == Outcome.STUCK) {
                    reasons.put(workload, end.obstacle().reason());
                }
            }
            return reasons;
        });
        stalls.forEach(
                (workload, reason) -> run.warn(
                        RuleInfo.POSSIBLE_STUCK_ROLLOUT,
                        workload.path(),
                        "If the change starts a rollout of " + workload.path() + ", it stalls.",
                        "The snapshot cannot show whether its pod template changes. A rollout stalls because " + reason
                                + ".",
                        "Add --restart " + workload.path()
                                + " to see a cure. A snapshot from skewctl capture that is not redacted shows whether it rolls."));
    }
}
