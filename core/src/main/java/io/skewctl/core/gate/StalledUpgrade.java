package io.skewctl.core.gate;

import io.skewctl.core.report.Analysis;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Preflight;
import io.skewctl.core.report.RuleInfo;
import io.skewctl.core.report.Severity;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stalled upgrade as a finding, so that a fleet's gate applies the policy and the baseline to it. It is a warning, since
 * nothing is harmed yet. A cluster has one at most: which workloads a lack of room holds up changes from day to day.
 */
public final class StalledUpgrade {
    public static final String ID = RuleInfo.STALLED_UPGRADE.name() + "/cluster";
    static final Check.Earlier EARLIER = new Check.Earlier(ID, Severity.WARNING, null);

    private StalledUpgrade() {}

    public static Analysis addTo(Analysis analysis, @Nullable Preflight upgrade) {
        if (upgrade == null || upgrade.stalls().isEmpty()) {
            return analysis;
        }
        Preflight.Stall first = upgrade.stalls().get(0);
        Finding stall = new Finding(
                ID,
                RuleInfo.STALLED_UPGRADE.name(),
                EARLIER.severity(),
                List.of(first.node()),
                List.of(),
                new Finding.Metric(1, 0, "upgrades"),
                RuleInfo.STALLED_UPGRADE.summary() + ".",
                first.reason(),
                first.fix(),
                List.of(),
                null,
                List.of());
        return new Analysis(
                analysis.header(),
                analysis.nodes(),
                Stream.concat(analysis.findings().stream(), Stream.of(stall)).toList(),
                analysis.hourlyCost());
    }
}
