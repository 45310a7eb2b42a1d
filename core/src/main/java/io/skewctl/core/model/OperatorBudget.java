package io.skewctl.core.model;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A PodDisruptionBudget that an operator keeps at zero on purpose.
 *
 * @param operator its name
 * @param what what it does about a drain in this cluster, as a clause that follows its name
 * @param lifts whether it will let a drain of the pods' node finish, perhaps after a wait
 * @param cure what to do when it will not, as sentences; otherwise empty
 * @param migrates it moves what runs in the pod to a new pod, without stopping it
 */
public record OperatorBudget(String operator, String what, boolean lifts, String cure, boolean migrates) {
    /** Empty for any other budget, such as one that also selects other pods. */
    public static Optional<OperatorBudget> of(DisruptionBudget budget, Snapshot snapshot) {
        List<Pod> pods = snapshot.pods().stream()
                .filter(pod -> pod.namespace().equals(budget.namespace())
                        && !pod.isFinished()
                        && budget.selector().matches(pod.labels()))
                .toList();
        for (Operator operator : Operator.KNOWN) {
            for (Operator.ZeroBudget row : operator.zeroBudgets()) {
                if (!pods.isEmpty() && pods.stream().allMatch(row.pods()) && isOwn(row.needs(), budget, pods.size())) {
                    boolean migrates = row.needs() == Operator.Needs.MIGRATION_TARGET;
                    VirtualMachine machine = snapshot.virtualMachineIn(pods.get(0));
                    if (migrates && machine != null && !machine.migratable() && !machine.isEvictedExternally()) {
                        return Optional.of(new OperatorBudget(
                                operator.name(),
                                "cannot migrate the virtual machine",
                                false,
                                VirtualMachine.HOW_TO_UNBLOCK,
                                false));
                    }
                    return Optional.of(
                            has(row.needs(), pods.get(0), snapshot)
                                    ? new OperatorBudget(operator.name(), row.lifting(), true, "", migrates)
                                    : new OperatorBudget(operator.name(), row.stuck(), false, row.cure(), migrates));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean isOwn(Operator.Needs needs, DisruptionBudget budget, int pods) {
        return switch (needs) {
            // Strimzi's usual budget allows one disruption, and is then like any other.
            case DRAIN_CLEANER -> isAlwaysZero(budget, pods);
            // Someone else's budget on a virtual machine does not show that KubeVirt would migrate it.
            case MIGRATION_TARGET -> budget.name().startsWith("kubevirt-disruption-budget-");
            case NOTHING, READY_REPLICA, ANOTHER_NODE -> true;
        };
    }

    private static boolean isAlwaysZero(DisruptionBudget budget, int pods) {
        DisruptionBudget.Status status = budget.status();
        int expected = Math.max(pods, status == null ? 0 : status.expectedPods());
        if (budget.maxUnavailable() != null) {
            return budget.maxUnavailable().value() == 0;
        }
        return budget.minAvailable() != null && budget.minAvailable().of(expected) >= expected;
    }

    private static boolean has(Operator.Needs needs, Pod pod, Snapshot snapshot) {
        Stream<Pod> ready =
                snapshot.pods().stream().filter(other -> other.status().ready() && !other.terminating());
        return switch (needs) {
            case NOTHING -> true;
            case READY_REPLICA ->
                ready.anyMatch(other -> pod.controller() != null
                        && pod.controller().equals(other.controller())
                        && !Objects.equals(other.nodeName(), pod.nodeName()));
            case ANOTHER_NODE, MIGRATION_TARGET ->
                snapshot.nodes().stream()
                        .anyMatch(node -> node.ready() && !node.name().equals(pod.nodeName()));
            case DRAIN_CLEANER -> ready.anyMatch(other -> other.name().contains("strimzi-drain-cleaner"));
        };
    }
}
