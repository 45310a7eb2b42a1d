package io.skewctl.core.placement;

import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.model.Namespace;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodAffinity;
import io.skewctl.core.model.PodAffinityTerm;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Weighted;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sorts pods into pod classes, and keeps the {@link PodCounts} that spreading and pod affinity read. */
public final class PodIndex {
    private Map<String, Namespace> namespaces;
    private final NodeTable nodes;
    private final Map<PodClassKey, PodClass> podClasses = new LinkedHashMap<>();
    private final Map<Map.Entry<String, String>, List<PodClass>> classesByLabel = new HashMap<>();
    private final Map<Owner, List<PodClass>> classesByController = new HashMap<>();
    private final Map<Query, PodCounts> queries = new HashMap<>();
    private SelectorIndex<Map.Entry<Query, PodCounts>> queriesBySelector = new SelectorIndex<>();
    private final Map<CarriedTerm, PodCounts> carriers = new HashMap<>();
    private final Map<String, PodCounts> claimUsers = new HashMap<>();
    private final Map<String, PodCounts> claimSharers = new HashMap<>();
    private final PodCounts deviceUsers = new PodCounts(true);
    private final SelectorIndex<Map.Entry<CarriedTerm, PodCounts>> carriersBySelector = new SelectorIndex<>();
    private @Nullable PodClass lastAsked;
    private int lowestPriority = Integer.MAX_VALUE;

    /**
     * An affinity term of pods in the cluster, which acts on the pods that it matches.
     *
     * @param weight negative for anti-affinity; 1 or -1 when required
     */
    public record CarriedTerm(PodAffinityTerm term, boolean required, int weight) {}

    private record Query(List<PodAffinityTerm> allOf, boolean countsTerminating) {}

    /** Specs are compared by identity: the loader shares them, and a deep comparison for each pod would be slow. */
    private record PodClassKey(Pod pod) {
        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean equals(@Nullable Object other) {
            return other instanceof PodClassKey that
                    && pod.spec() == that.pod.spec()
                    && pod.held().equals(that.pod.held())
                    && pod.namespace().equals(that.pod.namespace())
                    && Objects.equals(pod.controller(), that.pod.controller())
                    && pod.labels().equals(that.pod.labels());
        }

        @Override
        public int hashCode() {
            return 31 * System.identityHashCode(pod.spec()) + pod.labels().hashCode();
        }
    }

    PodIndex(Snapshot snapshot, NodeTable nodes) {
        namespaces = snapshot.namespaces();
        this.nodes = nodes;
    }

    public PodClass classOf(Pod pod) {
        PodClassKey key = new PodClassKey(pod);
        // Replicas come one after another, and comparing is quicker than hashing their labels.
        if (lastAsked == null || !key.equals(new PodClassKey(lastAsked.sample()))) {
            lastAsked = podClasses.computeIfAbsent(key, unused -> newClass(pod));
        }
        return lastAsked;
    }

    /** An affinity term may select namespaces by their labels, so its count starts again if those change. */
    void setNamespaces(Map<String, Namespace> others) {
        boolean relabelled =
                others.values().stream().anyMatch(other -> !other.labels().equals(namespaceLabels(other.name())));
        namespaces = others;
        if (relabelled) {
            Set<PodCounts> stale = new HashSet<>(queries.values());
            podClasses.values().forEach(podClass -> podClass.countedIn.removeAll(stale));
            queries.clear();
            queriesBySelector = new SelectorIndex<>();
        }
    }

    /** A new list of the pods of a controller that wait for a node or have one, the terminating ones included. */
    public List<PlacedPod> podsOf(Owner controller) {
        List<PlacedPod> pods = new ArrayList<>();
        for (PodClass podClass : classesByController.getOrDefault(controller, List.of())) {
            for (PlacedPod pod : podClass.replicas) {
                if (pod.exists()) {
                    pods.add(pod);
                }
            }
        }
        return pods;
    }

    /** Of any class so far. */
    public int lowestPriority() {
        return lowestPriority;
    }

    /** In the order that they appeared. */
    public Collection<PodClass> podClasses() {
        return Collections.unmodifiableCollection(podClasses.values());
    }

    /** The pods that a spread constraint counts: those of one namespace that are not terminating. */
    public PodCounts spreadOver(String namespace, LabelSelector selector) {
        var term = new PodAffinityTerm(selector, List.of(namespace), LabelSelector.NOTHING, "");
        return queries.computeIfAbsent(new Query(List.of(term), false), this::count);
    }

    /** The pods that match all the terms, terminating or not. */
    public PodCounts matching(List<PodAffinityTerm> terms) {
        return queries.computeIfAbsent(new Query(terms, true), this::count);
    }

    /** The pods that mount a claim, which is named {@code namespace/name}. */
    public PodCounts usersOf(String claim) {
        return claimUsers.computeIfAbsent(claim, unused -> new PodCounts(true));
    }

    /** The same for a ResourceClaim. */
    public PodCounts sharersOf(String claim) {
        return claimSharers.computeIfAbsent(claim, unused -> new PodCounts(true));
    }

    /** The pods that claim any device. */
    public PodCounts deviceUsers() {
        return deviceUsers;
    }

    /** The terms that match the pod, each with where the pods that carry it are. */
    public List<Map.Entry<CarriedTerm, PodCounts>> termsAbout(Pod pod) {
        return carriersBySelector.candidates(pod.labels()).stream()
                .filter(carried -> matches(carried.getKey().term(), pod))
                .toList();
    }

    /** How many distinct terms pods carry. It grows as new pod classes appear. */
    public int carriedTerms() {
        return carriersBySelector.size();
    }

    public boolean matches(PodAffinityTerm term, Pod pod) {
        return (term.namespaces().contains(pod.namespace())
                        || term.namespaceSelector().matches(namespaceLabels(pod.namespace())))
                && term.selector().matches(pod.labels());
    }

    private Map<String, String> namespaceLabels(String name) {
        Namespace namespace = namespaces.get(name);
        return namespace == null ? Map.of() : namespace.labels();
    }

    private boolean matches(Query query, PodClass podClass) {
        for (PodAffinityTerm term : query.allOf()) {
            if (!matches(term, podClass.sample())) {
                return false;
            }
        }
        return true;
    }

    private PodClass newClass(Pod pod) {
        PodClass podClass = new PodClass(podClasses.size(), pod, nodes);
        lowestPriority = Math.min(lowestPriority, pod.spec().priority());
        pod.labels()
                .forEach((key, value) -> classesByLabel
                        .computeIfAbsent(Map.entry(key, value), unused -> new ArrayList<>())
                        .add(podClass));
        for (Map.Entry<Query, PodCounts> query : queriesBySelector.candidates(pod.labels())) {
            if (matches(query.getKey(), podClass)) {
                podClass.countedIn.add(query.getValue());
            }
        }
        if (pod.controller() != null) {
            classesByController
                    .computeIfAbsent(pod.controller(), unused -> new ArrayList<>())
                    .add(podClass);
        }
        podClass.claims().forEach(claim -> podClass.countedIn.add(usersOf(claim)));
        if (pod.spec().claimsDevices()) {
            podClass.countedIn.add(deviceUsers);
            pod.sharedResourceClaims().forEach(claim -> podClass.countedIn.add(sharersOf(claim)));
        }
        carry(podClass, pod.spec().affinity(), 1);
        carry(podClass, pod.spec().antiAffinity(), -1);
        return podClass;
    }

    private void carry(PodClass podClass, PodAffinity affinity, int sign) {
        for (PodAffinityTerm term : affinity.required()) {
            podClass.countedIn.add(carriersOf(new CarriedTerm(term, true, sign)));
        }
        for (Weighted<PodAffinityTerm> preference : affinity.preferred()) {
            podClass.countedIn.add(carriersOf(new CarriedTerm(preference.term(), false, sign * preference.weight())));
        }
    }

    private PodCounts carriersOf(CarriedTerm carried) {
        return carriers.computeIfAbsent(carried, unused -> {
            PodCounts counts = new PodCounts(true);
            carriersBySelector.add(carried.term().selector(), Map.entry(carried, counts));
            return counts;
        });
    }

    private PodCounts count(Query query) {
        PodCounts counts = new PodCounts(query.countsTerminating());
        LabelSelector selector = query.allOf().get(0).selector();
        queriesBySelector.add(selector, Map.entry(query, counts));
        for (PodClass podClass : narrowestCandidates(selector)) {
            if (matches(query, podClass)) {
                podClass.countedIn.add(counts);
                podClass.replicas.stream()
                        .filter(placed -> placed.node != PlacedPod.NOWHERE)
                        .forEach(placed -> counts.add(placed, 1));
            }
        }
        return counts;
    }

    private Collection<PodClass> narrowestCandidates(LabelSelector selector) {
        Collection<PodClass> narrowest = podClasses.values();
        for (Map.Entry<String, String> label : selector.requiredLabels()) {
            List<PodClass> labelled = classesByLabel.getOrDefault(label, List.of());
            narrowest = labelled.size() < narrowest.size() ? labelled : narrowest;
        }
        return narrowest;
    }
}
