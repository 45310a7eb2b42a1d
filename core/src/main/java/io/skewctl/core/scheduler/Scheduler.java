package io.skewctl.core.scheduler;

import io.skewctl.core.model.PodSpec;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.placement.Shape;
import io.skewctl.core.policy.SchedulerConfig;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What kube-scheduler would do with a pod, given one placement. Not for use by two threads. */
public final class Scheduler {
    private final Placement placement;
    private final SchedulerConfig config;
    private final Claims claims;
    private final Admission admission;
    private final Map<String, Framework> frameworks = new HashMap<>();
    private final List<Replica> nominees;
    private int @Nullable [] searchOrder;

    public Scheduler(Placement placement, SchedulerConfig config) {
        this.placement = placement;
        this.config = config;
        claims = new Claims(placement.snapshot());
        admission = new Admission(placement);
        nominees = placement.waiting().stream()
                .filter(pod -> nominatedNode(pod) >= 0)
                .toList();
    }

    public Placement placement() {
        return placement;
    }

    public SchedulerConfig config() {
        return config;
    }

    /** The pod that its controller would create in this one's place. */
    public Shape replacementOf(Replica replica) {
        return admission.replacementOf(replica.shape());
    }

    /** Why nobody can tell offline where the pod, or its replacement, would land. */
    public Optional<String> whyUnmodelled(Shape pod) {
        SchedulerConfig.Profile profile = config.profiles().get(pod.spec().schedulerName());
        if (profile == null) {
            return Optional.of("it uses the scheduler " + pod.spec().schedulerName()
                    + ", whose profile is not known (--scheduler-config can supply it)");
        }
        if (!profile.unmodelled().isEmpty()) {
            return Optional.of("its scheduler profile uses " + String.join(", ", profile.unmodelled())
                    + ", which cannot be modelled");
        }
        if (pod.spec().claimsDevices()) {
            return Optional.of("it claims devices through dynamic resource allocation");
        }
        return claims.of(pod).stream()
                .filter(Claims.Use::isMissing)
                .findFirst()
                .map(use -> "its claim " + use.name() + " or that claim's volume or class is missing from the snapshot")
                .or(() -> admission.whyUnpredictable(pod.sample()));
    }

    /** The spread constraints that apply to the pod: its own, or else the profile's defaults. */
    public List<Spread> spreadsOf(Shape pod) {
        return frameworkOf(pod).spread.spreadsOf(pod);
    }

    /** Whether pods on one node, or that node's coming and going, can decide if this pod fits on another. */
    public boolean dependsOnOtherNodes(Shape pod) {
        return frameworkOf(pod).podAffinity.constrains(pod)
                || !claims.exclusiveOf(pod).isEmpty()
                || !hardSpreadsOf(pod).isEmpty();
    }

    /** Whether a pod of the {@code other} shape, on one node, can decide if this pod fits on another. */
    public boolean dependsOn(Shape pod, Shape other) {
        if (!dependsOnOtherNodes(pod)) {
            return false;
        }
        return Stream.of(
                        frameworkOf(pod).podAffinity.constrainers(pod),
                        claims.exclusiveOf(pod).stream().map(placement.index()::usersOf),
                        hardSpreadsOf(pod).stream().map(Spread::pods).filter(Objects::nonNull))
                .flatMap(Function.identity())
                .anyMatch(counted -> counted.includes(other));
    }

    /** Whether a cordon on one node can decide if this pod fits on another. */
    public boolean dependsOnCordons(Shape pod) {
        return hardSpreadsOf(pod).stream()
                .anyMatch(spread -> spread.constraint().honorsNodeTaints());
    }

    private List<Spread> hardSpreadsOf(Shape pod) {
        return frameworkOf(pod).spread.spreadsOf(pod, true);
    }

    /** Whether free resources and pod slots are all that other pods can take away from this one. */
    public boolean needsOnlyRoom(Shape pod) {
        return !dependsOnOtherNodes(pod) && !pod.holdsPortsOrVolumes() && nominees.isEmpty();
    }

    /** Whether a cordon keeps the pod off a node. */
    public boolean obeysCordons(Shape pod) {
        return !pod.toleratesCordon() && runsFilter(pod, "NodeUnschedulable");
    }

    boolean runsFilter(Shape pod, String plugin) {
        return frameworkOf(pod).filters.containsKey(plugin);
    }

    /** Whether the profile prefers full nodes, so that uneven load is what was asked for. */
    public boolean packs(String schedulerName) {
        SchedulerConfig.Profile profile = profileOf(schedulerName);
        List<SchedulerConfig.Point> shape = profile.fit().shape();
        return profile.scorers().containsKey("NodeResourcesFit")
                && switch (profile.fit().strategy()) {
                    case LEAST_ALLOCATED -> false;
                    case MOST_ALLOCATED -> true;
                    case REQUESTED_TO_CAPACITY_RATIO ->
                        shape.stream().anyMatch(p -> p.score() > shape.get(0).score());
                };
    }

    public Feasibility filter(Shape pod) {
        Map<Integer, List<Refusal>> held = new HashMap<>();
        for (Replica nominee : nominees) {
            int node = nominatedNode(nominee);
            List<Refusal> refusals = outranks(nominee, pod) ? refusalsWithNominees(pod, node) : List.of();
            if (!refusals.isEmpty()) {
                held.put(node, refusals);
            }
        }
        return new Feasibility(placement, checks(pod), held);
    }

    /** A new set of the {@linkplain Feasibility#suitable suitable} nodes that are in the cluster. */
    public BitSet suitableNow(Shape pod) {
        BitSet suitable = filter(pod).suitable();
        suitable.and(placement.present());
        return suitable;
    }

    /** Filters, and scores every feasible node. */
    public Decision decide(Shape pod) {
        return decide(pod, filter(pod).nodes());
    }

    /** The same for a waiting pod, which takes the node that it was nominated to if it fits there. */
    public Decision decide(Replica waiting) {
        BitSet feasible = filter(waiting.shape()).nodes();
        int nominated = waiting.isOriginal() ? nominatedNode(waiting) : -1;
        if (nominated >= 0 && feasible.get(nominated)) {
            feasible.clear();
            feasible.set(nominated);
        }
        return decide(waiting.shape(), feasible);
    }

    /** Scores the given nodes as if they were the feasible ones. */
    public Decision decide(Shape pod, BitSet feasible) {
        Framework framework = frameworkOf(pod);
        int[] nodes = new int[feasible.cardinality()];
        long[] words = feasible.toLongArray();
        for (int word = 0, i = 0; word < words.length; word++) {
            for (long bits = words[word]; bits != 0; bits &= bits - 1) {
                nodes[i++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
            }
        }
        return new Decision(
                framework, pod, nodes, framework.sampleSize(placement.present().cardinality()));
    }

    /** The feasible nodes that kube-scheduler finds when its search starts at {@code start}, of the table's size. */
    public BitSet sample(Shape pod, BitSet feasible, int start) {
        int wanted = frameworkOf(pod).sampleSize(placement.present().cardinality());
        if (feasible.cardinality() <= wanted) {
            return feasible;
        }
        int[] order = searchOrder();
        BitSet found = new BitSet(order.length);
        for (int i = start; wanted > 0; i = i + 1 == order.length ? 0 : i + 1) {
            if (feasible.get(order[i])) {
                found.set(order[i]);
                wanted--;
            }
        }
        return found;
    }

    /** Upstream's list takes the zones in turn. */
    private int[] searchOrder() {
        if (searchOrder == null) {
            NodeTable nodes = placement.nodes();
            Map<@Nullable String, Integer> taken = new HashMap<>();
            int[] turn = new int[nodes.size()];
            Arrays.setAll(turn, node -> taken.merge(nodes.get(node).zone(), 1, Integer::sum));
            searchOrder = IntStream.range(0, turn.length)
                    .boxed()
                    .sorted(Comparator.comparingInt(node -> turn[node]))
                    .mapToInt(Integer::intValue)
                    .toArray();
        }
        return searchOrder;
    }

    private Map<String, Filter.Check> checks(Shape pod) {
        Map<String, Filter.Check> checks = new LinkedHashMap<>();
        frameworkOf(pod).filters.forEach((plugin, filter) -> {
            Filter.Check check = filter.check(pod);
            if (check != null) {
                checks.put(plugin, check);
            }
        });
        return checks;
    }

    /** A node must also pass with the pods that preemption has promised it to. */
    private List<Refusal> refusalsWithNominees(Shape pod, int node) {
        int mark = placement.mark();
        nominees.stream()
                .filter(nominee -> nominatedNode(nominee) == node && outranks(nominee, pod))
                .forEach(nominee -> placement.bind(nominee, node));
        List<Refusal> refusals = new Feasibility(placement, checks(pod), Map.of()).refusals(node);
        placement.rollBack(mark);
        return refusals.stream()
                .map(refusal -> new Refusal(
                        refusal.plugin(),
                        node,
                        refusal.reasons().stream()
                                .map(reason -> reason + " once its nominated pods arrive")
                                .toList(),
                        refusal.curable()))
                .toList();
    }

    private boolean outranks(Replica nominee, Shape pod) {
        return nominee.node() == Replica.NOWHERE
                && !nominee.shape().equals(pod)
                && nominee.shape().spec().priority() >= pod.spec().priority()
                && placement.present().get(nominatedNode(nominee));
    }

    /** The number of the node that preemption has promised to the pod, or -1. */
    public int nominatedNode(Replica waiting) {
        return placement.nodes().numberOf(waiting.pod().status().nominatedNodeName());
    }

    private Framework frameworkOf(Shape pod) {
        return frameworks.computeIfAbsent(
                pod.spec().schedulerName(),
                name -> new Framework(placement, claims, profileOf(name), config.version()));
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
