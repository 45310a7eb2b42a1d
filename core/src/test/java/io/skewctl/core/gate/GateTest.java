package io.skewctl.core.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.report.Analysis;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.Severity;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GateTest {
    private static final Finding CRITICAL = finding(Severity.CRITICAL);
    private static final Finding WARNING = finding(Severity.WARNING);
    private static final Finding INFO = finding(Severity.INFO);

    @Test
    void aWarningPassesAGateOnCritical() {
        Check check = Gate.judge(analysis(WARNING, INFO), Severity.CRITICAL);

        assertThat(check.passed()).isTrue();
        assertThat(check.tolerated()).containsExactly(WARNING, INFO);
    }

    @Test
    void theChosenSeverityAndWorseFail() {
        Check check = Gate.judge(analysis(CRITICAL, WARNING, INFO), Severity.WARNING);

        assertThat(check.passed()).isFalse();
        assertThat(check.failures()).containsExactly(CRITICAL, WARNING);
        assertThat(check.tolerated()).containsExactly(INFO);
    }

    @Test
    void keepsWhatTheAnalysisCouldNotSee() {
        Header header = Gate.judge(analysis(), Severity.CRITICAL).header();

        assertThat(header.kind()).isEqualTo("Check");
        assertThat(header.coverage()).containsEntry("Pod", "partial");
        assertThat(header.warnings()).containsExactly("pods are missing");
    }

    private static Analysis analysis(Finding... findings) {
        Header header = new Header(
                Header.API_VERSION,
                "Analysis",
                Map.of("Pod", "partial"),
                List.of("pods are missing"),
                "2026-01-01T00:00:00Z",
                new Header.SchedulerModel("1.34", false, "LeastAllocated", "defaults"));
        return new Analysis(header, List.of(), List.of(findings));
    }

    private static Finding finding(Severity severity) {
        Finding.Metric metric = new Finding.Metric(1, 0, "pods");
        return new Finding("rule/a", "rule", severity, List.of(), List.of(), metric, "what", "why", "fix", List.of());
    }
}
