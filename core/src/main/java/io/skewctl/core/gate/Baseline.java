package io.skewctl.core.gate;

import io.skewctl.core.document.Documents;
import io.skewctl.core.document.Value;
import io.skewctl.core.report.Check.Earlier;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.Severity;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What the gate needs of an analysis that was saved, perhaps by another release. Unknown fields and rules are fine, and
 * a finding needs only its id and severity.
 *
 * @param findings by id, in the file's order
 * @param partial its snapshot lacked pods
 */
public record Baseline(Map<String, Earlier> findings, boolean partial) {
    public static Baseline read(Path file) {
        List<Value> documents = Documents.read(file);
        Value kind = documents.size() == 1 && documents.get(0).isObject()
                ? documents.get(0).get("kind")
                : null;
        if (kind == null || !kind.text("").equals("Analysis")) {
            throw new InputException(file + ": this is not a baseline"
                    + (kind == null || kind.isAbsent() ? "" : ": its kind is " + kind.text("") + ", not Analysis")
                    + ". Save one with: skewctl analyze SNAPSHOT -o json --output-file baseline.json");
        }
        Value analysis = documents.get(0);
        if (!analysis.get("apiVersion").text(Header.API_VERSION).equals(Header.API_VERSION)) {
            throw analysis.get("apiVersion").expected(Header.API_VERSION);
        }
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
        return new Baseline(
                findings, analysis.get("coverage").get("Pod").text("").equals("partial"));
    }

    private static Severity severity(Value severity) {
        return Arrays.stream(Severity.values())
                .filter(known -> known.name().equalsIgnoreCase(severity.text()))
                .findFirst()
                .orElseThrow(() -> severity.expected("info, warning or critical"));
    }
}
