package io.skewctl.core.scheduler;

import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.placement.ByPodClass;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.report.Prose;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What kube-scheduler would do with a pod, given one placement. Not for use by two threads. */
public final class Scheduler {
    private final Placement placement;
    private SchedulerConfig config;

    private final Nominations nominations;
    private Plugins plugins;

    private @Nullable String mainScheduler;

    /** What is worked out from one version of the placement's nodes and objects. */
    private final class Plugins {
        final int version = placement.version();
        final Claims claims = new Claims(placement);
        final DeviceDoubts devices = new DeviceDoubts(placement, config.version());
        final Map<String, Framework> byName = new HashMap<>();
        final ByPodClass<Framework> byClass =
                new ByPodClass<>(pod -> frameworkOf(pod.spec().schedulerName()));

        @Nullable
        SearchOrder searchOrder;
    }

    public Scheduler(Placement placement, SchedulerConfig config) {
        this.placement = placement;
        this.config = config;
        nominations = new Nominations(placement);
        plugins = new Plugins();
    }

    private Plugins plugins() {
        if (plugins.version != placement.version()) {
            plugins = new Plugins();
        }
        return plugins;
    }

    /** Goes on with another configuration, until that is rolled back. */
    public void configure(SchedulerConfig other) {
        SchedulerConfig before = config;
        config = other;
        plugins = new Plugins();
        placement.onRollBack(() -> {
            config = before;
            plugins = new Plugins();
        });
    }

    public Placement placement() {
        return placement;
    }

    public SchedulerConfig config() {
        return config;
    }

    /** Why nobody can tell offline where the pod would land. */
    public Optional<String> whyUnmodelled(PodClass pod) {
        SchedulerConfig.Profile profile = config.profiles().get(pod.spec().schedulerName());
        if (profile == null && pod.spec().schedulerName().equals(PodSpec.FARGATE_SCHEDULER)) {
            return Optional.of("it runs on Fargate, which makes a node for each pod");
        }
        if (profile == null) {
            return Optional.of("it uses the scheduler " + pod.spec().schedulerName()
                    + ", whose profile is not known (--scheduler-config can supply it)");
        }
        if (!profile.unmodelled().isEmpty()) {
            return Optional.of("its scheduler profile uses " + String.join(", ", profile.unmodelled())
                    + ", which cannot be modelled");
        }
        return plugins()
                .devices
                .whyUnmodelled(pod)
                .or(() -> Optional.of(pod.spec().unmodelledFields())
                        .filter(fields -> !fields.isEmpty())
                        .map(fields -> "it " + Prose.notModelled(fields)))
                .or(() -> plugins().claims.of(pod).stream()
                        .filter(Claims.Use::isMissing)
                        .findFirst()
                        .map(use -> "its claim " + use.name()
                                + " or that claim's volume or class is missing from the snapshot"));
    }

    /** The workloads with a pod that was made after the snapshot and is {@link #whyUnmodelled unmodelled}, and why. */
    public SortedMap<Owner, String> guessedWorkloads() {
        SortedMap<Owner, String> guesses = new TreeMap<>();
        for (PodClass podClass : List.copyOf(placement.index().podClasses())) {
            List<PlacedPod> made = podClass.replicas().stream()
                    .filter(pod -> !pod.isOriginal())
                    .toList();
            if (!made.isEmpty()) {
                whyUnmodelled(podClass)
                        .ifPresent(why -> made.forEach(
                                pod -> guesses.putIfAbsent(placement.snapshot().workloadOf(pod.pod()), why)));
            }
        }
        return guesses;
    }

    /** By claim, the nodes on which the pod can have its volume. Empty if one claim can have none anywhere yet. */
    public Optional<Map<String, NodeConstraints>> reachOfVolumes(PodClass pod) {
        return plugins().claims.reachOf(pod);
    }

    /** The spread constraints that apply to the pod: its own, or else the profile's defaults. */
    public List<Spread> spreadsOf(PodClass pod) {
        return frameworkOf(pod).spread.spreadsOf(pod);
    }

    /** What the filters declare for the pod. Disabled filters count too, which errs on the safe side. */
    public FilterDependencies dependenciesOf(PodClass pod) {
        FilterDependencies all = FilterDependencies.NONE;
        for (Filter filter : frameworkOf(pod).allFilters) {
            all = all.and(filter.dependencies(pod));
        }
        return all;
    }

    /** Whether free resources and pod slots are all that other pods can take away from this one. */
    public boolean needsOnlyRoom(PodClass pod) {
        return nominations.isEmpty() && dependenciesOf(pod).isEmpty();
    }

    /** The check of room, if the pod {@link #needsOnlyRoom}. */
    @Nullable
    ResourceCheck onlyRoomCheck(PodClass pod) {
        return needsOnlyRoom(pod) && frameworkOf(pod).filters.get(NodeResourcesFit.NAME) instanceof NodeResourcesFit fit
                ? fit.check(pod)
                : null;
    }

    public PackingRules packingRulesOf(PodClass pod) {
        return frameworkOf(pod).allFilters.stream()
                .map(filter -> filter.packingRules(pod))
                .reduce(PackingRules.NONE, PackingRules::and);
    }

    /** The CSI driver of each volume that counts against a node's limit for this pod alone. */
    public List<String> attachedBy(PodClass pod, Set<String> sharedClaims) {
        return frameworkOf(pod).filters.get("NodeVolumeLimits") instanceof NodeVolumeLimits limits
                ? limits.driversOf(pod, sharedClaims)
                : List.of();
    }

    /** What a user can change so that the named filter stops refusing. */
    public String adviceOn(String plugin) {
        return filterNamed(plugin).advice();
    }

    /** Whether the node would pass if other pods gave up something there, such as memory or a port. */
    public boolean isForLackOfRoom(Refusal refusal) {
        return refusal.curable() && filterNamed(refusal.plugin()).refusesForLackOfRoom();
    }

    private Filter filterNamed(String plugin) {
        return frameworkOf(PodSpec.DEFAULT_SCHEDULER).allFilters.stream()
                .filter(filter -> filter.name().equals(plugin))
                .findFirst()
                .orElseThrow();
    }

    /** Whether a node has the free resources for the pod, whatever the other filters say. It stays current. */
    public IntPredicate roomFor(PodClass pod) {
        return frameworkOf(pod).filters.get(NodeResourcesFit.NAME) instanceof NodeResourcesFit fit
                ? fit.check(pod)::passes
                : node -> true;
    }

    /** The same for any one of the pods. Only the smallest of them are asked. */
    public IntPredicate roomForAny(List<PodClass> pods) {
        List<ResourceCheck> smallest = new ArrayList<>();
        for (PodClass pod : pods) {
            if (!(frameworkOf(pod).filters.get(NodeResourcesFit.NAME) instanceof NodeResourcesFit fit)) {
                return node -> true;
            }
            ResourceCheck room = fit.check(pod);
            if (smallest.stream().noneMatch(other -> other.asksNoMoreThan(room))) {
                smallest.removeIf(room::asksNoMoreThan);
                smallest.add(room);
            }
        }
        return node -> smallest.stream().anyMatch(room -> room.passes(node));
    }

    /** Whether a cordon keeps the pod off this node. */
    public boolean isClosedTo(PodClass pod, int node) {
        return (placement.cordoned().get(node) || placement.nodes().get(node).unschedulable()) && obeysCordons(pod);
    }

    /** Whether a cordon would keep the pod off a node. */
    public boolean obeysCordons(PodClass pod) {
        return !pod.toleratesCordon() && runsFilter(pod, NodeUnschedulable.NAME);
    }

    boolean runsFilter(PodClass pod, String plugin) {
        return frameworkOf(pod).filters.containsKey(plugin);
    }

    /** The known scheduler that places most of the snapshot's pods, DaemonSet and static pods aside. */
    public String mainScheduler() {
        if (mainScheduler == null) {
            Map<String, Integer> pods = new TreeMap<>();
            for (PlacedPod pod : placement.originals()) {
                String name = pod.pod().spec().schedulerName();
                if (!pod.pod().isNodeBound() && config.profiles().containsKey(name)) {
                    pods.merge(name, 1, Integer::sum);
                }
            }
            mainScheduler = pods.entrySet().stream()
                    .max(Map.Entry.comparingByValue())
                    .map(Map.Entry::getKey)
                    .orElse(PodSpec.DEFAULT_SCHEDULER);
        }
        return mainScheduler;
    }

    /** Whether the {@linkplain #mainScheduler main scheduler} prefers full nodes. Analysis and plans share this judgement. */
    public boolean packs() {
        return packs(mainScheduler());
    }

    /** Whether the profile prefers full nodes, so that uneven load is what was asked for. */
    public boolean packs(String schedulerName) {
        SchedulerConfig.Profile profile = profileOf(schedulerName);
        return profile.scorers().containsKey(NodeResourcesFit.NAME) && NodeResourcesFit.packs(profile.fit());
    }

    public Feasibility filter(PodClass pod) {
        Framework framework = frameworkOf(pod);
        Map<Integer, List<Refusal>> held = nominations.held(
                pod, node -> new Feasibility(placement, framework.checks(pod), Map.of()).refusals(node));
        return new Feasibility(placement, framework.checks(pod), held);
    }

    /** A new set of the {@linkplain Feasibility#suitable suitable} nodes that are in the cluster. */
    public BitSet suitableNow(PodClass pod) {
        BitSet suitable = filter(pod).suitable();
        suitable.and(placement.present());
        return suitable;
    }

    /** Filters, and scores every feasible node. */
    public Decision decide(PodClass pod) {
        return decide(pod, filter(pod).nodes());
    }

    /** The same for a waiting pod, which takes the node that it was nominated to if it fits there. */
    public Decision decide(PlacedPod waiting) {
        BitSet feasible = filter(waiting.podClass()).nodes();
        int nominated = waiting.nominatedNode();
        if (nominated >= 0 && feasible.get(nominated)) {
            feasible.clear();
            feasible.set(nominated);
        }
        return decide(waiting.podClass(), feasible);
    }

    /** Scores the given nodes as if they were the feasible ones. */
    public Decision decide(PodClass pod, BitSet feasible) {
        return new Decision(frameworkOf(pod), pod, feasible);
    }

    /** The feasible nodes that kube-scheduler finds when its search starts at {@code start}, of the table's size. */
    public BitSet sample(PodClass pod, BitSet feasible, int start) {
        int wanted = frameworkOf(pod).sampleSize();
        if (feasible.cardinality() <= wanted) {
            return feasible;
        }
        Plugins current = plugins();
        if (current.searchOrder == null) {
            current.searchOrder = new SearchOrder(placement.nodes());
        }
        return current.searchOrder.first(wanted, feasible, start);
    }

    private Framework frameworkOf(PodClass pod) {
        return plugins().byClass.get(pod);
    }

    private Framework frameworkOf(String schedulerName) {
        return plugins()
                .byName
                .computeIfAbsent(
                        schedulerName,
                        name -> new Framework(placement, plugins.claims, profileOf(name), config.version()));
    }

    /** An unknown scheduler gets the default profile, for explanations that say it is a guess. */
    private SchedulerConfig.Profile profileOf(String schedulerName) {
        Map<String, SchedulerConfig.Profile> profiles = config.profiles();
        return Stream.of(schedulerName, PodSpec.DEFAULT_SCHEDULER, Collections.min(profiles.keySet()))
                .map(profiles::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
    }
}
