package io.skewctl.core.cluster.pods;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.model.Controller;
import io.skewctl.core.model.DisruptionBudget;
import io.skewctl.core.model.IntOrPercent;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodStatus;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.ByPodClass;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The one ledger of PodDisruptionBudgets: what the disruption controller reports, and the Eviction API makes of it. */
public final class Budgets {
    private final Placement placement;
    private Accounts accounts;

    /** What the Eviction API makes of a pod. */
    public sealed interface Ruling {}

    /** No budget covers it. */
    public record Uncovered() implements Ruling {}

    /** It goes without spending its budget, because it is not serving anyway. */
    public record Exempt() implements Ruling {}

    /** It goes, and spends one of {@code allowed} until its replacement is Ready. */
    public record Spends(String budget, int allowed) implements Ruling {}

    /** It stays, however long one waits. */
    public record Refused(Obstacle obstacle) implements Ruling {}

    /** One budget, and how its Ready pods differ from those that its status counts. */
    private static final class Account {
        final DisruptionBudget budget;
        DisruptionBudget.@Nullable Status opening;
        int healthier;
        /** Replacements that a plan waits for before its next wave. */
        int awaited;
        /** How many more pods preemptions might have taken than they did. */
        int atRisk;

        Account(DisruptionBudget budget) {
            this.budget = budget;
            opening = budget.status();
        }
    }

    private final class Accounts {
        final Map<String, Account> byId = new HashMap<>();
        final Map<String, List<DisruptionBudget>> byNamespace = new HashMap<>();
        final Map<Map.Entry<String, Map<String, String>>, List<DisruptionBudget>> covering = new HashMap<>();
        final ByPodClass<List<Account>> byClass = new ByPodClass<>(pod ->
                covering(pod.sample()).stream().map(Budgets.this::accountOf).toList());
        final IdentityHashMap<Pod, Ruling> rulings = new IdentityHashMap<>();
        /** Made only if a budget lacks its status. */
        @Nullable
        Map<String, List<Pod>> podsByNamespace;

        Accounts(List<DisruptionBudget> budgets) {
            for (DisruptionBudget budget : budgets) {
                byId.put(budget.id(), new Account(budget));
                byNamespace
                        .computeIfAbsent(budget.namespace(), unused -> new ArrayList<>())
                        .add(budget);
            }
        }
    }

    public Budgets(Placement placement) {
        this.placement = placement;
        accounts = new Accounts(placement.snapshot().budgets());
    }

    /** Starts again from edited budgets. One with no status gets that of the pods as they are now. */
    public void refresh() {
        Accounts before = accounts;
        accounts = new Accounts(placement.snapshot().budgets());
        placement.onRollBack(() -> accounts = before);
        Set<String> namespaces = placement.snapshot().budgets().stream()
                .filter(budget -> budget.status() == null)
                .map(DisruptionBudget::namespace)
                .collect(Collectors.toSet());
        accounts.podsByNamespace = placement.index().podClasses().stream()
                .filter(podClass -> namespaces.contains(podClass.sample().namespace()))
                .flatMap(podClass -> podClass.replicas().stream())
                .filter(PlacedPod::exists)
                .map(pod -> pod.podClass()
                        .sample()
                        .withStatus(pod.isReady() ? PodStatus.running(null) : PodStatus.NEW, false))
                .collect(Collectors.groupingBy(Pod::namespace));
    }

    private Account accountOf(DisruptionBudget budget) {
        return requireNonNull(accounts.byId.get(budget.id()));
    }

    public List<DisruptionBudget> covering(Pod pod) {
        List<DisruptionBudget> local = accounts.byNamespace.get(pod.namespace());
        if (local == null) {
            return List.of();
        }
        return accounts.covering.computeIfAbsent(
                Map.entry(pod.namespace(), pod.labels()),
                unused -> local.stream()
                        .filter(budget -> budget.selector().matches(pod.labels()))
                        .toList());
    }

    /** What the Eviction API makes of a pod of the snapshot, before any other is disrupted. */
    public Ruling ruleOn(Pod pod) {
        return accounts.rulings.computeIfAbsent(
                pod, unused -> ruleOn(pod, pod.status().ready(), this::openingStatus));
    }

    /** What it makes of the pod now. */
    public Ruling ruleOn(PlacedPod pod) {
        return ruleOn(pod.pod(), pod.isReady(), this::statusOf);
    }

    private Ruling ruleOn(Pod pod, boolean ready, Function<DisruptionBudget, DisruptionBudget.Status> statuses) {
        List<DisruptionBudget> budgets = covering(pod);
        if (budgets.isEmpty()) {
            return new Uncovered();
        }
        if ((!ready && pod.status().phase().equals("Pending")) || pod.isFinished() || pod.terminating()) {
            return new Exempt();
        }
        if (budgets.size() > 1) {
            String names = budgets.stream().map(DisruptionBudget::id).collect(Collectors.joining(" and "));
            return refused("the PodDisruptionBudgets " + names + " overlap, and the Eviction API refuses such a pod");
        }
        DisruptionBudget budget = budgets.get(0);
        DisruptionBudget.Status status = statuses.apply(budget);
        boolean healthy = status.currentHealthy() >= status.desiredHealthy() && status.desiredHealthy() > 0;
        if (!ready && (budget.alwaysAllowUnready() || healthy)) {
            return new Exempt();
        }
        if (status.disruptionsAllowed() <= 0) {
            return refused("the PodDisruptionBudget " + budget.id() + " allows no disruption ("
                    + status.currentHealthy() + " healthy, " + status.desiredHealthy() + " required)");
        }
        return new Spends(budget.id(), status.disruptionsAllowed());
    }

    /** Whether a pod that is refused could go once one more like it is Ready. */
    public boolean allowsAfterSurge(Pod pod) {
        List<DisruptionBudget> budgets = covering(pod);
        if (budgets.size() != 1) {
            return false;
        }
        // A budget that allows nothing although it has pods to spare has failed to sync.
        DisruptionBudget.Status status = openingStatus(budgets.get(0));
        return status.expectedPods() > 0 && status.currentHealthy() == status.desiredHealthy();
    }

    private static Ruling refused(String reason) {
        return new Refused(new Obstacle(Code.POD_DISRUPTION_BUDGET, reason));
    }

    /** As the disruption controller has it now. */
    public DisruptionBudget.Status statusOf(DisruptionBudget budget) {
        return statusOf(accountOf(budget));
    }

    private DisruptionBudget.Status statusOf(Account account) {
        return (account.opening != null ? account.opening : openingStatus(account.budget))
                .withHealthier(account.healthier);
    }

    /** The recorded status, or else what the disruption controller would make of the spec. */
    private DisruptionBudget.Status openingStatus(DisruptionBudget budget) {
        Account account = accountOf(budget);
        if (account.opening == null) {
            account.opening = compute(budget);
        }
        return account.opening;
    }

    /** The budgets with their present status. One that had none still has none. */
    public List<DisruptionBudget> current() {
        return placement.snapshot().budgets().stream()
                .map(budget -> budget.status() == null ? budget : budget.withStatus(statusOf(budget)))
                .toList();
    }

    /** A pod has become Ready, or with -1 has stopped being so. */
    void count(PodClass pod, int sign) {
        change(pod, sign, (account, amount) -> account.healthier += amount);
    }

    /** A plan has begun to wait for a pod to be Ready, or with -1 has stopped. */
    public void await(PodClass pod, int sign) {
        change(pod, sign, (account, amount) -> account.awaited += amount);
    }

    private void change(PodClass pod, int amount, ObjIntConsumer<Account> field) {
        for (Account account : accounts.byClass.get(pod)) {
            change(account, amount, field);
        }
    }

    private void change(Account account, int amount, ObjIntConsumer<Account> field) {
        field.accept(account, amount);
        placement.onRollBack(() -> field.accept(account, -amount));
    }

    /** Counts pods against what their budgets allow now, as kube-scheduler does on each node, and says of each whether it overdraws one. */
    Predicate<PodClass> tally() {
        Map<Account, Integer> spent = new HashMap<>();
        return pod -> {
            boolean overdraws = false;
            for (Account account : accounts.byClass.get(pod)) {
                overdraws |= spent.merge(account, 1, Integer::sum)
                        > statusOf(account).disruptionsAllowed();
            }
            return overdraws;
        };
    }

    /** A preemption takes these victims, but might take any of the alternatives. Plans count on the worst for each budget. */
    public void allowFor(List<PlacedPod> victims, List<List<PlacedPod>> alternatives) {
        Map<Account, Integer> worst = new HashMap<>();
        alternatives.forEach(
                others -> costOf(others).forEach((account, pods) -> worst.merge(account, pods, Math::max)));
        Map<Account, Integer> paid = costOf(victims);
        worst.forEach((account, pods) ->
                change(account, pods - paid.getOrDefault(account, 0), (own, amount) -> own.atRisk += amount));
    }

    private Map<Account, Integer> costOf(List<PlacedPod> victims) {
        Map<Account, Integer> cost = new HashMap<>();
        for (PlacedPod victim : victims) {
            if (victim.isReady()) {
                accounts.byClass.get(victim.podClass()).forEach(account -> cost.merge(account, 1, Integer::sum));
            }
        }
        return cost;
    }

    /** The disruptions that are sure to be left of a budget. Negative if it may be overdrawn. */
    public int leftNow(String budget) {
        Account account = requireNonNull(accounts.byId.get(budget));
        return openingStatus(account.budget).disruptionsAllowed() + Math.min(0, account.healthier - account.atRisk);
    }

    /** The same once the replacements that a plan awaits are Ready. */
    public int leftInNextWave(String budget) {
        return leftNow(budget) + requireNonNull(accounts.byId.get(budget)).awaited;
    }

    private DisruptionBudget.Status compute(DisruptionBudget budget) {
        if (accounts.podsByNamespace == null) {
            accounts.podsByNamespace = placement.start().pods().stream().collect(Collectors.groupingBy(Pod::namespace));
        }
        List<Pod> pods = accounts.podsByNamespace.getOrDefault(budget.namespace(), List.of()).stream()
                .filter(pod -> budget.selector().matches(pod.labels()))
                .toList();
        int healthy = (int) pods.stream()
                .filter(pod -> pod.status().ready() && !pod.terminating())
                .count();
        IntOrPercent min = budget.minAvailable();
        IntOrPercent max = budget.maxUnavailable();
        int expected = min != null && !min.percent() ? pods.size() : min != null || max != null ? scale(pods) : 0;
        int desired = min != null ? min.of(expected) : max != null ? Math.max(0, expected - max.of(expected)) : 0;
        return new DisruptionBudget.Status(
                expected <= 0 ? 0 : Math.max(0, healthy - desired), healthy, desired, expected);
    }

    /** The replicas that the pods' controllers ask for; 0 if one has no scale, which fails the budget's sync. */
    private int scale(List<Pod> pods) {
        Snapshot snapshot = placement.snapshot();
        Map<Owner, @Nullable Integer> scales = new HashMap<>();
        for (Pod pod : pods) {
            Controller own = snapshot.controllerOf(pod);
            Controller top = snapshot.controllers().getOrDefault(snapshot.workloadOf(pod), own);
            if (pod.controller() != null) {
                scales.put(top == null ? pod.controller() : top.id(), top == null ? null : top.replicas());
            }
        }
        return scales.containsValue(null)
                ? 0
                : scales.values().stream()
                        .filter(Objects::nonNull)
                        .mapToInt(n -> n)
                        .sum();
    }
}
