package io.skewctl.core.analysis;

import io.skewctl.core.model.Taint;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.placement.Shape;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Severity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pods that would find no node after the loss of the largest node, or of a zone. */
final class FailureHeadroom implements Rule {
    /** Bounds the rehearsal of the node, and that of all zones together, in nodes looked at. */
    private static final int WORK = 3_000_000;

    /** What one pod costs besides its nodes, in the same unit. */
    private static final int OVERHEAD = 300;

    private final int work;

    FailureHeadroom() {
        this(WORK);
    }

    FailureHeadroom(int work) {
        this.work = work;
    }

    @Override
    public List<Finding> find(Survey survey) {
        BitSet workers = survey.nodes.where(node -> node.ready()
                && !(node.isControlPlane() && node.taints().stream().anyMatch(Taint::isHard)));
        if (survey.isPartial() || workers.cardinality() < 2) {
            return List.of();
        }
        List<Replica> pods = largestFirst(survey);
        int limit = work / (survey.nodes.size() + OVERHEAD);
        return Stream.of(ofLargestNode(survey, workers, pods, limit), ofWorstZone(survey, workers, pods, limit))
                .flatMap(Optional::stream)
                .toList();
    }

    /** The pods that a controller would recreate elsewhere, by their largest share of the cluster's resources. */
    private static List<Replica> largestFirst(Survey survey) {
        double[] totals = IntStream.range(0, survey.nodes.resources().size())
                .mapToDouble(resource -> Math.max(
                        1,
                        Arrays.stream(survey.nodes.allocatable(resource))
                                .asDoubleStream()
                                .sum()))
                .toArray();
        Map<Double, List<Replica>> bySize = new TreeMap<>(Comparator.reverseOrder());
        for (Shape shape : survey.placement.index().shapes()) {
            double size = 0;
            for (int resource = 0; resource < totals.length; resource++) {
                // Every pod takes one slot, which would only hide the differences between small ones.
                size = Math.max(size, resource == NodeTable.PODS ? 0 : shape.request(resource) / totals[resource]);
            }
            List<Replica> alike = bySize.computeIfAbsent(size, unused -> new ArrayList<>());
            for (Replica pod : shape.sample().controller() == null ? List.<Replica>of() : shape.replicas()) {
                if (pod.isSettled() && pod.holdsNode()) {
                    alike.add(pod);
                }
            }
        }
        List<Replica> pods = new ArrayList<>();
        bySize.values().forEach(pods::addAll);
        return pods;
    }

    private static Optional<Finding> ofLargestNode(Survey survey, BitSet workers, List<Replica> pods, int limit) {
        BitSet busy = new BitSet();
        pods.forEach(pod -> busy.set(pod.node()));
        busy.and(workers);
        Comparator<Integer> size = Stream.of(
                        survey.nodes.allocatable(NodeTable.CPU),
                        survey.nodes.allocatable(NodeTable.MEMORY),
                        survey.placement.requested(NodeTable.CPU),
                        survey.placement.requested(NodeTable.MEMORY),
                        survey.placement.requested(NodeTable.PODS))
                .map(amounts -> Comparator.<Integer>comparingLong(node -> amounts[node]))
                .reduce(Comparator::thenComparing)
                .orElseThrow();
        return busy.stream().boxed().max(size).flatMap(node -> {
            BitSet lost = new BitSet();
            lost.set(node);
            Outage outage = Outage.of(survey, lost, on(lost, pods), limit);
            return finding(survey, "node", "the largest node, " + survey.nodes.name(node) + ",", lost, outage, "");
        });
    }

    private static Optional<Finding> ofWorstZone(Survey survey, BitSet workers, List<Replica> pods, int limit) {
        Map<String, BitSet> zones = new TreeMap<>();
        for (int node = 0; node < survey.nodes.size(); node++) {
            String zone = survey.nodes.get(node).zone();
            if (zone != null) {
                zones.computeIfAbsent(zone, unused -> new BitSet()).set(node);
            }
        }
        zones.values().removeIf(nodes -> !nodes.intersects(workers));
        if (zones.size() < 2) {
            return Optional.empty();
        }
        Map<String, Outage> outages = new TreeMap<>();
        zones.forEach((zone, lost) -> outages.put(zone, Outage.of(survey, lost, on(lost, pods), limit / zones.size())));
        outages.values().removeIf(outage -> outage.podsWithoutRoom() == 0);
        return outages.entrySet().stream()
                .max(Comparator.comparingInt(entry -> entry.getValue().podsWithoutRoom()))
                .flatMap(worst -> {
                    String zone = worst.getKey();
                    List<String> others = outages.keySet().stream()
                            .filter(other -> !other.equals(zone))
                            .toList();
                    String also = others.isEmpty()
                            ? ""
                            : "Losing " + Prose.agree(others.size(), "zone ", "any of the zones ") + Prose.list(others)
                                    + " would strand pods too.";
                    BitSet lost = Objects.requireNonNull(zones.get(zone));
                    return finding(survey, "zone", "zone " + zone, lost, worst.getValue(), also);
                });
    }

    private static List<Replica> on(BitSet nodes, List<Replica> pods) {
        return pods.stream().filter(pod -> nodes.get(pod.node())).toList();
    }

    private static Optional<Finding> finding(
            Survey survey, String id, String what, BitSet lost, Outage outage, String also) {
        int count = outage.podsWithoutRoom();
        if (count == 0) {
            return Optional.empty();
        }
        boolean whole = outage.tried() == outage.displaced();
        Outage.Shortage shortage = outage.shortage();
        String method = whole
                ? "Every pod was rehearsed, largest first, with no preemption and no new nodes."
                : "There are too many pods to rehearse all, so their total requests were compared with the free room,"
                        + " and the largest " + Prose.count(outage.tried(), "pod") + " rehearsed.";
        String totals = shortage == null
                ? ""
                : "The other nodes have room for " + (int) shortage.freePercent() + "% of the "
                        + Prose.resource(shortage.resource()) + " that they need.";
        Advice advice = new Advice(
                Prose.sentences(totals, reasons(survey, outage), method),
                "Where room is short, keep spare capacity or make sure that an autoscaler can add it. A pod that a"
                        + " volume or affinity ties to the lost nodes needs a replica elsewhere instead.");
        return Optional.of(advice.finding(
                "failure-headroom",
                id,
                Severity.INFO,
                survey.names(lost.stream().boxed().toList()),
                Survey.ids(outage.stranded().keySet()),
                new Finding.Metric(count, 0, "pods"),
                Prose.sentences(
                        "Losing " + what + " would leave " + (whole ? "" : "at least ") + Prose.count(count, "pod")
                                + " without a node, of " + String.format(Locale.ROOT, "%,d", outage.displaced())
                                + " displaced.",
                        also)));
    }

    private static String reasons(Survey survey, Outage outage) {
        Map<Subject, String> reasons = new LinkedHashMap<>();
        outage.stranded().forEach((pod, reason) -> reasons.putIfAbsent(survey.subjectOf(pod), reason));
        return reasons.isEmpty()
                ? ""
                : "No node is left for "
                        + Prose.list(reasons.entrySet(), entry -> entry.getKey() + " because of " + entry.getValue())
                        + ".";
    }
}
