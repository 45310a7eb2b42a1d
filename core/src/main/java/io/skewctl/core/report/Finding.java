package io.skewctl.core.report;

import java.util.List;

/**
 * One thing that is wrong.
 *
 * @param id the rule plus its pool or workload, which survives the renaming of nodes, pods and ReplicaSets
 * @param message what, with numbers
 * @param cause why
 * @param fix the lasting cure
 * @param remedies YAML or commands that carry the fix out
 */
public record Finding(
        String id,
        String rule,
        Severity severity,
        List<String> nodes,
        List<String> pods,
        Metric metric,
        String message,
        String cause,
        String fix,
        List<Remedy> remedies) {

    /** The measure behind a finding. A higher value is worse. */
    public record Metric(double value, double threshold, String unit) {}

    /** Something to paste. {@code language} is {@code yaml} or {@code sh}. */
    public record Remedy(String title, String language, String text) {}
}
