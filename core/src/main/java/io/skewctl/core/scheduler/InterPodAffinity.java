package io.skewctl.core.scheduler;

import io.skewctl.core.model.Node;
import io.skewctl.core.model.PodAffinity;
import io.skewctl.core.model.PodAffinityTerm;
import io.skewctl.core.placement.ByPodClass;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.placement.PodCounts;
import io.skewctl.core.placement.PodIndex;
import io.skewctl.core.placement.Topology;
import io.skewctl.core.report.Check;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pod affinity and anti-affinity, in both directions: the pod's terms, and other pods' terms that match it. */
final class InterPodAffinity implements Filter, Scorer {
    private final Placement placement;
    private final int hardAffinityWeight;
    private final boolean ignoresExistingPreferences;
    private final ByPodClass<Terms> terms = new ByPodClass<>(this::collect);

    /** The pods that a term is about, and what each adds to its domain. */
    private record TermCounts(Topology topology, PodCounts pods, int weight) {}

    /** Everything that affects one pod class, when the cluster knew {@code knownTerms} distinct terms. */
    private record Terms(
            List<TermCounts> affinity,
            List<TermCounts> antiAffinity,
            List<TermCounts> existingAntiAffinity,
            List<TermCounts> scored,
            int knownTerms) {
        static final Terms NONE = new Terms(List.of(), List.of(), List.of(), List.of(), 0);
    }

    InterPodAffinity(Placement placement, SchedulerConfig.Profile profile) {
        this.placement = placement;
        hardAffinityWeight = profile.hardPodAffinityWeight();
        ignoresExistingPreferences = profile.ignorePreferredTermsOfExistingPods();
    }

    private Terms termsOf(PodClass pod) {
        int knownTerms = placement.index().carriedTerms();
        if (knownTerms == 0) {
            return Terms.NONE;
        }
        Terms known = terms.get(pod);
        return known.knownTerms() == knownTerms ? known : terms.refresh(pod);
    }

    private Terms collect(PodClass pod) {
        PodIndex index = placement.index();
        PodAffinity affinity = pod.spec().affinity();
        PodAffinity anti = pod.spec().antiAffinity();
        List<TermCounts> scored = new ArrayList<>();
        affinity.preferred().forEach(preference -> scored.add(own(preference.term(), preference.weight())));
        anti.preferred().forEach(preference -> scored.add(own(preference.term(), -preference.weight())));
        boolean skipsScoring = ignoresExistingPreferences && scored.isEmpty();
        List<TermCounts> existingAntiAffinity = new ArrayList<>();
        for (Map.Entry<PodIndex.CarriedTerm, PodCounts> about : index.termsAbout(pod.sample())) {
            PodIndex.CarriedTerm carried = about.getKey();
            PodCounts pods = about.getValue();
            int weight = carried.required() ? hardAffinityWeight : carried.weight();
            if (carried.required() && carried.weight() < 0) {
                existingAntiAffinity.add(counts(carried.term(), pods, 0));
            } else if (!skipsScoring) {
                scored.add(counts(carried.term(), pods, weight));
            }
        }
        return new Terms(
                affinity.required().stream()
                        .map(term -> counts(term, index.matching(affinity.required()), 0))
                        .toList(),
                anti.required().stream().map(term -> own(term, 0)).toList(),
                existingAntiAffinity,
                scored,
                index.carriedTerms());
    }

    private TermCounts own(PodAffinityTerm term, int weight) {
        return counts(term, placement.index().matching(List.of(term)), weight);
    }

    private TermCounts counts(PodAffinityTerm term, PodCounts pods, int weight) {
        return new TermCounts(placement.nodes().topology(term.topologyKey()), pods, weight);
    }

    /** The nodes that share a domain with one of the pods. */
    private static BitSet near(TermCounts counts) {
        BitSet near = new BitSet();
        counts.pods().forEach((node, count) -> {
            if (!near.get(node)) {
                counts.topology().addDomainOf(node, near);
            }
        });
        return near;
    }

    @Override
    public String name() {
        return "InterPodAffinity";
    }

    @Override
    public String advice() {
        return "Add nodes that meet the pod affinity or anti-affinity, or make it preferred.";
    }

    @Override
    public boolean refusesForLackOfRoom() {
        return false;
    }

    @Override
    public FilterDependencies dependencies(PodClass pod) {
        Terms found = termsOf(pod);
        List<PodCounts> pods = new ArrayList<>();
        for (List<TermCounts> group : List.of(found.affinity(), found.antiAffinity(), found.existingAntiAffinity())) {
            group.forEach(counts -> pods.add(counts.pods()));
        }
        return FilterDependencies.onPods(pods);
    }

    @Override
    public PackingRules packingRules(PodClass pod) {
        List<PodAffinityTerm> apart = pod.spec().antiAffinity().required();
        return new PackingRules(
                Stream.concat(apart.stream(), pod.spec().affinity().required().stream())
                        .map(PodAffinityTerm::topologyKey)
                        .toList(),
                apart.stream()
                        .filter(term -> term.topologyKey().equals(Node.HOSTNAME))
                        .<Predicate<PodClass>>map(term -> placement.index().matching(List.of(term))::includes)
                        .toList());
    }

    @Override
    public @Nullable Check check(PodClass pod) {
        Terms found = termsOf(pod);
        if (found.affinity().isEmpty()
                && found.antiAffinity().isEmpty()
                && found.existingAntiAffinity().isEmpty()) {
            return null;
        }
        List<Rule> rules = new ArrayList<>();
        // The first pod of a set that wants to be together may go wherever the keys are.
        boolean first = found.affinity().stream()
                .allMatch(counts -> counts.pods().includes(pod) && near(counts).isEmpty());
        for (TermCounts counts : found.affinity()) {
            BitSet passing = first ? counts.topology().labelled() : near(counts);
            rules.add(new Rule(passing, true, counts, "has no pod that the pod's required affinity asks for in its "));
        }
        for (TermCounts counts : found.antiAffinity()) {
            rules.add(new Rule(near(counts), false, counts, "has a pod that the pod's anti-affinity forbids in its "));
        }
        for (TermCounts counts : found.existingAntiAffinity()) {
            rules.add(new Rule(near(counts), false, counts, "has a pod whose anti-affinity forbids this one in its "));
        }
        return new Rules(rules);
    }

    /** The pod must be among {@code nodes} if the rule attracts, and must stay off them if not. */
    private record Rule(BitSet nodes, boolean attracts, TermCounts counts, String reason) {
        boolean fails(int node) {
            return nodes.get(node) != attracts;
        }
    }

    private record Rules(List<Rule> rules) implements Check {
        @Override
        public boolean passes(int node) {
            return rules.stream().noneMatch(rule -> rule.fails(node));
        }

        @Override
        public void retain(BitSet nodes) {
            for (Rule rule : rules) {
                if (rule.attracts()) {
                    nodes.and(rule.nodes());
                } else {
                    nodes.andNot(rule.nodes());
                }
            }
        }

        @Override
        public List<String> reasons(int node) {
            return rules.stream()
                    .filter(rule -> rule.fails(node))
                    .limit(1)
                    .map(rule -> rule.reason() + rule.counts().topology().key())
                    .toList();
        }

        @Override
        public boolean curable(int node) {
            return rules.stream().noneMatch(rule -> rule.attracts() && rule.fails(node));
        }
    }

    @Override
    public @Nullable Scoring scoring(PodClass pod) {
        List<TermCounts> scored = termsOf(pod).scored();
        if (scored.isEmpty()) {
            return null;
        }
        Map<Topology, long[]> sums = new HashMap<>();
        for (TermCounts counts : scored) {
            if (!counts.pods().isEmpty()) {
                long[] byDomain = sums.computeIfAbsent(counts.topology(), topology -> new long[topology.size() + 1]);
                // The first slot collects the nodes that lack the key.
                counts.pods()
                        .forEach((node, count) ->
                                byDomain[counts.topology().domainOf(node) + 1] += (long) count * counts.weight());
            }
        }
        if (sums.isEmpty()) {
            return null;
        }
        long[] raw = new long[placement.nodes().size()];
        sums.forEach((topology, byDomain) -> {
            byDomain[0] = 0;
            for (int node = 0; node < raw.length; node++) {
                raw[node] += byDomain[topology.domainOf(node) + 1];
            }
        });
        return new MinToMax(raw);
    }

    private static final class MinToMax implements Relative {
        private final long[] raw;

        MinToMax(long[] raw) {
            this.raw = raw;
        }

        @Override
        public int[] score(int[] nodes) {
            long min = Long.MAX_VALUE;
            long max = Long.MIN_VALUE;
            for (int node : nodes) {
                min = Math.min(min, raw[node]);
                max = Math.max(max, raw[node]);
            }
            int[] scores = new int[nodes.length];
            for (int at = 0; at < nodes.length && max > min; at++) {
                scores[at] = (int) (MAX_SCORE * ((double) (raw[nodes[at]] - min) / (double) (max - min)));
            }
            return scores;
        }

        @Override
        public IntPredicate noWorseThan(int other) {
            return node -> raw[node] >= raw[other];
        }
    }
}
