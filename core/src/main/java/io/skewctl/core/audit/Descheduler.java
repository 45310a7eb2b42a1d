package io.skewctl.core.audit;

import io.skewctl.core.disruption.Budgets;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.policy.Limits;
import io.skewctl.core.policy.descheduler.DeschedulerPolicy;
import io.skewctl.core.policy.descheduler.Plugin;
import io.skewctl.core.rehearsal.Rehearsal;
import io.skewctl.core.scheduler.Scheduler;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The descheduler at work on one cluster, run after run. */
final class Descheduler {
    /** What a scheduling decision costs besides its nodes, and what looking at a pod costs, in nodes looked at. */
    private static final int DECISION_COST = 300;

    private static final int POD_COST = 10;

    private final DeschedulerPolicy policy;
    private final Placement placement;
    private final Rehearsal rehearsal;
    private final Landings landings;
    private final Budgets budgets;
    private final List<EnabledPlugin> plugins = new ArrayList<>();
    private final Map<String, Pod> finished = new LinkedHashMap<>();
    private final Set<Source> tried = new HashSet<>();
    private final List<Outcome> debts = new ArrayList<>();
    private final Set<String> doubts = new LinkedHashSet<>();
    private int runs;
    private int originalsEvicted;
    private long work;

    private record Source(@Nullable Owner controller, int node) {}

    /** Runs from equal states do the same. */
    record State(long fingerprint, int waiting, int originalsEvicted, int sourcesTried) {}

    Descheduler(Scheduler scheduler, DeschedulerPolicy policy) {
        this.policy = policy;
        placement = scheduler.placement();
        rehearsal = new Rehearsal(scheduler);
        landings = new Landings(rehearsal);
        budgets = new Budgets(placement.snapshot());
        placement.snapshot().pods().stream()
                .filter(pod -> pod.isFinished() && placement.nodes().numberOf(pod.nodeName()) >= 0)
                .forEach(pod -> finished.put(pod.id(), pod));
        List<EnabledPlugin> balance = new ArrayList<>();
        for (DeschedulerPolicy.Profile profile : policy.profiles()) {
            EvictorFilter evictor = new EvictorFilter(profile.evictor(), placement, budgets, policy.source());
            profile.deschedule().forEach(plugin -> enable(profile, plugin, evictor, plugins));
            profile.balance().forEach(plugin -> enable(profile, plugin, evictor, balance));
            profile.otherFilters()
                    .forEach(
                            filter -> doubts.add(
                                    filter
                                            + " is not a filter of the stock descheduler, and may protect pods that are shown as evicted"));
        }
        plugins.addAll(balance);
    }

    private void enable(
            DeschedulerPolicy.Profile profile, Plugin plugin, EvictorFilter evictor, List<EnabledPlugin> point) {
        Optional<Strategy> strategy = Strategy.of(plugin);
        if (strategy.isPresent()) {
            point.add(new EnabledPlugin(profile.name(), plugin, strategy.get(), evictor, policy.expandsWildcards()));
        } else if (plugin instanceof Plugin.LowNodeUtilization low) {
            doubts.add(plugin.name() + " cannot be judged offline, as it goes by " + low.usage());
        } else {
            doubts.add(plugin.name() + " cannot be judged, as the stock descheduler has no such plugin");
        }
    }

    /** What a snapshot cannot tell about the runs so far. */
    List<String> doubts() {
        return List.copyOf(doubts);
    }

    long work() {
        return work + rehearsal.work();
    }

    State state() {
        return new State(placement.fingerprint(), placement.waiting().size(), originalsEvicted, tried.size());
    }

    /** Whether the pod is evicted, and where it lands is no guess. */
    boolean isCertainEviction(Outcome outcome) {
        return outcome.replacement() != null && landings.doubt(outcome.call()).isEmpty();
    }

    /** Runs every plugin once, and lets the cluster come to rest. */
    List<Outcome> run() {
        EvictionApi api = api();
        turns(api).forEach(turn -> turn.enabled().strategy().run(turn));
        List<Outcome> outcomes = landings.follow(api.calls());
        outcomes.stream().filter(Outcome::evicted).forEach(this::remember);
        runs++;
        work += (long) placement.originals().size() * (plugins.size() + 1) * POD_COST
                + (long) outcomes.size() * (placement.nodes().size() + DECISION_COST);
        return outcomes;
    }

    /** By plugin, the pods that will be evicted whenever they reach its maximum lifetime. */
    Map<EnabledPlugin, List<Resident>> expiring() {
        Map<EnabledPlugin, List<Resident>> expiring = new LinkedHashMap<>();
        Limits limits = policy.limits();
        if (limits.maxEvictions() > 0 && limits.maxEvictionsPerNode() > 0 && limits.maxEvictionsPerNamespace() > 0) {
            turns(api())
                    .forEach(turn -> expiring.put(
                            turn.enabled(),
                            turn.enabled().strategy().expiring(turn).stream()
                                    .filter(pod -> !(budgets.ruleOn(pod.pod()) instanceof Budgets.Refused))
                                    .toList()));
        }
        return expiring;
    }

    private List<Turn> turns(EvictionApi api) {
        // Upstream lists equal pods in a new order each run, so in time it tries them all.
        Comparator<Resident> order = Comparator.<Resident, Boolean>comparing(pod -> tried.contains(source(pod)))
                .thenComparing(pod -> pod.pod().namespace())
                .thenComparing(pod -> pod.pod().name());
        View view = new View(placement, finished.values(), order, runs == 0);
        BitSet nodes = View.ready(placement.nodes(), policy.nodeSelector());
        return nodes.cardinality() < 2
                ? List.of()
                : plugins.stream()
                        .map(plugin -> new Turn(plugin, view, nodes, api))
                        .toList();
    }

    private EvictionApi api() {
        debts.removeIf(debt -> debt.replacement() != null && debt.replacement().node() != Replica.NOWHERE);
        Map<String, Integer> spent = new HashMap<>();
        debts.forEach(debt -> spent.merge(Objects.requireNonNull(debt.call().budget()), 1, Integer::sum));
        return new EvictionApi(placement, budgets, policy.limits(), spent);
    }

    private void remember(Outcome outcome) {
        Call call = outcome.call();
        Resident pod = call.pod();
        finished.remove(pod.pod().id());
        tried.add(source(pod));
        originalsEvicted += pod.fresh() ? 0 : 1;
        if (call.budget() != null) {
            debts.add(outcome);
        }
        if (outcome.replacement() != null) {
            String workload = outcome.attempt().workload();
            landings.doubt(call)
                    .ifPresent(why -> doubts.add("where a pod of " + workload + " lands is a guess: " + why));
            if (call.motive().unhealthy()) {
                doubts.add(call.by().plugin().name() + " evicts the replacements of " + workload
                        + " too if they fail in the same way");
            }
        }
    }

    private static Source source(Resident pod) {
        return new Source(pod.pod().controller(), pod.node());
    }
}
