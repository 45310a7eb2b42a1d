package io.skewctl.cli.runbook;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.skewctl.cli.output.Serialized;
import io.skewctl.core.report.Plan;
import java.io.UncheckedIOException;

/** What {@code plan --replan} reads of a plan, for its runbook to carry. */
final class ApprovedPlan {
    private ApprovedPlan() {}

    /** JSON in printable ASCII, with a line for each step. No line is a bare word, so none can end a here-document. */
    static String of(Plan plan) {
        JsonMapper mapper =
                JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        try {
            ObjectNode json = (ObjectNode) mapper.readTree(Serialized.json(plan));
            json.retain("apiVersion", "kind", "goals", "drain", "steer", "madeWith", "steps", "before");
            for (JsonNode step : json.path("steps")) {
                ((ObjectNode) step)
                        .retain(
                                "wave",
                                "action",
                                "node",
                                "nodeCreated",
                                "pod",
                                "uid",
                                "workload",
                                "from",
                                "to",
                                "downtime",
                                "instanceType",
                                "pool",
                                "manifest");
            }
            json.path("before").forEach(node -> ((ObjectNode) node).retain("name", "used"));
            return mapper.writeValueAsString(json)
                    .replace("{\"wave\":", "\n{\"wave\":")
                    .replace(Character.toString(0x7f), "\\u007f");
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
