package io.skewctl.core.gate;

import io.skewctl.core.analysis.Rules;
import io.skewctl.core.load.coverage.Verdict;
import io.skewctl.core.model.Coverage;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.policy.CheckPolicy;
import io.skewctl.core.policy.UnknownGroups;
import io.skewctl.core.report.Analysis;
import io.skewctl.core.report.Change;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Check.Earlier;
import io.skewctl.core.report.Check.Outcome;
import io.skewctl.core.report.Check.Result;
import io.skewctl.core.report.Check.WaiverUse;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.RuleInfo;
import io.skewctl.core.report.Severity;
import io.skewctl.core.report.SimulationReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which findings fail a build. */
public record Gate(
        CheckPolicy policy, Severity failOn, @Nullable Baseline baseline) {
    private static final String SETTLING =
            "Would not fail without a pod that has only just become Pending, a joining node or a rollout.";

    /** {@code analyzer} runs a second time if there are failures and pods or nodes are still starting. */
    public Check check(Snapshot snapshot, Function<Snapshot, Analysis> analyzer) {
        Analysis analysis = analyzer.apply(snapshot);
        List<Finding> findings = analysis.findings();
        return verdict(
                snapshot,
                analysis.header(),
                null,
                findings,
                excuseSettling(judge(findings, snapshot.now()), snapshot, findings, analyzer));
    }

    /** The {@code findings} after changes. A simulation ends at rest, so none is excused as settling. */
    public Check check(Snapshot snapshot, SimulationReport simulation, List<Finding> findings) {
        return verdict(snapshot, simulation.header(), simulation, findings, judge(findings, snapshot.now()));
    }

    public Gate against(Baseline other) {
        return new Gate(policy, failOn, other);
    }

    private Check verdict(
            Snapshot snapshot,
            Header from,
            @Nullable SimulationReport simulation,
            List<Finding> findings,
            List<Result> judged) {
        List<Change> changes = simulation == null ? List.of() : simulation.changes();
        List<Result> results = judged.stream()
                .sorted(Comparator.comparing(Result::outcome)
                        .thenComparing(result -> result.finding().severity(), Comparator.reverseOrder()))
                .toList();
        Check.Comparison comparison = baseline == null ? null : compare(baseline, findings, snapshot.coverage());
        List<Earlier> unseen = comparison == null ? List.of() : comparison.unseen();
        List<WaiverUse> waivers = policy.waivers().stream()
                .map(waiver -> use(waiver, results, unseen, snapshot.now()))
                .toList();

        List<String> warnings = Stream.of(
                        from.warnings(),
                        simulation == null ? UnknownGroups.warnings(snapshot) : List.<String>of(),
                        warnings(snapshot, waivers))
                .flatMap(List::stream)
                .distinct()
                .toList();
        return new Check(
                new Header(
                        from.apiVersion(),
                        "Check",
                        from.coverage(),
                        warnings,
                        from.now(),
                        from.scheduler(),
                        from.autoscalers(),
                        from.cluster()),
                results.stream().noneMatch(Gate::fails),
                Verdict.FINDINGS.isInconclusive(snapshot)
                        || (!changes.isEmpty() && Verdict.CHANGES.isInconclusive(snapshot)),
                failOn,
                results,
                comparison,
                RuleInfo.ofCheck(!changes.isEmpty()).stream()
                        .map(RuleInfo::name)
                        .filter(this::isOff)
                        .toList(),
                waivers,
                changes,
                simulation == null ? Map.of() : simulation.skipped(),
                simulation == null ? List.of() : simulation.scaling().nodesAdded());
    }

    private static WaiverUse use(CheckPolicy.Waiver waiver, List<Result> results, List<Earlier> unseen, Instant now) {
        List<String> found = results.stream()
                .map(result -> result.finding().id())
                .filter(waiver.covers()::contains)
                .toList();
        List<String> named = Stream.concat(
                        found.stream(), unseen.stream().map(Earlier::id).filter(waiver.covers()::contains))
                .toList();
        return new WaiverUse(
                waiver.id(), waiver.reason(), waiver.expires(), waiver.hasExpired(now), found.size(), named);
    }

    private List<Result> judge(List<Finding> findings, Instant now) {
        GateVerdicts judge = new GateVerdicts(policy, failOn, baseline, now);
        return findings.stream()
                .filter(finding -> !isOff(finding.rule()))
                .map(judge::judge)
                .toList();
    }

    private List<Result> excuseSettling(
            List<Result> results, Snapshot snapshot, List<Finding> findings, Function<Snapshot, Analysis> analyzer) {
        if (results.stream().noneMatch(Gate::fails)) {
            return results;
        }
        GateVerdicts judge = new GateVerdicts(policy, failOn, baseline, snapshot.now());
        Map<String, Finding> lasting = new TransientState(snapshot, policy.grace()).lasting(findings, analyzer);
        return results.stream()
                .map(result -> {
                    Finding lastingFinding = lasting.get(result.finding().id());
                    return fails(result) && (lastingFinding == null || !fails(judge.judge(lastingFinding)))
                            ? new Result(
                                    Outcome.SETTLING, result.change(), result.earlier(), SETTLING, result.finding())
                            : result;
                })
                .toList();
    }

    private Check.Comparison compare(Baseline saved, List<Finding> findings, Coverage coverage) {
        Set<String> present = findings.stream().map(Finding::id).collect(Collectors.toSet());
        List<Earlier> fixed = new ArrayList<>();
        List<Earlier> unseen = new ArrayList<>();
        for (Earlier earlier : saved.findings().values()) {
            String rule = RuleInfo.nameIn(earlier.id());
            if (!present.contains(earlier.id()) && !isOff(rule)) {
                (Rules.canJudge(rule, coverage) ? fixed : unseen).add(earlier);
            }
        }
        return new Check.Comparison(policy.tolerancePercent(), List.copyOf(fixed), List.copyOf(unseen));
    }

    private List<String> warnings(Snapshot snapshot, List<WaiverUse> waivers) {
        List<String> warnings = new ArrayList<>();
        if (baseline != null && baseline.partial()) {
            warnings.add("The baseline is of a partial snapshot, so old findings may count as new or worse.");
        }
        if (!waivers.isEmpty() && snapshot.now().equals(Instant.EPOCH)) {
            warnings.add("The snapshot holds no times, so no waiver can expire. Pass --now.");
        }
        for (WaiverUse waiver : waivers) {
            if (waiver.expired()) {
                warnings.add(
                        "The waiver of " + waiver.id() + " expired on " + waiver.expires() + ". Renew or remove it.");
            } else if (waiver.matches() == 0
                    && Stream.concat(RuleInfo.OF_CHANGES.stream(), Stream.of(RuleInfo.STALLED_UPGRADE))
                            .noneMatch(rule -> rule.name().equals(RuleInfo.nameIn(waiver.id())))) {
                // These rules usually find nothing or do not run, so their waivers are not reported as unused.
                warnings.add("The waiver of " + waiver.id() + " is unused: it matches no finding in this snapshot.");
            }
        }
        return warnings;
    }

    private boolean isOff(String rule) {
        return policy.settingOf(rule).off();
    }

    private static boolean fails(Result result) {
        return result.outcome() == Outcome.FAILED;
    }
}
