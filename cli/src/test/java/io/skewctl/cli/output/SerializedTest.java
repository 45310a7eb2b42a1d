package io.skewctl.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.skewctl.cli.Reports;
import io.skewctl.core.report.Analysis;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SerializedTest {
    @Test
    void aPlanHasTheDocumentedShape() throws IOException {
        Plan plan = Reports.plan(List.of(new Step.Cordon(1, "n1"), Reports.evict(1, "web", false, null)), List.of());
        String json = Serialized.json(plan);
        JsonNode steps = new ObjectMapper().readTree(json).get("steps");

        assertThat(json)
                .startsWith("{\n  \"apiVersion\": \"skewctl/v1\",\n  \"kind\": \"Plan\",\n")
                .endsWith("}\n");
        assertThat(json)
                .contains("\"assurance\": \"proved\"", "\"blocked\": []")
                .doesNotContain("null");
        assertThat(steps.get(0)).hasToString("{\"wave\":1,\"action\":\"cordon\",\"node\":\"n1\"}");
        assertThat(steps.get(1).get("certainty").asText()).isEqualTo("tied");
    }

    @ParameterizedTest
    @ValueSource(strings = {"no", "1e3", "zürich", "\u001b[2J\u009b\u007f", "two\nlines"})
    void anyTextSurvivesBothFormatsWithoutARawControlCharacter(String zone) throws IOException {
        Analysis analysis = Reports.analysis(List.of(Reports.node("n1", zone, 1)), List.of());
        String json = Serialized.json(analysis);
        String yaml = Serialized.yaml(analysis);

        assertThat(new ObjectMapper().readTree(json).at("/nodes/0/zone").textValue())
                .isEqualTo(zone);
        assertThat(new YAMLMapper().readTree(yaml)).isEqualTo(new ObjectMapper().readTree(json));
        assertThat(json + yaml).doesNotContainPattern("[\\p{Cc}&&[^\\n]]");
    }
}
