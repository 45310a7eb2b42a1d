package io.skewctl.core.preflight;

import io.skewctl.core.autoscaler.Launch;
import io.skewctl.core.autoscaler.Supply;
import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.cluster.admission.PodFactory;
import io.skewctl.core.cluster.controllers.WorkloadState;
import io.skewctl.core.load.objects.MachineConfigPoolReader;
import io.skewctl.core.load.objects.ObjectsByKind;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.OperatorBudget;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.rehearsal.Replays;
import io.skewctl.core.report.Preflight;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.TieBreaker;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays one upgrade in several orders of nodes, and with ties falling in several ways. */
public final class UpgradeReplays {
    final Snapshot snapshot;
    final List<PoolUpgrade> pools;

    /** Null if no autoscaler is to act. */
    final @Nullable Supply supply;

    private final SchedulerConfig config;
    private final List<Node> twins;
    private final PodFactory factory;
    private final Map<String, Optional<OperatorBudget>> operators = new HashMap<>();

    /** What is kept of one playing, since each has a whole placement. */
    record Outcome(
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

    public UpgradeReplays(
            Snapshot snapshot,
            ObjectsByKind objects,
            SchedulerConfig config,
            UpgradeSettings settings,
            @Nullable Supply supply) {
        this.snapshot = snapshot;
        this.config = config;
        this.supply = supply;
        pools = new PoolUpgrades(snapshot, MachineConfigPoolReader.read(objects), settings).list();
        twins = pools.stream()
                .flatMap(pool -> pool.nodes().stream())
                .map(node -> node.twin(Upgrade.twinOf(node)))
                .toList();
        factory = new PodFactory(snapshot);
    }

    Replays<Outcome> all() {
        return playAll(pools, SearchBudget.UPGRADE_REPLAYS, run -> false);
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
                .flatMap(UpgradeReplays::clausesOn);
    }

    private static Stream<Map.Entry<String, String>> clausesOn(Outcome run) {
        return run.stalls().stream()
                .map(stall -> stall.workload().isEmpty()
                        ? Map.entry(stall.code(), "an upgrade could stall at " + stall.node())
                        : Map.entry(stall.workload(), "an upgrade could stall on " + stall.workload()));
    }

    /** Doubles the surge until the upgrade finishes, and then halves the difference. */
    @Nullable
    Integer smallestSurge(boolean finishesAsAsked) {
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
}
