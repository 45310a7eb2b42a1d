package io.skewctl.core.preflight;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.cluster.controllers.WorkloadFixes;
import io.skewctl.core.cluster.controllers.WorkloadState;
import io.skewctl.core.disruption.OptOuts;
import io.skewctl.core.model.Annotations;
import io.skewctl.core.model.DisruptionBudget;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodePool;
import io.skewctl.core.model.OperatorBudget;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.VirtualMachine;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.report.Preflight;
import io.skewctl.core.report.UpgradeMethod;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;

/** Drains nodes as kubectl does: it evicts whatever the Eviction API allows. What stalls it is noted, and taken as mended. */
final class Drain {
    private final Cluster cluster;
    private final Snapshot snapshot;
    private final Map<String, Optional<OperatorBudget>> operators;
    /** By pool, workload and code. */
    final Map<List<String>, Preflight.Stall> stalls = new LinkedHashMap<>();
    /** Whether some stall would be there however much room the cluster had. */
    boolean stallsWithAnyRoom;

    /** The virtual machines that moved without stopping. */
    final Set<Owner> migrated = new HashSet<>();

    private final Set<PlacedPod> migrating = new HashSet<>();
    int stallCount;
    int evictions;
    int mostPending;
    private String poolInHand = "";

    /** {@code operators} is by budget, and is filled as they are met. */
    Drain(Cluster cluster, Map<String, Optional<OperatorBudget>> operators) {
        this.cluster = cluster;
        snapshot = cluster.placement().snapshot();
        this.operators = operators;
    }

    /** {@code drained} hears of each node as soon as its own pods are gone. */
    void run(List<Integer> nodes, PoolUpgrade pool, IntConsumer drained) {
        poolInHand = pool.name();
        UpgradeMethod method = pool.method();
        Map<Integer, List<PlacedPod>> inHand = new LinkedHashMap<>();
        nodes.forEach(node -> inHand.put(
                node,
                new ArrayList<>(cluster.pods().on(node).stream()
                        .filter(PlacedPod::holdsNode)
                        .toList())));
        nodes.forEach(node -> check(node, method));
        while (!inHand.isEmpty()) {
            Map<PlacedPod, Obstacle> refused = new LinkedHashMap<>();
            inHand.values().stream()
                    .flatMap(List::stream)
                    .filter(pod -> pod.node() != PlacedPod.NOWHERE && !pod.isTerminating())
                    .forEach(pod -> cluster.evict(pod)
                            .ifPresentOrElse(obstacle -> refused.put(pod, obstacle), () -> evictions++));
            cluster.react();
            mostPending = Math.max(mostPending, cluster.placement().waiting().size());
            List<Integer> empty = inHand.keySet().stream()
                    .filter(node -> requireNonNull(inHand.get(node)).stream().allMatch(this::hasLeft))
                    .toList();
            for (int node : empty) {
                requireNonNull(inHand.remove(node)).forEach(pod -> checkMigration(node, pod));
                checkReturns(node, method);
                drained.accept(node);
            }
            if (empty.isEmpty() && !cluster.passTime() && !cluster.scaleUp()) {
                refused.entrySet().stream()
                        .filter(entry -> !hasLeft(entry.getKey()))
                        .findFirst()
                        .ifPresent(entry -> force(entry.getKey(), entry.getValue(), method));
            }
        }
    }

    /** A pod on a dead node never ends, which {@link #check} has noted. */
    private boolean hasLeft(PlacedPod pod) {
        return pod.node() == PlacedPod.NOWHERE
                || (pod.isTerminating()
                        && !cluster.placement().nodes().get(pod.node()).ready());
    }

    private void check(int node, UpgradeMethod method) {
        Node own = cluster.placement().nodes().get(node);
        if (!own.ready()
                && cluster.pods().on(node).stream().anyMatch(pod -> !pod.pod().isNodeBound())) {
            stall(
                    node,
                    "",
                    new Obstacle(Code.NODE_NOT_READY, "it is not Ready, so its pods never finish terminating"),
                    "Repair or delete the node first.",
                    true);
        }
        if (!hasGracePeriod(node, method)) {
            cluster.pods().on(node).stream()
                    .filter(pod -> pod.holdsNode() && !pod.isTerminating())
                    .forEach(this::askKubeVirt);
        }
        OptOuts optOuts = new OptOuts(snapshot.now());
        cluster.pods().on(node).stream()
                .filter(pod -> method == UpgradeMethod.KARPENTER
                        && !hasGracePeriod(node, method)
                        && !pod.isTerminating()
                        && optOuts.forbidsDisruption(pod.pod()))
                .forEach(pod -> stall(
                        node,
                        pathOf(pod),
                        new Obstacle(Code.OPT_OUT, "its pod is annotated " + Annotations.DO_NOT_DISRUPT),
                        "Remove the annotation, or give the NodePool a terminationGracePeriod.",
                        true));
    }

    /** Its webhook sees an eviction before any budget does. */
    private void askKubeVirt(PlacedPod pod) {
        VirtualMachine machine = snapshot.virtualMachineIn(pod.pod());
        if (machine != null && machine.migratesOnEviction()) {
            migrate(pod);
        } else if (machine != null && machine.refusesEviction()) {
            stall(
                    pod.node(),
                    pathOf(pod),
                    new Obstacle(
                            Code.NOT_MIGRATABLE,
                            "KubeVirt refuses the eviction, since the virtual machine must migrate and cannot"),
                    VirtualMachine.HOW_TO_UNBLOCK,
                    true);
        }
    }

    /** Whether it has a node to go to depends on the surge, and is checked once its new pod exists. */
    private void migrate(PlacedPod pod) {
        migrating.add(pod);
        migrated.add(snapshot.workloadOf(pod.pod()));
    }

    /** kubectl lists a node's pods once, but EKS waits for the node to be empty. */
    private void checkReturns(int node, UpgradeMethod method) {
        if (method == UpgradeMethod.EKS || method == UpgradeMethod.EKS_MINIMAL) {
            cluster.pods().on(node).stream()
                    .filter(PlacedPod::holdsNode)
                    .forEach(pod -> stall(
                            node,
                            pathOf(pod),
                            new Obstacle(Code.WOULD_RETURN, "its pods tolerate the cordon, and come back to the node"),
                            "Tolerate only the taints that the workload needs.",
                            true));
        }
    }

    /** Nothing else can move. Either the pod's operator moves it now, or the drain has stalled. */
    private void force(PlacedPod pod, Obstacle refusal, UpgradeMethod method) {
        VirtualMachine machine = snapshot.virtualMachineIn(pod.pod());
        boolean noted = machine != null && (machine.migratesOnEviction() || machine.refusesEviction());
        if (!noted && !hasGracePeriod(pod.node(), method)) {
            noteWhy(pod, refusal);
        }
        cluster.pods().delete(pod);
        evictions++;
    }

    /** After it, Karpenter deletes a node's pods whatever their budgets and annotations say. */
    private boolean hasGracePeriod(int node, UpgradeMethod method) {
        NodePool pool = snapshot.nodePoolOf(cluster.placement().nodes().get(node));
        return method == UpgradeMethod.KARPENTER && pool != null && pool.hasGracePeriod();
    }

    private void noteWhy(PlacedPod pod, Obstacle refusal) {
        List<DisruptionBudget> budgets = cluster.budgets().covering(pod.pod());
        DisruptionBudget budget = budgets.get(0);
        Optional<OperatorBudget> operator =
                operators.computeIfAbsent(budget.id(), unused -> OperatorBudget.of(budget, snapshot));
        DisruptionBudget.Status status = cluster.budgets().statusOf(budget);
        Optional<PlacedPod> pending = cluster.placement().waiting().stream()
                .filter(other -> cluster.budgets().covering(other.pod()).contains(budget))
                .findFirst();
        Optional<Obstacle> refused = cluster.admission().refusal(cluster.replacementOf(pod));
        if (budgets.size() > 1) {
            stall(
                    pod.node(),
                    pathOf(pod),
                    refusal,
                    "Narrow their selectors, so that one budget covers each pod.",
                    true);
        } else if (operator.isPresent()) {
            if (operator.get().migrates()) {
                migrate(pod);
            } else if (!operator.get().lifts()) {
                stall(
                        pod.node(),
                        pathOf(pod),
                        refusal.because(refusal.reason() + ": " + operator.get().operator() + " "
                                + operator.get().what()),
                        operator.get().cure(),
                        true);
            }
        } else if (status.expectedPods() <= status.desiredHealthy() || status.expectedPods() <= 0) {
            stall(
                    pod.node(),
                    pathOf(pod),
                    refusal,
                    "Let the budget allow one pod, as with maxUnavailable: 1, or run one more replica than it requires.",
                    true);
        } else if (pending.isPresent()) {
            Obstacle why = cluster.workloads()
                    .stateOf(snapshot.workloadOf(pending.get().pod()))
                    .obstacle();
            stall(
                    pod.node(),
                    pathOf(pod),
                    refusal.because(refusal.reason() + " while a replacement is Pending"
                            + (why == null ? "" : ": " + why.reason())),
                    cluster.placement().nodes().get(pod.node()).isControlPlane()
                            ? "Add a node that the replacement can run on."
                            : "Make room for the replacement, as with a surge or one more node.",
                    false);
        } else if (refused.isPresent()) {
            stall(
                    pod.node(),
                    pathOf(pod),
                    refusal.because(refusal.reason() + " while its replacements are refused: "
                            + refused.get().reason()),
                    WorkloadFixes.of(refused.get(), cluster.scheduler()),
                    false);
        } else {
            stall(
                    pod.node(),
                    pathOf(pod),
                    refusal.because(refusal.reason() + ", since some of its pods are missing or not Ready"),
                    "Repair those pods. If they are on this node, unhealthyPodEvictionPolicy: AlwaysAllow lets them go.",
                    false);
        }
    }

    /** A migration needs its new pod to run first, so the node could not have emptied while that pod is Pending. */
    private void checkMigration(int node, PlacedPod pod) {
        if (!migrating.remove(pod)) {
            return;
        }
        WorkloadState state = cluster.workloads().stateOf(snapshot.workloadOf(pod.pod()));
        Obstacle why = state.obstacle();
        if (state.running() == 0) {
            stall(
                    node,
                    pathOf(pod),
                    new Obstacle(
                            Code.POD_DISRUPTION_BUDGET,
                            "the virtual machine has no node to migrate to" + (why == null ? "" : ": " + why.reason())),
                    "Make room for it, as with a surge or one more node, or stop the machine first.",
                    false);
        }
    }

    private String pathOf(PlacedPod pod) {
        return snapshot.workloadOf(pod.pod()).path();
    }

    /** One that comes before the drain. */
    void stall(PoolUpgrade pool, int node, String workload, Obstacle obstacle, String fix) {
        poolInHand = pool.name();
        stall(node, workload, obstacle, fix, true);
    }

    private void stall(int node, String workload, Obstacle obstacle, String fix, boolean withAnyRoom) {
        String name = cluster.placement().nodes().name(node);
        stalls.putIfAbsent(
                List.of(poolInHand, workload.isEmpty() ? name : workload, obstacle.name()),
                new Preflight.Stall(name, List.of(poolInHand), workload, obstacle.name(), obstacle.reason(), fix));
        stallsWithAnyRoom |= withAnyRoom;
        stallCount++;
    }
}
