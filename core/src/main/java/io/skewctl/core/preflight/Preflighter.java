package io.skewctl.core.preflight;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.autoscaler.Autoscalers;
import io.skewctl.core.autoscaler.Launch;
import io.skewctl.core.autoscaler.Supply;
import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.cluster.admission.PodFactory;
import io.skewctl.core.cluster.controllers.WorkloadState;
import io.skewctl.core.load.coverage.Verdict;
import io.skewctl.core.load.objects.MachineConfigPoolReader;
import io.skewctl.core.load.objects.ObjectsByKind;
import io.skewctl.core.measure.NodeRequests;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.OperatorBudget;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.policy.UnknownGroups;
import io.skewctl.core.rehearsal.Replays;
import io.skewctl.core.report.Effects;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Preflight;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.TieBreaker;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays an upgrade in several orders, and reports all that any of them met. */
public final class Preflighter {

    private static final int MOST_NAMED = 5;

    private final Snapshot snapshot;
    private final SchedulerConfig config;
    private final Policy policy;
    private final List<PoolUpgrade> pools;
    private final List<Node> twins;
    private final PodFactory factory;
    /** Null if no autoscaler is to act. */
    private final @Nullable Supply supply;

    private final Map<String, Optional<OperatorBudget>> operators = new HashMap<>();

    /** What is kept of one playing, since each has a whole placement. */
    private record Outcome(
            List<Preflight.Stall> stalls,
            boolean stallsWithAnyRoom,
            Set<Owner> down,
            Set<Owner> pending,
            Set<Owner> migrated,
            Map<Owner, String> guesses,
            ToIntFunction<Owner> evictionsByJob,
            Map<Owner, Obstacle> leftShort,
            List<String> preempted,
            List<Preflight.Round> rounds,
            int evictions,
            List<Launch> launched,
            long work,
            Supplier<Snapshot> result) {}

    public Preflighter(
            Snapshot snapshot,
            ObjectsByKind objects,
            SchedulerConfig config,
            Policy policy,
            UpgradeSettings settings,
            @Nullable Supply supply) {
        this.supply = supply;
        pools = new PoolUpgrades(snapshot, MachineConfigPoolReader.read(objects), settings).list();
        List<Node> upgraded =
                pools.stream().flatMap(pool -> pool.nodes().stream()).toList();
        twins = upgraded.stream().map(node -> node.twin(Upgrade.twinOf(node))).toList();
        this.snapshot = snapshot;
        this.config = config;
        this.policy = policy;
        factory = new PodFactory(snapshot);
    }

    private Outcome play(List<PoolUpgrade> upgrades, NodeOrder order, TieBreaker tieBreaker) {
        Upgrade upgrade = new Upgrade(
                        new Scheduler(new Placement(snapshot, twins), config), factory, supply, operators, tieBreaker)
                .run(upgrades, order);
        Cluster cluster = upgrade.cluster;
        Set<Owner> down = new TreeSet<>();
        Set<Owner> pending = new TreeSet<>();
        Map<Owner, Obstacle> leftShort = new TreeMap<>();
        for (Owner workload : cluster.workloads().disturbed()) {
            WorkloadState state = cluster.workloads().stateOf(workload);
            if (state.fewestReady() == 0) {
                down.add(workload);
            }
            Obstacle why = state.obstacle();
            // Bare pods, and Jobs that fail for good, are reported as lost.
            if (why != null && state.ready() < state.readyBefore() && !workload.is("Pod") && why.code() != Code.JOB) {
                leftShort.put(workload, why);
            }
            if (state.pending() > 0) {
                pending.add(workload);
            }
        }
        List<Preflight.Stall> stalls = Stream.concat(
                        upgrades.stream().flatMap(pool -> pool.held().stream()), upgrade.drain.stalls.values().stream())
                .toList();
        return new Outcome(
                stalls,
                upgrade.drain.stallsWithAnyRoom || stalls.size() > upgrade.drain.stalls.size(),
                down,
                pending,
                upgrade.drain.migrated,
                cluster.scheduler().guessedWorkloads(),
                job -> cluster.pods().failuresOf(job).size(),
                leftShort,
                cluster.preemptor().preempted().stream()
                        .map(victim -> victim.pod().id())
                        .toList(),
                upgrade.rounds,
                upgrade.drain.evictions,
                upgrade.autoscalers == null ? List.of() : upgrade.autoscalers.added(),
                cluster.work() + (upgrade.autoscalers == null ? 0 : upgrade.autoscalers.work()),
                cluster::toSnapshot);
    }

    /** The orders that are likely to be worst are tried unless one playing alone is many times the budget, or one {@code decides}. */
    private Replays<Outcome> playAll(List<PoolUpgrade> upgrades, long budget, Predicate<Outcome> decides) {
        Replays<Outcome> replays =
                Replays.until(decides, tieBreaker -> play(upgrades, NodeOrder.ANY, tieBreaker), Outcome::work, budget);
        List<Outcome> all = new ArrayList<>(replays.runs());
        for (NodeOrder order : List.of(NodeOrder.FULLEST_FIRST, NodeOrder.EMPTIEST_FIRST)) {
            if (!replays.exhaustive() && all.get(0).work() < 4 * budget && !decides.test(all.get(all.size() - 1))) {
                all.add(play(upgrades, order, TieBreaker.EXPECTED));
            }
        }
        return new Replays<>(all, replays.exhaustive());
    }

    /** By workload, or else by cause, a clause on each stall that playings within the budget meet. They end once one is {@code enough}. */
    public Stream<Map.Entry<String, String>> stallsWithin(long budget, Predicate<String> enough) {
        return playAll(
                        pools,
                        budget,
                        run -> clausesOn(run).map(Map.Entry::getKey).anyMatch(enough))
                .runs()
                .stream()
                .flatMap(Preflighter::clausesOn);
    }

    private static Stream<Map.Entry<String, String>> clausesOn(Outcome run) {
        return run.stalls().stream()
                .map(stall -> stall.workload().isEmpty()
                        ? Map.entry(stall.code(), "an upgrade could stall at " + stall.node())
                        : Map.entry(stall.workload(), "an upgrade could stall on " + stall.workload()));
    }

    /** {@code analyzer} gives the effects of a result, with the plans that its findings point to. */
    public Preflight run(Function<Snapshot, Effects> analyzer, Function<List<String>, Header> header) {
        Replays<Outcome> replays = playAll(pools, SearchBudget.UPGRADE_REPLAYS, run -> false);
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
                                                .filter(unused -> supply != null),
                                        shown.launched().stream().limit(1).map(unused -> Autoscalers.CAVEAT)))
                        .toList()),
                (stalls.isEmpty() && partial) ? null : stalls.isEmpty(),
                partial
                                || (stalls.isEmpty() && !leftShort.isEmpty())
                                || stalled.stream().anyMatch(Outcome::stallsWithAnyRoom)
                        ? null
                        : smallestSurge(stalls.isEmpty()),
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
                        .map(each -> each.report(requireNonNull(supply)))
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

    /** Doubles the surge until the upgrade finishes, and then halves the difference. */
    private @Nullable Integer smallestSurge(boolean finishesAsAsked) {
        int most = pools.stream().mapToInt(pool -> pool.nodes().size()).max().orElseThrow();
        IntPredicate finishes = surge -> {
            List<PoolUpgrade> trial =
                    pools.stream().map(pool -> pool.withSurge(surge)).toList();
            return trial.equals(pools)
                    ? finishesAsAsked
                    : playAll(
                                    trial,
                                    SearchBudget.UPGRADE_REPLAYS / 4,
                                    run -> !run.stalls().isEmpty())
                            .runs()
                            .stream()
                            .allMatch(run -> run.stalls().isEmpty());
        };
        int tooFew = -1;
        int enough = 0;
        while (!finishes.test(enough)) {
            if (enough >= most) {
                return null;
            }
            tooFew = enough;
            enough = Math.min(most, Math.max(1, 2 * enough));
        }
        while (enough - tooFew > 1) {
            int middle = (tooFew + enough) / 2;
            if (finishes.test(middle)) {
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return enough;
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
        if (!shown.migrated().isEmpty()) {
            warnings.add(
                    "KubeVirt is assumed to migrate each virtual machine that it keeps a budget for. One that is not LiveMigratable stalls the drain: check with `kubectl get vmi -A -o wide`.");
        }
        return warnings;
    }

    private static String some(List<String> names) {
        int shown = Math.min(MOST_NAMED, names.size());
        return String.join(", ", names.subList(0, shown))
                + (shown < names.size() ? " and " + (names.size() - shown) + " more" : "");
    }
}
