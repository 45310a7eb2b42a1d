package io.skewctl.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.skewctl.cli.FakeTerminal;
import io.skewctl.cli.terminal.Console;
import io.skewctl.cli.terminal.Screen;
import io.skewctl.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs whole command lines in this process. */
class CliTest {
    private static final String NODE = """
            {"apiVersion": "v1", "kind": "Node",
             "metadata": {"name": "%s", "labels": {"topology.kubernetes.io/zone": "zürich\\u001b[2J"}},
             "status": {"allocatable": {"cpu": "4", "memory": "8Gi", "pods": "%d"},
                        "conditions": [{"type": "Ready", "status": "True"}]}}
            """;
    private static final String POD = """
            {"apiVersion": "v1", "kind": "Pod",
             "metadata": {"name": "web-%d", "namespace": "%s", "creationTimestamp": "2026-01-01T00:00:00Z",
                          "ownerReferences": [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "controller": true}]},
             "spec": {"nodeName": "%s", "containers": [{"name": "web", "resources": {"requests": {"cpu": "100m"}}}]},
             "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}
            """;

    /** Both nodes are at 19 of 20 pods: a warning, but nothing is harmed yet. */
    private static final String NEARLY_FULL = cluster(19, 19, 2);

    @TempDir
    Path directory;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private InputStream stdin = InputStream.nullInputStream();
    private Terminal terminal = FakeTerminal.PIPE;
    private String dump;

    @BeforeEach
    void saveSnapshot() throws IOException {
        dump = Files.writeString(directory.resolve("cluster.json"), NEARLY_FULL).toString();
    }

    @Test
    void analyzePrintsTheResultOnStdoutAndWarningsOnStderr() {
        assertThat(run("analyze", dump)).isZero();

        assertThat(out())
                .contains("max-pods-saturation", "19/20", "zürich\\u001b[2J")
                .doesNotContain("\u001b");
        assertThat(err()).startsWith("warning: ");
    }

    @Test
    void auditLeadsWithTheVerdictAndSerialisesAnUnknownOne() throws IOException {
        Path policy = directory.resolve("descheduler.yaml");
        Files.writeString(policy, """
            strategies:
              PodLifeTime: {enabled: true, params: {podLifeTime: {podStatusPhases: [Running]}}}
            """);
        assertThat(run("audit", dump, "--policy", policy.toString())).isZero();
        assertThat(out()).startsWith("Never settles: 38 evictions a run").contains("Loop: PodLifeTime", "skewctl plan");

        Files.writeString(policy, "kind: KubeDescheduler\nspec: {profiles: [KubeVirtRelieveAndMigrate]}");
        assertThat(run("audit", dump, "--policy", policy.toString(), "-o", "json"))
                .isZero();
        assertThat(out()).contains("\"converges\": null");
    }

    @Test
    void planEvictsFromTheCrowdedNode() throws IOException {
        pipe(cluster(20, 2, 2));

        assertThat(run("plan", "-", "--goal", "Balance,roles", "--steer", "none", "-o", "JSON"))
                .isZero();
        JsonNode steps = json().get("steps");
        assertThat(steps.findValuesAsText("action")).containsOnly("evict");
        assertThat(steps.findValuesAsText("from")).containsOnly("n1");
    }

    @Test
    void checkExitsOneOnlyAtTheChosenSeverity() {
        assertThat(run("check", dump)).isZero();
        assertThat(out()).startsWith("PASSED:");

        assertThat(run("check", dump, "--fail-on", "warning")).isEqualTo(1);
        assertThat(out()).startsWith("FAILED: 1 warning");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plan", "check"})
    void aPartialSnapshotNeedsConsent(String command) throws IOException {
        Files.writeString(Path.of(dump), cluster(3, 3, 1));

        assertThat(run(command, dump)).isEqualTo(2);
        assertThat(run(command, dump, "--allow-partial")).isZero();
    }

    @Test
    void modelFlagsReachTheResult() throws IOException {
        run("analyze", dump, "--now", "2026-02-01 10:00:00+01:00", "--kube-version", "1.33", "-o", "json");

        assertThat(json().get("now").asText()).isEqualTo("2026-02-01T09:00:00Z");
        assertThat(json().at("/scheduler/version").asText()).isEqualTo("1.33");
    }

    @Test
    void withNoSnapshotPipedInputComesBeforeTheDefaultFile() throws IOException {
        Files.writeString(directory.resolve("dump.json"), NEARLY_FULL);
        pipe(cluster(7, 7, 2));

        assertThat(run("analyze")).isZero();
        assertThat(out()).contains("7/20");
    }

    @Test
    void theDefaultFileIsAnnouncedAndNeverUsedByCheck() throws IOException {
        Files.writeString(directory.resolve("dump.json"), NEARLY_FULL);

        assertThat(run("analyze")).isZero();
        assertThat(err()).contains("reading ./dump.json");
        assertThat(run("check")).isEqualTo(2);
    }

    @Test
    void aKeyboardIsNotWaitedFor() {
        terminal = new FakeTerminal(true, Screen.plain(true));
        pipe(NEARLY_FULL);

        assertThat(run("analyze")).isEqualTo(2);
        assertThat(err()).contains("kubectl get nodes,pods");
    }

    @Test
    void colorGoesToATerminalButNotToAFile() {
        terminal = new FakeTerminal(true, new Screen(80, true, true));
        Path file = directory.resolve("report.txt");

        run("analyze", dump);
        assertThat(out()).contains("\u001b[0m");
        run("analyze", dump, "--output-file", file.toString());
        assertThat(out()).isEmpty();
        assertThat(file).content(StandardCharsets.UTF_8).contains("19/20").doesNotContain("\u001b");
    }

    @Test
    void aFailedRunLeavesEveryFileAsItWas() {
        assertThat(run("analyze", dump, "--output-file", dump)).isEqualTo(2);
        assertThat(run("analyze", "missing.json", "--output-file", dump)).isEqualTo(2);

        assertThat(Path.of(dump)).content(StandardCharsets.UTF_8).isEqualTo(NEARLY_FULL);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "analyse|Did you mean analyze?",
                "plan --gaol roles|Did you mean --goal?",
                "plan --max-evic=3|Did you mean --max-evictions?",
                "analyze --goal roles|Unknown option: '--goal'",
                "plan --goal cost|'cost' is not one of roles, balance, consolidate",
                "check --fail-on info|'info' is not one of warning, critical",
                "analyze -o xml|'xml' is not one of text, json, yaml",
                "plan -o plan.json|Use -o json --output-file plan.json",
                "check -o out/report|Use -o FORMAT --output-file out/report",
                "analyze --now today|such as 2026-01-31T09:00:00Z",
                "analyze gone\u001b.json|gone\\u001b.json"
            })
    void badUsageIsOneMessageAndExitTwo(String line, String cause) {
        assertThat(run(line.split(" ", -1))).isEqualTo(2);

        assertThat(out()).isEmpty();
        assertThat(err()).startsWith("error: ").contains(cause).doesNotContain("Exception");
    }

    @Test
    void aWordThatIsNearNoCommandGetsNoGuess() {
        assertThat(run("help")).isEqualTo(2);
        assertThat(err()).isEqualTo("error: Unknown command: 'help'\nSee 'skewctl --help'.\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "yaml"})
    void verifySaysThatThePlanComesFirst(String format) {
        String plan = directory.resolve("plan." + format).toString();
        run("plan", dump, "-o", format, "--output-file", plan);

        assertThat(run("verify", dump, plan)).isEqualTo(2);
        assertThat(err()).startsWith("error: " + plan + " is a plan, not a snapshot. The plan comes first");
        assertThat(run("verify", dump)).isEqualTo(2);
        assertThat(err()).contains(dump + " was taken for the plan");
        assertThat(run("verify", plan, "missing.json")).isEqualTo(2);
        assertThat(err()).contains("missing.json").doesNotContain("comes first");
    }

    @Test
    void explainSaysThatThePodComesFirst() {
        assertThat(run("explain", dump, "team-0/web-0")).isEqualTo(2);
        assertThat(err()).contains(dump + " was taken for the pod, which comes first");
        assertThat(run("explain", "team-0/web-0", "missing.json")).isEqualTo(2);
        assertThat(err()).contains("missing.json").doesNotContain("comes first");
    }

    @Test
    void tooLittleMemoryNamesTheSetting() {
        stdin = failing(() -> {
            throw new OutOfMemoryError();
        });

        assertThat(run("check")).isEqualTo(3);
        assertThat(err()).contains("SKEWCTL_JAVA_OPTS=-Xmx");
    }

    @Test
    void aCrashIsNotMistakenForAFailedGate() {
        stdin = failing(() -> {
            throw new IllegalStateException("broken");
        });

        assertThat(run("check")).isEqualTo(3);
        assertThat(err()).contains("a bug in skewctl", "broken");
    }

    @ParameterizedTest
    @ValueSource(strings = {"analyze", "plan", "check"})
    void helpHasTheCommandsOwnExamples(String command) {
        assertThat(run(command, "--help")).isZero();
        assertThat(out()).contains("Examples:\n  skewctl " + command + " dump.json", "--policy", "text, json, yaml");

        assertThat(run(command, "--version")).isZero();
        assertThat(out()).startsWith("skewctl ");
    }

    private static String cluster(int onFirst, int onSecond, int namespaces) {
        StringJoiner items = new StringJoiner(",", "{\"kind\": \"List\", \"items\": [", "]}");
        items.add(NODE.formatted("n1", 20)).add(NODE.formatted("n2", 20));
        for (int i = 0; i < onFirst + onSecond; i++) {
            items.add(POD.formatted(i, "team-" + i % namespaces, i < onFirst ? "n1" : "n2"));
        }
        return items.toString();
    }

    @SuppressWarnings("InputStreamSlowMultibyteRead") // Its first read fails.
    private static InputStream failing(IntSupplier read) {
        return new InputStream() {
            @Override
            public int read() {
                return read.getAsInt();
            }
        };
    }

    private void pipe(String text) {
        stdin = new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    }

    private int run(String... args) {
        out.reset();
        err.reset();
        return Cli.run(new Console(stdin, out, new PrintStream(err), terminal, directory), args);
    }

    private String out() {
        return out.toString(StandardCharsets.UTF_8);
    }

    private String err() {
        return err.toString(StandardCharsets.UTF_8);
    }

    private JsonNode json() throws IOException {
        return new ObjectMapper().readTree(out());
    }
}
