package io.skewctl.core.analysis;

import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Severity;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Nodes with far more than their share of their peers' pods, such as 35 beside 11 and 11. */
final class PodCountSkew implements Rule {
    @Override
    public List<Finding> find(Survey survey) {
        return Overload.of(survey, NodeTable.PODS).stream()
                .map(overload -> finding(survey, overload))
                .toList();
    }

    private static Finding finding(Survey survey, Overload overload) {
        long[] pods = survey.placement.requested(NodeTable.PODS);
        double fair = overload.band().fair();
        Function<Integer, String> count = node -> survey.nodes.name(node) + " (" + pods[node] + ")";
        int crowded = overload.over().size();
        String message = crowded + " of " + overload.peers(survey) + Prose.agree(crowded, " holds", " hold")
                + " far more pods than the rest: "
                + Prose.list(overload.over(), count) + ". The fair share of " + survey.nodes.name(overload.worst())
                + " is " + Math.round(fair) + ", and the emptiest is " + count.apply(overload.emptiest()) + ".";
        Optional<Advice> excuse = overload.excuse(survey);
        return excuse.orElseGet(() -> Crowding.explain(survey, overload.over()))
                .finding(
                        "pod-count-skew",
                        overload.group().name(),
                        excuse.isPresent() ? Severity.INFO : Severity.WARNING,
                        survey.names(overload.over()),
                        List.of(),
                        new Finding.Metric(
                                Prose.rounded(100 * pods[overload.worst()] / Math.max(1, fair)),
                                Prose.rounded(100 * survey.thresholds.podCountRatio()),
                                "percent of fair share"),
                        message);
    }
}
