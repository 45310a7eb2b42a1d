package io.skewctl.core.analysis;

import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Severity;
import java.util.List;

/** Application pods that have no node. */
final class UnschedulablePod implements Rule {
    @Override
    public List<Finding> find(Survey survey) {
        return survey.waits.stream()
                .filter(wait -> !survey.roles.isPlatform(wait.lead().pod()))
                .map(wait -> finding(survey, wait))
                .toList();
    }

    private static Finding finding(Survey survey, Wait wait) {
        boolean outage = wait.isOutage(survey);
        Severity lasting = outage ? Severity.CRITICAL : Severity.WARNING;
        return WaitCause.explain(survey, wait)
                .finding(
                        "unschedulable-pod",
                        wait.subject().id(),
                        wait.isPassing(survey) ? Severity.INFO : lasting,
                        List.of(),
                        Survey.ids(wait.pods()),
                        wait.metric(),
                        Prose.sentences(wait.message(), outage ? "No replica is Ready." : ""));
    }
}
