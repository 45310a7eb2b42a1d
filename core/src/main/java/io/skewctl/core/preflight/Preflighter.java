package io.skewctl.core.preflight;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.autoscaler.Autoscalers;
import io.skewctl.core.load.coverage.Verdict;
import io.skewctl.core.measure.NodeRequests;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.VirtualMachine;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.policy.UnknownGroups;
import io.skewctl.core.preflight.UpgradeReplays.Outcome;
import io.skewctl.core.rehearsal.Replays;
import io.skewctl.core.report.Effects;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Preflight;
import io.skewctl.core.report.Prose;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reports all that any playing of an upgrade met. */
public final class Preflighter {

    private final UpgradeReplays upgrade;
    private final Snapshot snapshot;
    private final List<PoolUpgrade> pools;
    private final Policy policy;

    public Preflighter(UpgradeReplays upgrade, Policy policy) {
        this.upgrade = upgrade;
        snapshot = upgrade.snapshot;
        pools = upgrade.pools;
        this.policy = policy;
    }

    /** {@code analyzer} gives the effects of a result, with the plans that its findings point to. */
    public Preflight run(Function<Snapshot, Effects> analyzer, Function<List<String>, Header> header) {
        Replays<Outcome> replays = upgrade.all();
        List<Outcome> runs = replays.runs();
        List<Outcome> stalled =
                runs.stream().filter(run -> !run.stalls().isEmpty()).toList();
        Map<List<String>, Preflight.Stall> stalls = new LinkedHashMap<>();
        stalled.forEach(run -> run.stalls()
                .forEach(stall -> stalls.merge(
                        List.of(stall.workload().isEmpty() ? stall.node() : stall.workload(), stall.code()),
                        stall,
                        Preflighter::inBothPools)));
        Outcome shown = stalled.isEmpty() ? runs.get(0) : stalled.get(0);
        Snapshot result = shown.result().get();
        List<Preflight.ShortWorkload> leftShort = shown.leftShort().entrySet().stream()
                .filter(entry -> runs.stream().allMatch(run -> run.leftShort().containsKey(entry.getKey())))
                .map(entry -> new Preflight.ShortWorkload(
                        entry.getKey().path(),
                        entry.getValue().name(),
                        entry.getValue().reason()))
                .toList();
        Effects effects = leftShort.isEmpty()
                ? analyzer.apply(result)
                : analyzer.apply(result).withoutFixes();
        boolean partial = Verdict.UPGRADE.isInconclusive(snapshot);
        Losses losses = new Losses(snapshot, pools, policy.protections(), shown.migrated());
        List<Owner> failedJobs =
                losses.failedJobs(job -> evictionsOf(job, runs).min().orElseThrow());
        List<String> jobsAtRisk = losses
                .failedJobs(job -> evictionsOf(job, runs).max().orElseThrow())
                .stream()
                .filter(job -> !failedJobs.contains(job))
                .map(Owner::path)
                .toList();
        Map<Boolean, List<String>> downtime = runs.stream()
                .flatMap(run -> run.down().stream())
                .distinct()
                .sorted()
                .filter(losses::serves)
                .collect(Collectors.partitioningBy(
                        workload -> runs.stream().allMatch(run -> run.down().contains(workload)),
                        Collectors.mapping(Owner::path, Collectors.toList())));
        return new Preflight(
                header.apply(Stream.concat(
                                warnings(losses, jobsAtRisk, shown).stream(),
                                Stream.concat(
                                        UnknownGroups.warnings(snapshot).stream()
                                                .filter(unused -> upgrade.supply != null),
                                        shown.launched().stream().limit(1).map(unused -> Autoscalers.CAVEAT)))
                        .toList()),
                (stalls.isEmpty() && partial) ? null : stalls.isEmpty(),
                partial
                                || (stalls.isEmpty() && !leftShort.isEmpty())
                                || stalled.stream().anyMatch(Outcome::stallsWithAnyRoom)
                        ? null
                        : upgrade.smallestSurge(stalls.isEmpty()),
                shown.guesses().isEmpty()
                                && runs.stream().allMatch(run -> run.launched().isEmpty())
                        ? replays.assurance()
                        : Plan.Assurance.REHEARSED,
                runs.size(),
                stalled.size(),
                pools.stream().map(PoolUpgrade::report).toList(),
                List.copyOf(stalls.values()),
                leftShort,
                shown.launched().stream()
                        .map(each -> each.report(requireNonNull(upgrade.supply)))
                        .toList(),
                Collections.max(
                                runs,
                                Comparator.comparingInt(run -> run.preempted().size()))
                        .preempted(),
                requireNonNull(downtime.get(true)),
                requireNonNull(downtime.get(false)),
                Stream.concat(losses.barePods().stream(), failedJobs.stream().map(Owner::path))
                        .toList(),
                losses.localData(),
                losses.restartedJobs(failedJobs),
                runs.stream()
                        .flatMap(run -> run.pending().stream())
                        .filter(workload -> !failedJobs.contains(workload))
                        .distinct()
                        .sorted()
                        .map(Owner::path)
                        .toList(),
                shown.rounds(),
                losses.podsMoved(),
                shown.evictions(),
                partial ? List.of() : leftEmpty(result),
                effects,
                effects.findings().stream()
                        .map(Finding::plan)
                        .filter(plan -> plan != null && plan.goal() != Goal.CONSOLIDATE)
                        .findFirst()
                        .orElse(null),
                NodeRequests.of(new Placement(snapshot)),
                NodeRequests.of(new Placement(result)));
    }

    private List<String> leftEmpty(Snapshot result) {
        Set<String> before = nodesInUse(snapshot);
        Set<String> after = nodesInUse(result);
        Set<String> present = result.nodes().stream().map(Node::name).collect(Collectors.toSet());
        List<String> all = new ArrayList<>();
        for (PoolUpgrade pool : pools) {
            List<String> empty = pool.nodes().stream()
                    .flatMap(node -> Stream.of(node.name(), Upgrade.twinOf(node)))
                    .filter(name -> present.contains(name) && !after.contains(name))
                    .toList();
            if (empty.size()
                    > pool.nodes().stream()
                            .filter(node -> !before.contains(node.name()))
                            .count()) {
                all.addAll(empty);
            }
        }
        return all;
    }

    private static Set<String> nodesInUse(Snapshot state) {
        return state.pods().stream()
                .filter(pod -> !pod.isNodeBound() && !pod.isFinished())
                .map(Pod::nodeName)
                .collect(Collectors.toSet());
    }

    private static Preflight.Stall inBothPools(Preflight.Stall first, Preflight.Stall again) {
        return new Preflight.Stall(
                first.node(),
                Stream.concat(first.pools().stream(), again.pools().stream())
                        .distinct()
                        .toList(),
                first.workload(),
                first.code(),
                first.reason(),
                first.fix());
    }

    private static IntStream evictionsOf(Owner job, List<Outcome> runs) {
        return runs.stream().mapToInt(run -> run.evictionsByJob().applyAsInt(job));
    }

    private List<String> warnings(Losses losses, List<String> jobsAtRisk, Outcome shown) {
        List<String> warnings = new ArrayList<>();
        if (snapshot.coverage().isPartial()) {
            warnings.add(
                    "With pods missing, only the stalls that the snapshot proves are listed, and there may be others.");
        }
        if (!jobsAtRisk.isEmpty()) {
            warnings.add("In some orders, a Job is evicted so often that it fails for good: " + some(jobsAtRisk) + ".");
        }
        List<String> unknown = losses.jobsWithUnknownLimit();
        if (!unknown.isEmpty()) {
            warnings.add("The snapshot lacks the backoffLimit of " + some(unknown)
                    + ". A Job with no retries left fails for good.");
        }
        shown.guesses().entrySet().stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getValue,
                        TreeMap::new,
                        Collectors.mapping(guess -> guess.getKey().path(), Collectors.toList())))
                .forEach((why, workloads) ->
                        warnings.add("Where a new pod of " + some(workloads) + " lands is a guess: " + why + "."));
        List<String> machines = unknownMachines();
        if (!machines.isEmpty()) {
            warnings.add(
                    "The snapshot does not show what comes of evicting " + some(machines)
                            + ". A virtual machine with a budget of KubeVirt's is assumed to migrate, and any other to restart."
                            + " One that must migrate and is not LiveMigratable stalls the drain. `skewctl capture` takes the VirtualMachineInstances that tell.");
        }
        return warnings;
    }

    private List<String> unknownMachines() {
        Set<String> upgraded = pools.stream()
                .flatMap(pool -> pool.nodes().stream())
                .map(Node::name)
                .collect(Collectors.toSet());
        return snapshot.pods().stream()
                .filter(pod -> VirtualMachine.runsIn(pod) && !pod.isFinished() && upgraded.contains(pod.nodeName()))
                .filter(pod -> {
                    VirtualMachine machine = snapshot.virtualMachineIn(pod);
                    return machine == null || machine.isEvictedExternally();
                })
                .map(pod -> snapshot.workloadOf(pod).path())
                .distinct()
                .toList();
    }

    private static String some(List<String> names) {
        return Prose.first(names, Prose.MOST_NAMED);
    }
}
