package io.skewctl.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.skewctl.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CostAndFleetTest {
    private static final String MASTERS = "../samples/masters-as-workers.json";
    private static final String COMPACT = "../samples/compact.json";
    private static final String PARTIAL = "../samples/must-gather";

    @TempDir
    Path directory;

    private String saved(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text).toString();
    }

    private static String pod(String namespace, String name, String labels, String requests) {
        return "- {apiVersion: v1, kind: Pod, metadata: {namespace: " + namespace + ", name: " + name + ", labels: {"
                + labels + "}}, spec: {nodeName: n1, containers: [{name: c, resources: {requests: {" + requests
                + "}}}]}, status: {phase: Running}}\n";
    }

    /** The node costs $16: $4 for CPU, $4 for memory and $8 for its GPU. */
    private String cost(String webUses, String... flags) throws IOException {
        String dump = saved(
                "dump.yaml",
                """
                apiVersion: v1
                kind: List
                items:
                - {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 9, nvidia.com/gpu: 1}}}
                - {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: sales}}}
                """ + pod("shop", "web", "", "cpu: 1")
                        + pod("shop", "train", "team: '=1+1'", "memory: 1Gi, nvidia.com/gpu: 1")
                        + pod("kube-system", "dns", "", "cpu: 1"));
        String policy = saved("policy.yaml", "consolidate: {rates: {cpu: 1, memoryGiB: 1, gpu: 8}}");
        String top = saved("top.txt", "NAMESPACE NAME CPU(cores) MEMORY(bytes)\nshop web " + webUses + " 0Mi\n");
        Run run = Run.of(Stream.concat(
                        Stream.of("cost", dump, "--policy", policy, "--usage", top, "-o", "csv"), Stream.of(flags))
                .toArray(String[]::new));
        assertThat(run.status()).as(run.err()).isZero();
        return run.out();
    }

    @Test
    void aPodPaysForTheGreaterOfRequestAndUseButNeverMoreThanTheNodeCosts() throws IOException {
        assertThat(cost("100m")).contains("shop,2,10,7300.00,", "kube-system,1,1,", "(idle),,5,");
        assertThat(cost("2000m")).contains("shop,2,11,", "(idle),,4,");
        assertThat(cost("7000m")).contains("shop,2,12.5,", "kube-system,1,0.5,", "(idle),,3,");
    }

    @Test
    void aLabelIsThePodsOrItsNamespacesAndNeverAFormula() throws IOException {
        assertThat(cost("0m", "--by", "label=team")).contains("'=1+1,1,9,", "sales,1,1,", "(none),1,1,");
    }

    @Test
    void tenantsShareIdleAndPlatformCostsInProportion() throws IOException {
        assertThat(cost("0m", "--by", "workload", "--share").lines().skip(1))
                .containsExactly("shop/Pod/train,1,14.4,10512.00,5.4", "shop/Pod/web,1,1.6,1168.00,0.6");
    }

    @Test
    void costRefusesWhatItCannotAnswer() {
        assertThat(Run.of("cost", PARTIAL).err()).contains("is partial");
        assertThat(Run.of("cost", COMPACT, "--by", "label=").err()).contains("--by takes");
        assertThat(Run.of("cost", COMPACT, "--by", "pool", "--share").status()).isEqualTo(2);
    }

    @Test
    void aDamagedFileHidesNoOtherAndAPartialOneClaimsNothing() throws IOException {
        Run run = Run.of("fleet", PARTIAL, saved("cut.eu.json.gz", "{"), "-o", "json");
        JsonNode rows = new ObjectMapper().readTree(run.out()).get("clusters");

        assertThat(run.status()).isEqualTo(2);
        assertThat(rows.findValuesAsText("name")).containsExactly("cut.eu", "must-gather");
        assertThat(rows.get(1).get("partial").asBoolean()).isTrue();
        assertThat(rows.get(1).has("hourlyIdleCost") || rows.get(1).has("hourlySaving"))
                .isFalse();
        assertThat(rows.get(1).get("upgradeCompletes").isNull()).isTrue();
        String last = saved("last.json", run.out());
        assertThat(Run.of("fleet", PARTIAL, "--baseline", last, "--fail-on", "critical")
                        .status())
                .isEqualTo(2);
        assertThat(Run.of("fleet", PARTIAL, "--baseline", last, "--fail-on", "critical", "--allow-partial")
                        .status())
                .isZero();
    }

    @Test
    void onlyWhatIsNewSinceTheBaselineFails() throws IOException {
        String prod = saved("prod.json", Files.readString(Path.of(COMPACT)));
        String last =
                saved("last.json", Run.of("fleet", prod, MASTERS, "-o", "json").out());
        assertThat(Run.of("fleet", prod, MASTERS, "--baseline", last, "--fail-on", "warning")
                        .status())
                .isZero();

        saved("prod.json", Files.readString(Path.of(MASTERS)));
        Run run = Run.of("fleet", prod, MASTERS, "--baseline", last, "--fail-on", "warning");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("1 fails the gate", "Fails: prod", "nodes 7 (was 3)", "In several clusters");
    }

    @Test
    void aGateDoesNotPassWithoutAClusterOfTheBaseline() throws IOException {
        String last = saved(
                "last.json", Run.of("fleet", COMPACT, MASTERS, "-o", "json").out());

        Run run = Run.of("fleet", COMPACT, "--baseline", last, "--fail-on", "critical");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("without a snapshot of masters-as-workers");
        assertThat(run.out()).contains("of 2 clusters", "1 has no snapshot");
        assertThat(Run.of("fleet", COMPACT, "--baseline", last, "--fail-on", "critical", "--allow-partial")
                        .status())
                .isZero();
        assertThat(Run.of("fleet", COMPACT, "--baseline", last).status()).isZero();
    }

    /** Two replicas under a budget. The second was made at the given time, and is Ready or has no node yet. */
    private String budgeted(int minAvailable, String secondMade, boolean secondRuns) throws IOException {
        String node = """
                - {apiVersion: v1, kind: Node, metadata: {name: %s}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 9},
                   conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-01-02T00:00:00Z'}]}}
                """;
        String pod = """
                - {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: %s, labels: {app: web}, creationTimestamp: '%s',
                   ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]},
                   spec: {%s containers: [{name: c, resources: {requests: {cpu: 1}}}]}, status: {%s}}
                """;
        String ready = "phase: Running, conditions: [{type: Ready, status: 'True'}]";
        return saved(
                "prod.yaml",
                "apiVersion: v1\nkind: List\nitems:\n" + node.formatted("n1") + node.formatted("n2")
                        + pod.formatted("web-a", "2026-01-01T00:00:00Z", "nodeName: n1,", ready)
                        + pod.formatted(
                                "web-b",
                                secondMade,
                                secondRuns ? "nodeName: n2," : "",
                                secondRuns ? ready : "phase: Pending")
                        + pod("kube-system", "dns", "", "cpu: 100m")
                        + "- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: shop, name: web},"
                        + " spec: {minAvailable: " + minAvailable + ", selector: {matchLabels: {app: web}}}}\n");
    }

    @Test
    void anUpgradeThatHasBegunToStallIsAWarning() throws IOException {
        String old = "2026-01-01T00:00:00Z";
        String finished = saved(
                "finished.json",
                Run.of("fleet", budgeted(1, old, true), "-o", "json").out());
        String prod = budgeted(2, old, true);
        String stalled =
                saved("stalled.json", Run.of("fleet", prod, "-o", "json").out());
        String waiver =
                saved("policy.yaml", "check: {waivers: [{id: stalled-upgrade, reason: known, expires: 2099-01-01}]}");

        Run run = Run.of("fleet", prod, "--baseline", finished, "--fail-on", "warning");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("Fails: prod, by stalled-upgrade/cluster.");
        assertThat(Run.of("fleet", prod, "--fail-on", "warning").status()).isEqualTo(1);
        assertThat(Run.of("fleet", prod, "--fail-on", "critical").status()).isZero();
        assertThat(Run.of("fleet", prod, "--baseline", stalled, "--fail-on", "warning")
                        .status())
                .isZero();
        assertThat(Run.of("fleet", prod, "--policy", waiver, "--fail-on", "warning")
                        .status())
                .isZero();
        assertThat(Run.of("check", prod, "--policy", waiver).err()).doesNotContain("unused");
    }

    @Test
    void aReplicaThatIsStillStartingRaisesNoAlarmAboutTheUpgrade() throws IOException {
        Run run = Run.of("fleet", budgeted(1, "2026-01-01T23:59:50Z", false), "--fail-on", "warning");

        assertThat(run.status()).as(run.out()).isZero();
    }

    @Test
    void nodesThatWereNotCapturedAreNotReportedAsGone() throws IOException {
        String prod = saved("prod.json", Files.readString(Path.of(MASTERS)));
        String last = saved("last.json", Run.of("fleet", prod, "-o", "json").out());
        JsonNode dump = new ObjectMapper().readTree(Path.of(MASTERS).toFile());
        ArrayNode items = (ArrayNode) dump.get("items");
        for (int removed = 0; removed < 3; removed++) {
            assertThat(items.remove(0).get("kind").asText()).isEqualTo("Node");
        }
        saved("prod.json", dump.toString());

        assertThat(Run.of("fleet", prod, "--baseline", last, "-o", "markdown")
                        .out()
                        .replace("\\", ""))
                .contains("| 4+ | ~$1,076+ |", "nodes 4+ (was 7); cost $1,076+ (was $1,453)");
    }

    @Test
    void pagesNameTheirClustersAsText() throws IOException {
        String odd = saved("<b>x.json", Files.readString(Path.of(COMPACT)));

        assertThat(Run.of("analyze", odd, "-o", "html").out())
                .contains("Cluster &lt;b&gt;x.")
                .doesNotContain("<b>x");
        assertThat(Run.of("fleet", odd, "-o", "html").out())
                .contains("href=\"#cluster-0\">&lt;b&gt;x", "id=\"cluster-0\"")
                .doesNotContain("<b>x");
    }

    @Test
    void theExplorerFiltersPendingPods() {
        assertThat(Run.piped("pods --pending --all\n", "explore", MASTERS).out())
                .contains("Pending")
                .doesNotContain("Running");
    }
}
