package io.skewctl.core.scheduler;

import io.skewctl.core.model.Controller;
import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.SpreadConstraint;
import io.skewctl.core.placement.ByPodClass;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.placement.PodCounts;
import io.skewctl.core.placement.Topology;
import io.skewctl.core.report.Check;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Filters on DoNotSchedule constraints, and scores on ScheduleAnyway ones or else the profile's defaults. */
final class PodTopologySpread implements Filter, Scorer {
    private static final List<SpreadConstraint> SYSTEM_DEFAULTS = List.of(soft(Node.HOSTNAME, 3), soft(Node.ZONE, 5));

    private final Placement placement;
    private final @Nullable List<SpreadConstraint> listedDefaults;
    private final KubeVersion version;
    private final ByPodClass<Spreads> spreads = new ByPodClass<>(this::prepare);
    private final Map<List<Topology>, DomainGroups> groups = new HashMap<>();

    /** {@code domainGroups} is for scoring the soft ones. */
    private record Spreads(List<Spread> all, List<Spread> hard, List<Spread> soft, DomainGroups domainGroups) {}

    PodTopologySpread(Placement placement, @Nullable List<SpreadConstraint> listedDefaults, KubeVersion version) {
        this.placement = placement;
        this.listedDefaults = listedDefaults;
        this.version = version;
    }

    private static SpreadConstraint soft(String key, int maxSkew) {
        return new SpreadConstraint(key, maxSkew, false, LabelSelector.EVERYTHING, List.of(), 1, true, false);
    }

    /** The pod's own constraints, or else the default ones. */
    List<Spread> spreadsOf(PodClass pod) {
        return spreads.get(pod).all();
    }

    private Spreads prepare(PodClass pod) {
        boolean own = !pod.spec().spread().isEmpty();
        List<SpreadConstraint> constraints = own
                ? pod.spec().spread().stream()
                        .map(c -> c.resolvedFor(pod.sample().labels()))
                        .toList()
                : defaultsFor(pod.sample());
        // From 1.23 the system defaults also score a node that has no zone.
        List<SpreadConstraint> requiringKeys =
                own || listedDefaults != null || !version.atLeast(23) ? constraints : List.of();
        List<Spread> all = constraints.stream()
                .map(constraint -> spread(pod, constraint, requiringKeys))
                .toList();
        List<Spread> soft =
                all.stream().filter(spread -> !spread.constraint().hard()).toList();
        return new Spreads(
                all,
                all.stream().filter(spread -> spread.constraint().hard()).toList(),
                soft,
                groups.computeIfAbsent(
                        soft.stream().map(Spread::topology).toList(),
                        topologies ->
                                new DomainGroups(topologies, placement.nodes().size())));
    }

    private Spread spread(PodClass pod, SpreadConstraint constraint, List<SpreadConstraint> requiringKeys) {
        NodeTable nodes = placement.nodes();
        List<Topology> requiredKeys = requiringKeys.stream()
                .filter(other -> other.hard() == constraint.hard())
                .map(other -> nodes.topology(other.topologyKey()))
                .toList();
        PodCounts pods = constraint.selector().isEmpty() && version.atLeast(27)
                ? null
                : placement.index().spreadOver(pod.sample().namespace(), constraint.selector());
        return new Spread(placement, pod, constraint, nodes.topology(constraint.topologyKey()), requiredKeys, pods);
    }

    private List<SpreadConstraint> defaultsFor(Pod pod) {
        Controller owner = placement.snapshot().controllerOf(pod);
        LabelSelector selector = placement.snapshot().namespaceOf(pod).serviceSelectors().stream()
                .filter(service -> service.matches(pod.labels()))
                .reduce(
                        owner != null && pod.isReplicated() ? owner.selector() : LabelSelector.EVERYTHING,
                        LabelSelector::and);
        if (selector.isEmpty()) {
            return List.of();
        }
        return (listedDefaults != null ? listedDefaults : SYSTEM_DEFAULTS)
                .stream().map(constraint -> constraint.withSelector(selector)).toList();
    }

    /** Filtering does not need the default constraints unless some are hard, and they take a while to find. */
    private List<Spread> hardSpreadsOf(PodClass pod) {
        return pod.spec().spread().isEmpty() && listedDefaults == null
                ? List.of()
                : spreads.get(pod).hard();
    }

    @Override
    public String name() {
        return "PodTopologySpread";
    }

    @Override
    public String advice() {
        return "A hard spread constraint counts pods, whatever a domain's size: add room to the domain that is"
                + " short of it, raise maxSkew, or use ScheduleAnyway.";
    }

    @Override
    public boolean refusesForLackOfRoom() {
        return false;
    }

    @Override
    public FilterDependencies dependencies(PodClass pod) {
        List<Spread> hard = hardSpreadsOf(pod);
        if (hard.isEmpty()) {
            return FilterDependencies.NONE;
        }
        return new FilterDependencies(
                hard.stream().map(Spread::pods).filter(Objects::nonNull).toList(),
                /* onOtherNodes= */ true,
                hard.stream().anyMatch(spread -> spread.constraint().honorsNodeTaints()),
                /* onPodsOfNode= */ true);
    }

    @Override
    public PackingRules packingRules(PodClass pod) {
        List<SpreadConstraint> hard =
                pod.spec().spread().stream().filter(SpreadConstraint::hard).toList();
        // A drained node is an empty domain, so maxSkew 1 allows one pod on each node.
        boolean onePerNode =
                hard.stream().anyMatch(c -> c.maxSkew() == 1 && c.topologyKey().equals(Node.HOSTNAME));
        return new PackingRules(
                hard.stream().map(SpreadConstraint::topologyKey).toList(),
                onePerNode ? List.of(pod::equals) : List.of());
    }

    @Override
    public boolean checkLasts(PodClass pod) {
        return hardSpreadsOf(pod).isEmpty();
    }

    @Override
    public @Nullable Check check(PodClass pod) {
        List<Spread> hard = hardSpreadsOf(pod);
        return hard.isEmpty() ? null : new Limits(hard.stream().map(Limit::new).toList());
    }

    private static final class Limit {
        private final Spread spread;
        private final int[] counts;
        private final int minimum;
        private final int self;

        Limit(Spread spread) {
            this.spread = spread;
            counts = spread.counts();
            minimum = spread.minimum(counts);
            self = spread.constraint().selector().matches(spread.pod().sample().labels()) ? 1 : 0;
        }

        boolean passes(int node) {
            int domain = spread.topology().domainOf(node);
            return domain >= 0
                    && countWithPod(domain) - minimum <= spread.constraint().maxSkew();
        }

        void retain(BitSet nodes) {
            nodes.and(spread.topology().labelled());
            for (int domain = 0; domain < counts.length; domain++) {
                if (countWithPod(domain) - minimum > spread.constraint().maxSkew()) {
                    nodes.andNot(spread.topology().members(domain));
                }
            }
        }

        private int countWithPod(int domain) {
            return Math.max(0, counts[domain]) + self;
        }

        String reason(int node) {
            Topology topology = spread.topology();
            int domain = topology.domainOf(node);
            if (domain < 0) {
                return "lacks the label " + topology.key() + ", which a spread constraint needs";
            }
            return "its " + topology.key() + " would hold " + countWithPod(domain) + " matching pods against " + minimum
                    + " in the emptiest, beyond maxSkew " + spread.constraint().maxSkew();
        }
    }

    private record Limits(List<Limit> limits) implements Check {
        @Override
        public boolean passes(int node) {
            for (int i = 0; i < limits.size(); i++) {
                if (!limits.get(i).passes(node)) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public void retain(BitSet nodes) {
            limits.forEach(limit -> limit.retain(nodes));
        }

        @Override
        public List<String> reasons(int node) {
            return limits.stream()
                    .filter(limit -> !limit.passes(node))
                    .map(limit -> limit.reason(node))
                    .toList();
        }

        @Override
        public boolean curable(int node) {
            return limits.stream().allMatch(limit -> limit.spread.topology().domainOf(node) >= 0);
        }
    }

    @Override
    public @Nullable Scoring scoring(PodClass pod) {
        Spreads found = spreads.get(pod);
        if (found.soft().isEmpty()) {
            return version.atLeast(28) ? null : new Flat(MAX_SCORE);
        }
        return new SpreadScoring(found.soft(), found.domainGroups(), version.atLeast(24));
    }
}
