package io.skewctl.core.audit;

import io.skewctl.core.model.PodAffinityTerm;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** RemovePodsViolatingInterPodAntiAffinity. An evicted pod stops counting, so one of a pair survives. */
record AntiAffinityViolations() implements Strategy {
    private record Query(PodAffinityTerm term, List<String> namespaces) {}

    @Override
    public void run(Turn turn) {
        Map<String, List<Resident>> byNamespace =
                turn.live().collect(Collectors.groupingBy(pod -> pod.pod().namespace()));
        Map<Query, Map<Object, List<Resident>>> matching = new HashMap<>();
        Set<String> gone = new HashSet<>();
        List<Resident> pods = turn.live()
                .filter(pod -> !pod.spec().antiAffinity().required().isEmpty())
                .sorted(Comparator.comparingInt(Resident::node).thenComparing(Resident.LEAST_IMPORTANT_FIRST))
                .toList();
        for (Resident pod : pods) {
            Optional<Resident> rival = pod.spec().antiAffinity().required().stream()
                    .flatMap(term -> matching
                            .computeIfAbsent(
                                    new Query(term, NodeFit.namespacesOf(term, pod)),
                                    query -> byDomain(turn, query, byNamespace))
                            .getOrDefault(domain(turn, term, pod), List.of())
                            .stream()
                            .filter(other -> NodeFit.repels(term, pod, other)
                                    && !gone.contains(other.pod().id())))
                    .findFirst();
            if (rival.isPresent()
                    && turn.isEvictable(pod)
                    && turn.evict(
                            pod,
                            Motive.toLeave(
                                    "its required anti-affinity is broken by "
                                            + rival.get().pod().id(),
                                    /* unhealthy= */ false))) {
                gone.add(pod.pod().id());
            }
        }
    }

    private static Map<Object, List<Resident>> byDomain(
            Turn turn, Query query, Map<String, List<Resident>> byNamespace) {
        return query.namespaces().stream()
                .flatMap(namespace -> byNamespace.getOrDefault(namespace, List.of()).stream())
                .filter(pod -> query.term().selector().matches(pod.pod().labels()))
                .collect(Collectors.groupingBy(pod -> domain(turn, query.term(), pod)));
    }

    /** A node without the label is a domain of its own here, though not to kube-scheduler. */
    private static Object domain(Turn turn, PodAffinityTerm term, Resident pod) {
        String value = turn.node(pod.node()).labels().get(term.topologyKey());
        return value != null ? value : Integer.valueOf(pod.node());
    }

    @Override
    public String advice(boolean barred) {
        return "Label every node with the term's topologyKey and list its namespaces by name, so that the plugin reads it as kube-scheduler does";
    }
}
