package io.skewctl.cli.ci;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.skewctl.cli.Run;
import io.skewctl.cli.text.CheckWords;
import io.skewctl.core.report.Check;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.RuleInfo;
import io.skewctl.core.report.Severity;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class CiFormatsTest {
    private static final String MASTERS = "../samples/masters-as-workers.json";
    private static final String MARKUP = "<b>x</b> ]]> [a](b) *c* | ` @team https://example.com `<i>`` {0}";
    private static final String ODD = MARKUP + "\n# title\u001b[2J" + (char) 0xFFFF;

    @TempDir
    Path directory;

    private static Check.Result result(Check.Outcome outcome, String id) {
        Finding finding = new Finding(
                "topology-skew/" + id,
                "topology-skew",
                Severity.WARNING,
                List.of(),
                List.of(),
                new Finding.Metric(1, 0, "pods"),
                ODD,
                ODD,
                "Run `skewctl plan`.",
                List.of(),
                null,
                List.of());
        return new Check.Result(outcome, Check.Change.NEW, null, ODD, finding);
    }

    private static Check check(List<Check.Result> results) {
        Header header = new Header(
                Header.API_VERSION,
                "Check",
                Map.of(),
                List.of(ODD),
                "",
                new Header.SchedulerModel("", false, "", ""),
                List.of(),
                null);
        return new Check(
                header,
                false,
                false,
                Severity.WARNING,
                results,
                null,
                List.of(),
                List.of(),
                List.of(),
                Map.of(),
                List.of());
    }

    private static Check odd() {
        return check(List.of(result(Check.Outcome.FAILED, ODD), result(Check.Outcome.WAIVED, ODD + 2)));
    }

    private static Document xml(String text) throws Exception {
        return DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(text)));
    }

    private static JsonNode results(String sarif) throws IOException {
        return new ObjectMapper().readTree(sarif).at("/runs/0/results");
    }

    @Test
    void junitKeepsTextAsText() throws Exception {
        Document suite = xml(JunitXml.of(odd()));

        assertThat(suite.getElementsByTagName("testcase").getLength()).isEqualTo(RuleInfo.ALL.size() + 1);
        assertThat(suite.getElementsByTagName("skipped").getLength()).isOne();
        assertThat(suite.getElementsByTagName("failure").getLength()).isOne();
        assertThat(suite.getElementsByTagName("failure").item(0).getTextContent())
                .startsWith(MARKUP);
    }

    @Test
    void markdownKeepsTextAsText() {
        List<Extension> tables = List.of(TablesExtension.create());
        String html = HtmlRenderer.builder()
                .extensions(tables)
                .build()
                .render(Parser.builder().extensions(tables).build().parse(Markdown.of(odd())));

        assertThat(html).doesNotContain("<b>", "<i>", "<a ", "<em>", "<h1>", "\u001b");
        assertThat(html).contains("&lt;b&gt;x&lt;/b&gt;", "<code>skewctl plan</code>", "<td>waived, new</td>");
        assertThat(html.replaceAll("<code>.*?</code>", "")).doesNotContain("@", "://", "#");
    }

    @Test
    void markdownFitsInAComment() {
        String markdown = Markdown.of(check(IntStream.range(0, 3000)
                .mapToObj(i -> result(i % 2 == 0 ? Check.Outcome.FAILED : Check.Outcome.KNOWN, "w" + i))
                .toList()));

        assertThat(markdown).hasSizeLessThan(65_536).contains("more are left out");
    }

    @Test
    void sarifKeepsTextAsText() throws IOException {
        JsonNode results = results(Sarif.of(odd()));

        assertThat(results.findValuesAsText("level")).containsExactly("error");
        assertThat(results.at("/0/message/text").asText()).contains("{{0}}").doesNotContain("](");
        assertThat(URI.create(results.findValue("uri").asText()).getPath()).isEqualTo("cluster/topology-skew/" + ODD);
    }

    @Test
    void sarifsFingerprintsAndLocationsSurviveNewNames() throws IOException {
        Path renamed = Files.writeString(
                directory.resolve("tomorrow.json"),
                Files.readString(Path.of(MASTERS)).replace("master-", "ip-9-").replace("worker-", "ip-1-"));
        JsonNode before = results(Run.of("check", MASTERS, "-o", "sarif").out());
        JsonNode after =
                results(Run.of("check", renamed.toString(), "-o", "sarif").out());

        assertThat(after.findValues("text")).isNotEqualTo(before.findValues("text"));
        assertThat(after.findValues("partialFingerprints")).isEqualTo(before.findValues("partialFingerprints"));
        assertThat(after.findValues("locations")).isEqualTo(before.findValues("locations"));
    }

    @Test
    void noFormatPassesAPartialSnapshot() throws Exception {
        String baseline = directory.resolve("baseline.json").toString();
        Run.of("analyze", MASTERS, "-o", "json", "--output-file", baseline);
        Function<String, String> report = format -> Run.of(
                        "check", "../samples/must-gather", "--allow-partial", "--baseline", baseline, "-o", format)
                .out();

        assertThat(report.apply("text")).startsWith("INCONCLUSIVE").contains("0 fixed");
        assertThat(report.apply("markdown")).contains("**INCONCLUSIVE:**");
        Document suite = xml(report.apply("junit"));
        assertThat(suite.getElementsByTagName("skipped").getLength())
                .isEqualTo(suite.getElementsByTagName("testcase").getLength());
        assertThat(results(report.apply("sarif")).findValuesAsText("text")).contains(CheckWords.UNSEEN);
    }

    @Test
    void theManualsJobsCaptureEveryKind() throws IOException {
        assertThat(Files.readAllLines(Path.of("../docs/ci.md")))
                .filteredOn(line -> line.contains("kubectl get") || line.contains("> capture.sh"))
                .hasSize(2)
                .allMatch(line -> line.endsWith("skewctl capture --redact > capture.sh"));
    }

    @Test
    void sarifDescribesEachRuleAsGitHubRequires() throws IOException {
        assertThat(new ObjectMapper().readTree(Sarif.of(odd())).at("/runs/0/tool/driver/rules"))
                .isNotEmpty()
                .allSatisfy(rule -> {
                    assertThat(rule.at("/fullDescription/text").asText()).isNotBlank();
                    assertThat(rule.at("/help/text").asText())
                            .contains(rule.get("id").asText());
                });
    }

    @Test
    void sarifLeavesOutWhatIsWaivedEvenIfItIsMildOrUnseen() throws IOException {
        String baseline = directory.resolve("baseline.json").toString();
        Run.of("analyze", MASTERS, "-o", "json", "--output-file", baseline);
        String policy = Files.writeString(directory.resolve("policy.yaml"), """
        apiVersion: skewctl/v1
        kind: Policy
        check:
          waivers: [{id: "*", reason: known, expires: 2999-01-01}]
        """).toString();

        for (String snapshot : List.of(MASTERS, "../samples/must-gather")) {
            Run run = Run.of(
                    "check", snapshot, "--allow-partial", "--baseline", baseline, "--policy", policy, "-o", "sarif");
            assertThat(results(run.out()).isArray()).as(run.err()).isTrue();
            assertThat(results(run.out())).isEmpty();
        }
    }
}
