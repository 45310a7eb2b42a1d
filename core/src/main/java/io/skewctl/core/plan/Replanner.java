package io.skewctl.core.plan;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.disruption.Workloads;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.policy.Consolidation;
import io.skewctl.core.policy.PastEvictions;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.report.Blocked;
import io.skewctl.core.report.Effects;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.MadeWith;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Prose;
import io.skewctl.core.report.Step;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans again on a later snapshot, within what was approved: its nodes, protections, downtime and evictions. */
public final class Replanner {
    private final Approval approval;
    private final Snapshot snapshot;
    private final PastEvictions evicted;
    private final Map<String, Node> nodes = new HashMap<>();

    public Replanner(Approval approval, Snapshot snapshot, PastEvictions evicted) {
        this.approval = approval;
        this.snapshot = snapshot;
        this.evicted = evicted;
        snapshot.nodes().forEach(node -> nodes.put(node.name(), node));
        requireSameCluster();
    }

    /** The approved policy, before its {@code --allow}. Of {@code given} it keeps what a plan does not carry. */
    public Policy policy(Policy given) {
        return policy(given, /* addsNodes= */ false);
    }

    /** Measured use limits how full consolidation makes a node, and tells balance which nodes are hot. */
    public void requireMeasuredUse(boolean usageFiles) {
        if (!approval.goals().contains(Goal.BALANCE)
                && present(approval.removed()).isEmpty()) {
            return;
        }
        String again = "--usage (in a runbook, USAGE_FILES), or make a new plan.";
        if (approval.usageFiles() && !usageFiles) {
            throw new InputException(
                    "--replan: the plan was made with measured use from files. Give them with " + again);
        }
        if (approval.measured() && snapshot.use().isEmpty()) {
            throw new InputException(
                    "--replan: the plan was made with measured use, and the snapshot has none. Capture the metrics, give "
                            + again);
        }
    }

    /** A plan without unlocks, whose first warnings say how it differs. The last three are as for {@link Planner#planInFull}. */
    public Plan plan(
            Policy given,
            SchedulerConfig config,
            Catalog catalog,
            Setbacks setbacks,
            MadeWith madeWith,
            Function<Snapshot, Effects> effects,
            Function<List<String>, Header> header) {
        Function<Planner, Plan> report = planner -> planner.planAgain(
                approval.passOn(madeWith),
                effects,
                (steps, blocked) ->
                        warnings -> header.apply(Stream.concat(differences(steps, blocked).stream(), warnings.stream())
                                .toList()));
        BiFunction<Boolean, List<String>, Planner> planner = (addsNodes, types) -> {
            Policy policy = policy(given, addsNodes);
            return new Planner(
                            snapshot,
                            config,
                            policy.allowing(approval.plan().allow()),
                            catalog,
                            types.isEmpty() ? drain() : present(approval.removed()),
                            types,
                            setbacks)
                    .rulingOut(unapproved(policy));
        };
        BiFunction<Boolean, Boolean, Plan> attempt = (addsNodes, inGroups) ->
                report.apply(planner.apply(addsNodes, List.of()).inGroups(inGroups));
        // Only --replace-with adds nodes with no goal.
        if (awaitsNewNodes()
                && approval.goals().isEmpty()
                && !present(approval.removed()).isEmpty()) {
            return replaceAgain(types -> planner.apply(!types.isEmpty(), types), report);
        }
        if (awaitsNewNodes()) {
            Plan adding = attempt.apply(true, false);
            if (newNodes(approval.plan().steps()).containsAll(newNodes(adding.steps()))) {
                return adding;
            }
        }
        // A cluster that has changed once will again, so finish nodes early, unless that costs one.
        Plan grouped = attempt.apply(false, true);
        int staying = staying(grouped.steps(), grouped.blocked()).size();
        if (staying == 0) {
            return grouped;
        }
        Plan together = attempt.apply(false, false);
        return staying(together.steps(), together.blocked()).size() < staying ? together : grouped;
    }

    /** The old nodes go only if new ones come: to shrink the pool was not approved. */
    private Plan replaceAgain(Function<List<String>, Planner> withTypes, Function<Planner, Plan> report) {
        List<String> types = approval.steps(Step.Provision.class).stream()
                .map(Step.Provision::instanceType)
                .distinct()
                .toList();
        String reason = "it would take other new nodes than the approved ones";
        try {
            Plan replacing = report.apply(withTypes.apply(types));
            if (newNodes(approval.plan().steps()).containsAll(newNodes(replacing.steps()))) {
                return replacing;
            }
        } catch (InputException e) {
            // The catalog that was given lacks the type.
            reason = Objects.requireNonNullElse(e.getMessage(), reason);
        }
        Obstacle stays = new Obstacle(Code.OUT_OF_SCOPE, reason);
        return report.apply(withTypes
                .apply(List.of())
                .rulingOut(approval.removed().stream().collect(Collectors.toMap(name -> name, name -> stays))));
    }

    /** The approved nodes that these steps do not empty. */
    private Set<String> staying(List<Step> steps, List<Blocked> blocked) {
        Set<String> staying = new TreeSet<>(present(approval.removed()));
        Step.only(Step.Remove.class, steps).forEach(step -> staying.remove(step.node()));
        blocked.stream().map(Blocked::node).filter(drain()::contains).forEach(staying::add);
        return staying;
    }

    /** How the new steps differ from the approved ones, in sentences. */
    private List<String> differences(List<Step> steps, List<Blocked> blocked) {
        List<Step.Evict> before = approval.steps(Step.Evict.class);
        List<Step.Evict> now = Step.only(Step.Evict.class, steps);
        List<String> lines = new ArrayList<>();
        lines.add("Planned again: " + Prose.count(now.size(), "eviction")
                + (evicted.total() == 0 ? "" : " after " + evicted.total() + " so far") + ". The approved plan has "
                + before.size()
                + ", and allows " + approval.mostEvictions() + ".");
        SortedMap<String, Integer> change = new TreeMap<>();
        Set<String> planned = before.stream().map(Replanner::identity).collect(Collectors.toSet());
        now.stream()
                .filter(step -> !planned.contains(identity(step)))
                .forEach(step -> change.merge(step.workload(), 1, Integer::sum));
        if (!change.isEmpty()) {
            lines.add("It evicts pods that the approved plan does not name: "
                    + Prose.list(change.entrySet(), entry -> entry.getValue() + " of " + entry.getKey()) + ".");
        }
        for (String node : staying(steps, blocked)) {
            lines.add(node + " cannot be emptied within what was approved"
                    + blocked.stream()
                            .filter(entry -> entry.node().equals(node))
                            .findFirst()
                            .map(entry -> ": " + (entry.pod() == null ? "" : entry.pod() + ": ") + entry.reason())
                            .orElse("")
                    + ".");
        }
        return lines;
    }

    private static String identity(Step.Evict step) {
        return step.pod() + " " + step.uid();
    }

    private Policy policy(Policy given, boolean addsNodes) {
        Set<Goal> goals = new HashSet<>(approval.goals());
        goals.remove(Goal.CONSOLIDATE);
        if (!present(approval.removed()).isEmpty()) {
            goals.add(Goal.CONSOLIDATE);
        }
        Consolidation settings = given.consolidation();
        return new Policy(
                Set.copyOf(goals),
                approval.steer(),
                given.thresholds(),
                given.scope(),
                approval.plan().protections(),
                approval.limits().withMaxEvictions(approval.mostEvictions()).after(evicted),
                given.platformNamespaces(),
                given.intents(),
                new Consolidation(
                        settings.scope(),
                        settings.onlyBelow(),
                        addsNodes,
                        addsNodes,
                        settings.alsoOffer(),
                        settings.changeArchitecture(),
                        settings.changeCapacityType(),
                        0,
                        approval.headroom(),
                        approval.reserve(),
                        settings.rates()),
                given.check(),
                given.budget(),
                given.warnings());
    }

    /** The nodes that may not go and the pods that may not be evicted, by name. */
    private Map<String, Obstacle> unapproved(Policy policy) {
        Map<String, Obstacle> ruledOut = new HashMap<>();
        Set<String> emptied = new HashSet<>(approval.removed());
        emptied.addAll(approval.drain());
        Obstacle stays = new Obstacle(Code.OUT_OF_SCOPE, "the approved plan does not remove it");
        nodes.keySet().stream().filter(name -> !emptied.contains(name)).forEach(name -> ruledOut.put(name, stays));

        Set<String> moved = workloadsOf(step -> true);
        Set<String> sources = new HashSet<>(emptied);
        approval.steps(Step.Evict.class).forEach(step -> sources.add(step.from()));
        Set<String> down = workloadsOf(step -> step.downtime() || step.to().isEmpty());
        Workloads workloads = new Workloads(snapshot);
        for (Pod pod : snapshot.pods()) {
            String workload = snapshot.workloadOf(pod).toString();
            boolean goesDown = !Cluster.isRecreated(pod)
                    || (workloads.isOnlyReadyReplica(pod)
                            && !policy.protections().noDowntime());
            if (goesDown && !down.contains(workload)) {
                ruledOut.put(
                        pod.id(),
                        new Obstacle(
                                Code.OUT_OF_SCOPE,
                                "its workload would be down, which the approved plan does not have"));
            } else if (approval.ownRules() && !(moved.contains(workload) && sources.contains(pod.nodeName()))) {
                ruledOut.put(
                        pod.id(),
                        new Obstacle(
                                Code.OUT_OF_SCOPE,
                                "the approved plan moves no such pod, and its policy may forbid that"));
            }
        }
        return ruledOut;
    }

    private Set<String> workloadsOf(Predicate<Step.Evict> which) {
        return approval.steps(Step.Evict.class).stream()
                .filter(which)
                .map(Step.Evict::workload)
                .collect(Collectors.toSet());
    }

    private List<String> drain() {
        return approval.removed().isEmpty() ? present(approval.drain()) : List.of();
    }

    private List<String> present(List<String> names) {
        return names.stream().filter(nodes::containsKey).toList();
    }

    /** Once a node like one of them has come, it is not known which are still to add, so none is. */
    private boolean awaitsNewNodes() {
        List<Step.Provision> wanted = approval.steps(Step.Provision.class);
        return !wanted.isEmpty()
                && snapshot.nodes().stream()
                        .filter(node -> !approval.nodes().contains(node.name()))
                        .noneMatch(node -> wanted.stream()
                                .anyMatch(step -> step.instanceType().equals(node.instanceType())));
    }

    private static List<String> newNodes(List<Step> steps) {
        return Step.only(Step.Provision.class, steps).stream()
                .map(step -> step.node() + " " + step.pool() + " " + step.instanceType() + " "
                        + step.manifest().metadata().labels().get(Node.ZONE))
                .toList();
    }

    private void requireSameCluster() {
        SortedMap<String, String> created = new TreeMap<>();
        approval.steps(Step.Evict.class)
                .forEach(step -> created.put(step.from(), Objects.requireNonNullElse(step.nodeCreated(), "")));
        approval.steps(Step.Remove.class)
                .forEach(step -> created.put(step.node(), Objects.requireNonNullElse(step.nodeCreated(), "")));
        created.forEach((name, time) -> {
            Node node = nodes.get(name);
            if (node != null
                    && node.created() != null
                    && !time.isEmpty()
                    && !time.equals(node.created().toString())) {
                throw new InputException("--replan: node " + name + " was created at " + node.created()
                        + ", the plan's at " + time + ". Is this the plan's cluster?");
            }
        });
        // Where the only goal is that nodes go, their absence leaves nothing to do, in any cluster.
        boolean movesOthers = approval.goals().stream().anyMatch(goal -> goal != Goal.CONSOLIDATE);
        if (movesOthers && created.keySet().stream().noneMatch(nodes::containsKey)) {
            throw new InputException(
                    "--replan: the snapshot has no node that the plan evicts from or removes. Make a new plan.");
        }
    }
}
