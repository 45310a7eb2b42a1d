package io.skewctl.core.gate;

import io.skewctl.core.document.SavedResult;
import io.skewctl.core.document.Value;
import io.skewctl.core.report.Check.Earlier;
import io.skewctl.core.report.Severity;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the gate needs of an analysis that was saved, perhaps by another release. Unknown fields and rules are fine, and
 * a finding needs only its id and severity.
 *
 * @param findings by id, in the file's order
 * @param partial its snapshot lacked pods or nodes
 */
public record Baseline(Map<String, Earlier> findings, boolean partial) {
    public static Baseline read(Path file) {
        Value analysis = SavedResult.read(
                file, "Analysis", "baseline", "skewctl analyze SNAPSHOT -o json --output-file baseline.json");
        if (!analysis.get("findings").isList()) {
            throw analysis.get("findings").expected("a list of findings");
        }
        Map<String, Earlier> findings = new LinkedHashMap<>();
        for (Value item : analysis.get("findings").items()) {
            Earlier finding = new Earlier(
                    item.get("id").text(),
                    severity(item.get("severity")),
                    item.get("metric").get("value").orNull(Value::number));
            if (findings.put(finding.id(), finding) != null) {
                throw item.get("id").error(finding.id() + " is listed twice");
            }
        }
        boolean partial = Stream.of("Pod", "Node")
                .anyMatch(kind -> analysis.get("coverage").get(kind).text("").equals("partial"));
        return new Baseline(findings, partial);
    }

    private static Severity severity(Value severity) {
        return Arrays.stream(Severity.values())
                .filter(known -> known.name().equalsIgnoreCase(severity.text()))
                .findFirst()
                .orElseThrow(() -> severity.expected("info, warning or critical"));
    }
}
