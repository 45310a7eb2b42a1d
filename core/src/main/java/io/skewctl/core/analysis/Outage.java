package io.skewctl.core.analysis;

import io.skewctl.core.model.Node;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.placement.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What comes of losing some nodes: their pods go, largest first, each to the first node that passes the filters.
 *
 * @param displaced how many pods would need a new node
 * @param tried how many of them were rehearsed
 * @param stranded those that found none, each with the reason
 * @param shortage what the remaining nodes lack in total; looked for only when not every pod was tried
 */
record Outage(
        int displaced,
        int tried,
        Map<Replica, String> stranded,
        @Nullable Shortage shortage) {

    /** At least {@code pods} pods cannot fit, since they request more of a resource than is free. */
    record Shortage(String resource, double freePercent, int pods) {}

    int podsWithoutRoom() {
        return Math.max(stranded.size(), shortage == null ? 0 : shortage.pods());
    }

    /** Rehearses the first {@code limit} of the pods, and leaves the placement as it was. */
    static Outage of(Survey survey, BitSet lost, List<Replica> largestFirst, int limit) {
        Placement placement = survey.placement;
        BitSet left = survey.nodes.where(Node::ready);
        left.andNot(lost);
        boolean whole = largestFirst.size() <= limit;
        Shortage shortage = whole ? null : shortage(survey, largestFirst, left);
        // In a sample, a pod with affinity might miss only the pod that was not tried.
        List<Replica> sample = largestFirst.stream()
                .filter(pod -> whole || pod.shape().spec().affinity().isEmpty())
                .limit(limit)
                .filter(pod -> survey.scheduler.whyUnmodelled(pod.shape()).isEmpty())
                .toList();

        int mark = placement.mark();
        // Only for speed, as removing a node deletes its pods: in this order replicas go together, which suits the
        // cache.
        largestFirst.forEach(placement::delete);
        lost.stream().forEach(placement::remove);
        List<Replica> waiting = place(survey, sample, left);
        // Affinity and spread can admit a pod once others have landed. The passes are few, to bound the work.
        for (int pass = 0, before = sample.size(); pass < 3 && waiting.size() < before; pass++) {
            before = waiting.size();
            waiting = place(survey, waiting, left);
        }
        Map<Shape, String> reasons = new HashMap<>();
        Map<Replica, String> stranded = new LinkedHashMap<>();
        for (Replica pod : waiting) {
            stranded.put(pod, reasons.computeIfAbsent(pod.shape(), unused -> reason(survey, pod, left)));
        }
        placement.rollBack(mark);
        return new Outage(largestFirst.size(), whole ? largestFirst.size() : sample.size(), stranded, shortage);
    }

    /** Returns the pods that found no node. */
    private static List<Replica> place(Survey survey, List<Replica> pods, BitSet left) {
        List<Replica> waiting = new ArrayList<>();
        Set<Shape> refused = new HashSet<>();
        for (Replica pod : pods) {
            Shape replacement = survey.scheduler.replacementOf(pod);
            BitSet feasible = refused.contains(replacement)
                    ? new BitSet()
                    : survey.scheduler.filter(replacement).nodes();
            feasible.and(left);
            if (feasible.isEmpty()) {
                refused.add(replacement);
                waiting.add(pod);
            } else {
                survey.placement.bind(survey.placement.create(pod.pod(), replacement), feasible.nextSetBit(0));
            }
        }
        return waiting;
    }

    private static String reason(Survey survey, Replica pod, BitSet left) {
        return survey.scheduler
                .filter(survey.scheduler.replacementOf(pod))
                .lastRefusal(left)
                .map(refusal -> refusal.plugin() + " (" + survey.nodes.name(refusal.node()) + ": "
                        + refusal.reasons().get(0) + ")")
                .orElse("the order in which other pods land");
    }

    private static @Nullable Shortage shortage(Survey survey, List<Replica> pods, BitSet left) {
        BitSet open = new BitSet();
        double[] needs = new double[survey.nodes.resources().size()];
        Map<Shape, Integer> replicas = new LinkedHashMap<>();
        pods.forEach(pod -> replicas.merge(pod.shape(), 1, Integer::sum));
        replicas.forEach((shape, count) -> {
            open.or(shape.tolerated());
            for (int resource = 0; resource < needs.length; resource++) {
                needs[resource] += (double) count * (double) shape.request(resource);
            }
        });
        open.and(left);
        Shortage worst = null;
        for (int number = 0; number < survey.nodes.resources().size(); number++) {
            int resource = number;
            double free = open.stream()
                    .mapToDouble(node -> Math.max(0, survey.placement.free(resource, node)))
                    .sum();
            double needed = needs[resource];
            if (needed <= free) {
                continue;
            }
            // Leaving out the largest requests leaves out the fewest pods.
            long[] requests = pods.stream()
                    .mapToLong(pod -> pod.shape().request(resource))
                    .toArray();
            Arrays.sort(requests);
            int without = 0;
            for (double rest = needed; rest > free && without < requests.length; without++) {
                rest -= (double) requests[requests.length - 1 - without];
            }
            if (worst == null || without > worst.pods()) {
                worst = new Shortage(survey.nodes.resources().get(resource), 100 * free / needed, without);
            }
        }
        return worst;
    }
}
