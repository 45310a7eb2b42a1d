package io.skewctl.core.gate;

import io.skewctl.core.report.Analysis;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.Severity;
import java.util.ArrayList;
import java.util.List;

/** Decides which findings fail a build. */
public final class Gate {
    private Gate() {}

    /** Passes unless a finding is as severe as {@code failOn} or worse. */
    public static Check judge(Analysis analysis, Severity failOn) {
        List<Finding> failures = new ArrayList<>();
        List<Finding> tolerated = new ArrayList<>();
        for (Finding finding : analysis.findings()) {
            (finding.severity().compareTo(failOn) >= 0 ? failures : tolerated).add(finding);
        }
        Header from = analysis.header();
        Header header =
                new Header(from.apiVersion(), "Check", from.coverage(), from.warnings(), from.now(), from.scheduler());
        return new Check(header, failures.isEmpty(), failOn, List.copyOf(failures), List.copyOf(tolerated));
    }
}
