package io.skewctl.core.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewctl.core.report.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentsTest {
    private static Value parse(String text) {
        return Documents.parse("f.yaml", text).get(0);
    }

    @Test
    void scalarsKeepTheirText() {
        assertThat(parse("{a: on, b: 010, c: 1e3, d: 1.10, e: , f: 'null'}").stringMap())
                .isEqualTo(Map.of("a", "on", "b", "010", "c", "1e3", "d", "1.10", "e", "", "f", "null"));
    }

    @Test
    void integersMayBeWrittenAsFloatsButMustBeWhole() {
        Value value = parse("a: 2e+09\nb: 2.000001e+09\nc: 0.5\nd: 1e999999999");
        assertThat(value.get("a").integer()).isEqualTo(2_000_000_000);
        assertThat(value.get("b").integer()).isEqualTo(2_000_001_000);
        assertThatThrownBy(() -> value.get("c").integer())
                .hasMessage("f.yaml, line 3: c: expected a whole number, found \"0.5\"");
        assertThatThrownBy(() -> value.get("d").integer()).isInstanceOf(InputException.class);
    }

    @Test
    void timesAreReadInEveryFormThatToolsWrite() {
        for (String time : List.of("2025-01-31T12:34:56Z", "2025-01-31T13:34:56+01:00", "2025-01-31 12:34:56+00:00")) {
            assertThat(parse("t: " + time).get("t").instant()).isEqualTo("2025-01-31T12:34:56Z");
        }
        assertThat(parse("t: 'null'").get("t").instant()).isNull();
        assertThatThrownBy(() -> parse("t: 2025-02-31T00:00:00Z").get("t").instant())
                .hasMessageContaining("expected a time");
    }

    @Test
    void errorsNameTheLineAndPath() {
        assertThatThrownBy(() -> parse("a:\n  - x: 1\n  - x: maybe\n")
                        .get("a")
                        .items()
                        .get(1)
                        .get("x")
                        .bool())
                .hasMessage("f.yaml, line 3: a[1].x: expected true or false, found \"maybe\"");
    }

    @Test
    void ownKeysWinOverMergesAndEarlierMergesOverLater() {
        Value value = parse("""
                a: &a {p: a, q: a}
                b: &b {<<: *a, q: b, r: b}
                c: &c {p: c, r: c, s: c, t: c, u: c}
                d: {t: d, <<: [*b, *c], u: d}
                """);
        assertThat(value.get("d").stringMap())
                .isEqualTo(Map.of("p", "a", "q", "b", "r", "b", "s", "c", "t", "d", "u", "d"));
    }

    @Test
    void runawayAliasesAreRefused() {
        StringBuilder yaml = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 40; i++) {
            yaml.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }
        Tokens tokens =
                Tokens.open("f", new ByteArrayInputStream(yaml.toString().getBytes(StandardCharsets.UTF_8)));
        assertThatThrownBy(() -> tokens.skip(tokens.next())).hasMessageContaining("aliases expand to more than");
        assertThatThrownBy(() -> parse("a: &a [*a]")).hasMessageContaining("no complete anchor");
    }

    @Test
    void duplicateKeysAreRefused() {
        assertThatThrownBy(() -> parse("a: 1\na: 2")).hasMessage("f.yaml, line 2: the key \"a\" appears twice");
        assertThatThrownBy(() -> parse("{\"a\": 1, \"a\": 2}")).hasMessageContaining("appears twice");
    }

    @Test
    void deepNestingIsRefused() {
        assertThatThrownBy(() -> parse("{\"a\": " + "[".repeat(5000))).hasMessageContaining("200 levels");
        assertThatThrownBy(() -> parse("a: " + "[".repeat(5000))).hasMessageContaining("200 levels");
    }

    @Test
    void everyUnicodeEncodingWithAMarkReadsAlike(@TempDir Path dir) throws IOException {
        for (String text : List.of("\r\n{\r\n\t\"a\": \"é\"\r\n}\r\n", "---\r\na: é\r\n---\r\n")) {
            for (Charset charset :
                    List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
                Path file = Files.writeString(dir.resolve("f"), "\uFEFF" + text, charset);
                assertThat(Documents.read(file)).map(Value::stringMap).containsExactly(Map.of("a", "é"));
            }
        }
    }

    @Test
    void yamlHasNoSizeLimit() {
        assertThat(parse(("- " + "x".repeat(98) + "\n").repeat(40_000)).items()).hasSize(40_000);
    }
}
