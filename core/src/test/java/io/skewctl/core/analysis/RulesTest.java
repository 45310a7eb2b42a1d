package io.skewctl.core.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.report.RuleInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rule classes, the public list, the policy schema and the manual name the same rules. */
class RulesTest {
    private static final List<String> NAMES =
            RuleInfo.ofPolicy().stream().map(RuleInfo::name).toList();

    @Test
    void thePublicListHasEveryRuleInOrder() {
        assertThat(Rules.ALL.stream().map(Rule::info)).containsExactlyElementsOf(RuleInfo.ALL);
        assertThat(NAMES).doesNotHaveDuplicates();
    }

    @Test
    void thePolicySchemaHasEveryRule() throws IOException {
        String schema = Files.readString(Path.of("../docs/schemas/policy.schema.json"));
        assertThat(Pattern.compile("\"([a-z-]+)\": \\{\"\\$ref\": \"#/\\$defs/rule\"")
                        .matcher(schema)
                        .results()
                        .map(match -> match.group(1)))
                .containsExactlyElementsOf(NAMES);
    }

    @Test
    void theManualHasAHeadingForEveryRule() throws IOException {
        assertThat(Files.readAllLines(Path.of("../docs/rules.md")).stream()
                        .filter(line -> line.matches("## [a-z].*"))
                        .flatMap(
                                line -> Stream.of(line.substring("## ".length()).split(" and "))))
                .containsExactlyElementsOf(NAMES);
    }
}
