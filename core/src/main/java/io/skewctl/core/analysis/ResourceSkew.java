package io.skewctl.core.analysis;

import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Severity;
import io.skewctl.core.scheduler.Refusal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Nodes with most of their CPU or memory requested while their peers have room: a hot zone beside an idle one. */
final class ResourceSkew implements Rule {
    @Override
    public List<Finding> find(Survey survey) {
        return Stream.of(NodeTable.CPU, NodeTable.MEMORY)
                .flatMap(resource -> Overload.of(survey, resource).stream())
                .map(overload -> finding(survey, overload))
                .toList();
    }

    private static Finding finding(Survey survey, Overload overload) {
        int resource = overload.resource();
        String name = survey.nodes.resources().get(resource);
        double allocatable = Math.max(1, survey.nodes.allocatable(resource)[overload.worst()]);
        Function<Integer, String> usage =
                node -> survey.nodes.name(node) + " (" + Prose.percent(survey.placement.percent(resource, node)) + ")";
        int hot = overload.over().size();
        String message = Prose.sentences(
                hot + " of " + overload.peers(survey) + Prose.agree(hot, " is", " are") + " hot in "
                        + Prose.resource(name) + " requests: " + Prose.list(overload.over(), usage) + ".",
                together(survey, overload),
                "The emptiest is " + usage.apply(overload.emptiest()) + ".",
                zones(survey, overload));
        Optional<Advice> excuse = overload.excuse(survey);
        return excuse.orElseGet(() -> explain(survey, overload))
                .finding(
                        "resource-skew",
                        overload.group().name() + "/" + name,
                        excuse.isPresent() ? Severity.INFO : Severity.WARNING,
                        survey.names(overload.over()),
                        List.of(),
                        new Finding.Metric(
                                Prose.rounded(survey.placement.percent(resource, overload.worst())),
                                Prose.rounded(100 * overload.band().alarm() / allocatable),
                                "percent"),
                        message);
    }

    private static String together(Survey survey, Overload overload) {
        double requested = 0;
        double allocatable = 0;
        for (int node : overload.group().nodes()) {
            requested += (double) survey.placement.requested(overload.resource())[node];
            allocatable += (double) survey.nodes.allocatable(overload.resource())[node];
        }
        return "Requests take " + Prose.percent(100 * requested / Math.max(1, allocatable))
                + " of the group's total capacity.";
    }

    /** The hottest and idlest zone, when they are far apart. */
    private static String zones(Survey survey, Overload overload) {
        Map<String, Double> requested = new TreeMap<>();
        Map<String, Double> allocatable = new TreeMap<>();
        for (int node : overload.group().nodes()) {
            String zone = survey.nodes.get(node).zone();
            if (zone != null) {
                requested.merge(zone, (double) survey.placement.requested(overload.resource())[node], Double::sum);
                allocatable.merge(zone, (double) survey.nodes.allocatable(overload.resource())[node], Double::sum);
            }
        }
        if (requested.isEmpty()) {
            return "";
        }
        Map<String, Double> percent = new TreeMap<>();
        requested.forEach((zone, sum) ->
                percent.put(zone, 100 * sum / Math.max(1, allocatable.getOrDefault(zone, 0.0))));
        Map.Entry<String, Double> hot = Collections.max(percent.entrySet(), Map.Entry.comparingByValue());
        Map.Entry<String, Double> idle = Collections.min(percent.entrySet(), Map.Entry.comparingByValue());
        return hot.getValue() - idle.getValue() <= survey.thresholds.hotMargin()
                ? ""
                : "By zone, " + hot.getKey() + " is at " + Prose.percent(hot.getValue()) + " and " + idle.getKey()
                        + " at " + Prose.percent(idle.getValue()) + ".";
    }

    /** Asks the scheduler's filters what keeps each workload of the hottest node from the cooler ones. */
    private static Advice explain(Survey survey, Overload overload) {
        BitSet cooler = new BitSet();
        overload.others().forEach(cooler::set);
        Map<Subject, Replica> samples = new TreeMap<>();
        for (Replica pod : survey.movableOn(List.of(overload.worst()))) {
            if (pod.shape().request(overload.resource()) > 0) {
                samples.putIfAbsent(survey.subjectOf(pod), pod);
            }
        }
        SortedMap<String, List<String>> held = new TreeMap<>();
        List<String> free = new ArrayList<>();
        samples.forEach((subject, pod) -> {
            int mark = survey.placement.mark();
            survey.placement.delete(pod);
            Optional<Refusal> refusal = survey.scheduler.filter(pod.shape()).lastRefusal(cooler);
            survey.placement.rollBack(mark);
            refusal.map(found -> held.computeIfAbsent(found.plugin(), unused -> new ArrayList<>()))
                    .orElse(free)
                    .add(subject.toString());
        });
        Advice advice = new Advice(
                "kube-scheduler places a pod once, and never moves it when room opens elsewhere.",
                free.isEmpty() ? "" : "`skewctl plan --goal balance` finds the evictions that help now.");
        for (Map.Entry<String, List<String>> hold : held.entrySet()) {
            advice = advice.and(new Advice(
                    hold.getKey() + " keeps " + Prose.list(hold.getValue()) + " off the cooler nodes.",
                    Cures.of(hold.getKey())));
        }
        return free.isEmpty() ? advice : advice.and(new Advice(Prose.list(free) + " would fit on a cooler node.", ""));
    }
}
