package io.skewctl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the printed script against a stand-in for kubectl. */
class CaptureTest {
    private static final String SAMPLE =
            Path.of("../samples/masters-as-workers.json").toAbsolutePath().toString();
    private static final String FORBIDDEN = "echo 'Error from server (Forbidden): no' >&2; exit 1";
    private static final String UNKNOWN = "echo \"error: the server doesn't have a resource type\" >&2; exit 1";
    private static final String UNAVAILABLE = "echo 'Error from server (ServiceUnavailable): no' >&2; exit 1";

    @TempDir
    Path bin;

    @TempDir
    Path out;

    /** {@code cases} are shell patterns on the arguments. Nodes bring the whole sample, and other lists are empty. */
    private Script capture(String cases, Map<String, String> variables, String... args)
            throws IOException, InterruptedException {
        Script.write(bin.resolve("client"), """
                [ "$1" != config ] || exec echo "${CURRENT-}"
                echo "$*" >>'%s'
                case "$*" in
                %s
                *'get nodes '*) cat '%s' ;;
                *) echo '{"apiVersion":"v1","items":[],"kind":"List"}' ;;
                esac""".formatted(bin.resolve("calls"), cases, SAMPLE));
        Map<String, String> environment =
                new HashMap<>(Map.of("KUBECTL", bin.resolve("client").toString()));
        environment.putAll(variables);
        return Script.run(environment, Run.of(args).out(), "sh", "-s", dump().toString());
    }

    private Path dump() {
        return out.resolve("my dump.json");
    }

    private List<String> calls() throws IOException {
        return Files.readAllLines(bin.resolve("calls"));
    }

    private void assertOnlyTheDumpIsLeft() {
        assertThat(out.toFile().list()).containsExactly("my dump.json");
    }

    @Test
    void anEmptyKindIsCompleteAndASkippedOneIsNamed() throws Exception {
        Script script = capture(
                "*csinodes*) " + FORBIDDEN + ";; *karpenter*|*openshift*) " + UNKNOWN + ";; *metrics*) " + UNAVAILABLE
                        + ";;",
                Map.of(),
                "capture");

        assertThat(script.status()).isZero();
        assertThat(script.err())
                .contains(
                        "Skipped csinodes.storage.k8s.io: you may not",
                        "Skipped pods.metrics.k8s.io: the metrics server",
                        "does not have: deploymentconfigs.apps.openshift.io nodepools.karpenter.sh nodeclaims.karpenter.sh",
                        "schedulers.config.openshift.io");
        JsonNode analysis = new ObjectMapper()
                .readTree(Run.of("analyze", dump().toString(), "-o", "json").out());
        assertThat(analysis.findValue("CSIDriver").asText()).isEqualTo("complete");
        assertThat(analysis.findValue("Pod").asText()).isEqualTo("complete");
        assertThat(analysis.findValue("CSINode").asText()).isEqualTo("forbidden");
        assertThat(analysis.findValue("NodePool")).isNull();
        assertThat(calls()).noneMatch(call -> call.contains("-n openshift"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(dump())))
                .isEqualTo("rw-------");
        assertOnlyTheDumpIsLeft();
    }

    @Test
    void theContextNamesTheClusterThroughRedaction() throws Exception {
        capture("", Map.of("CURRENT", "prod \"eu\\1"), "capture");
        String redacted = Run.of("redact", dump().toString()).out();

        assertThat(Run.piped(redacted, "analyze").out()).contains("Cluster prod \"eu\\1.");
    }

    @Test
    void severalContextsGetAFileEachAndOneFailureStopsNoOther() throws Exception {
        Script script = capture("*=down*) " + UNAVAILABLE + ";;", Map.of("CONTEXTS", "a/b down a:b"), "capture");

        assertThat(script.status()).isEqualTo(1);
        assertThat(script.err()).contains("no snapshot was written of: down");
        assertThat(dump().toFile().list()).containsExactlyInAnyOrder("a_b.json", "a_b_.json");
        assertThat(Run.of("cost", dump().resolve("a_b_.json").toString()).out()).contains("Cluster a:b.");
    }

    @Test
    void noClusterRoleOpensAConfigMap() {
        String[] roles = Run.of("capture", "--cluster-role").out().split("---\n", -1);
        assertThat(roles).hasSize(2);
        assertThat(roles[0]).doesNotContain("configmaps");
        assertThat(roles[1]).contains("kind: Role\n", "namespace: kube-system\n");
        assertThat(Run.of("capture", "--openshift").status()).isEqualTo(2);
    }

    @Test
    void noVerdictRestsOnForbiddenBudgets() throws Exception {
        String plan = bin.resolve("plan.json").toString();
        Run.of("plan", SAMPLE, "-o", "json", "--output-file", plan);
        capture("*budgets*) " + FORBIDDEN + ";;", Map.of(), "capture");
        String dump = dump().toString();
        String redacted = bin.resolve("redacted.json").toString();
        String saved = bin.resolve("saved.json").toString();
        Run.of("redact", dump, "--output-file", redacted);
        Run.of("simulate", dump, "--scoring", "MostAllocated", "--allow-partial", "--save", saved);

        String policy = Files.writeString(bin.resolve("policy.yaml"), """
                apiVersion: descheduler/v1alpha2
                kind: DeschedulerPolicy
                profiles: [{name: p, plugins: {balance: {enabled: [RemoveDuplicates]}}, pluginConfig: [{name: RemoveDuplicates}]}]
                """).toString();

        for (String file : List.of(dump, redacted, saved)) {
            assertThat(List.of(
                            Run.of("check", file),
                            Run.of("plan", file),
                            Run.of("audit", file, "--policy", policy),
                            Run.of("preflight", file),
                            Run.of("verify", plan, file),
                            Run.of("diff", SAMPLE, file),
                            Run.of("simulate", file, "--restart", "all")))
                    .allSatisfy(run -> {
                        assertThat(run.status()).isEqualTo(2);
                        assertThat(run.err()).contains("forbidden to list PodDisruptionBudgets", "--allow-partial");
                    });
        }
        assertThat(Run.of("analyze", dump, "-o", "json").out()).contains("cannot judge", "drains stall");
        assertThat(json("check", dump, "--allow-partial").get("partial").asBoolean())
                .isTrue();
        assertThat(json("preflight", dump, "--allow-partial").path("completes").asBoolean())
                .isFalse();
    }

    @Test
    void aKindThatIsNotServedOrBearsOnNothingStopsNothing() throws Exception {
        capture(
                "*budgets*) " + UNKNOWN + ";; *metrics*|*karpenter*|*configmaps*) " + FORBIDDEN + ";;",
                Map.of(),
                "capture");

        assertThat(json("preflight", dump().toString()).get("completes").isBoolean())
                .isTrue();
        assertThat(Run.of("plan", dump().toString()).status()).isZero();
        assertThat(Run.of("check", dump().toString()).err()).contains("list PodMetrics", "NodeMetrics.");
    }

    @Test
    void forbiddenStorageStopsOnlyChangesWhereNoPodHasAVolume() throws Exception {
        capture(
                "*persistentvolume*|*storage.k8s.io*) " + FORBIDDEN
                        + ";; *'get nodes '*) cat ../samples/hot-by-use.json;;",
                Map.of(),
                "capture");
        String dump = dump().toString();

        assertThat(json("check", dump).get("partial").asBoolean()).isFalse();
        assertThat(json("preflight", dump).get("completes").isBoolean()).isTrue();
        Run changed = Run.of("check", dump, "--restart", "all");
        assertThat(changed.status()).isEqualTo(2);
        assertThat(changed.err()).contains("forbidden to list PersistentVolumeClaims");
        assertThat(json("check", dump, "--restart", "all", "--allow-partial")
                        .get("partial")
                        .asBoolean())
                .isTrue();
    }

    private static JsonNode json(String... args) throws IOException {
        List<String> all = new ArrayList<>(List.of(args));
        all.addAll(List.of("-o", "json"));
        return new ObjectMapper().readTree(Run.of(all.toArray(String[]::new)).out());
    }

    @Test
    void aFailureLeavesTheOldFile() throws Exception {
        Files.writeString(dump(), "old");
        Script.write(bin.resolve("skewctl"), "cat");
        Map<String, String> redactor = Map.of("SKEWCTL", bin.resolve("skewctl").toString());
        for (String failure : List.of(
                "'get pods '*) " + FORBIDDEN,
                "*budgets*) " + UNAVAILABLE,
                "*jobs*) echo '{'; exit 1",
                "*jobs*) kill -9 $$")) {
            assertThat(capture(failure + ";;", Map.of(), "capture").status()).isOne();
            assertThat(capture(failure + ";;", redactor, "capture", "--redact").status())
                    .isOne();
        }
        Script.write(bin.resolve("skewctl"), "cat; exit 2");
        assertThat(capture("", redactor, "capture", "--redact").status()).isOne();

        assertThat(dump()).hasContent("old");
        assertOnlyTheDumpIsLeft();
    }

    @Test
    void onlyWhatRedactPrintsIsSaved() throws Exception {
        Script.write(bin.resolve("skewctl"), "echo \"$* of $(grep -c '\"kinds\"') note\"");

        capture("", Map.of("SKEWCTL", bin.resolve("skewctl").toString()), "capture", "--redact");

        assertThat(dump()).hasContent("redact - of 1 note");
        assertOnlyTheDumpIsLeft();
    }

    @Test
    void everyCallNamesTheContextThatWasCurrentAtTheStart() throws Exception {
        capture("", Map.of("CURRENT", "prod"), "capture");

        assertThat(calls()).isNotEmpty().allMatch(call -> call.startsWith("--context=prod get "));
    }

    @Test
    void theAutoscalerMayRunInAnotherNamespace() throws Exception {
        capture("", Map.of("AUTOSCALER_NAMESPACE", "scaling"), "capture");

        assertThat(calls()).contains("get configmaps cluster-autoscaler-status -n scaling -o json");
    }

    @Test
    void theClientMayCarryFlags() throws Exception {
        capture("", Map.of("KUBECTL", bin.resolve("client") + " --context test", "CURRENT", "prod"), "capture");

        assertThat(calls()).isNotEmpty().allMatch(call -> call.startsWith("--context test get "));
    }

    @Test
    void refusesToReplaceADirectory() throws Exception {
        Files.createDirectory(dump());

        assertThat(capture("", Map.of(), "capture").err()).contains("is not a regular file");
        assertThat(dump()).isEmptyDirectory();
    }

    @Test
    void theRolesGrantWhatTheScriptAsksForAndNoMore() throws Exception {
        capture("", Map.of(), "capture");
        List<String> granted = new ArrayList<>();
        for (String role :
                Run.of("capture", "--cluster-role", "--openshift").out().split("---\n", -1)) {
            for (JsonNode rule : new YAMLMapper().readTree(role).get("rules")) {
                String group = rule.at("/apiGroups/0").asText();
                boolean named = rule.has("resourceNames");
                assertThat(role).contains(named ? "kind: Role\n" : "kind: ClusterRole\n");
                String namespace = new YAMLMapper()
                        .readTree(role)
                        .at("/metadata/namespace")
                        .asText();
                assertThat(!namespace.isEmpty()).isEqualTo(named);
                assertThat(rule.get("verbs")).map(JsonNode::asText).containsExactly(named ? "get" : "list");
                String which = named ? rule.at("/resourceNames/0").asText() + " -n " + namespace : "-A";
                rule.get("resources")
                        .forEach(resource -> granted.add("get " + resource.asText()
                                + (group.isEmpty() ? "" : "." + group) + " " + which + " -o json"));
            }
        }

        assertThat(calls()).contains("get deployments.apps -A --show-managed-fields -o json", "get pods -A -o json");
        assertThat(calls())
                .filteredOn(call -> call.startsWith("get events"))
                .contains("get events -A --field-selector type=Warning,reason=FailedCreate -o json")
                .allMatch(call -> call.contains(" --field-selector type=Warning,reason="));
        assertThat(calls().stream()
                        .map(call -> call.replaceAll(" --show-managed-fields| --field-selector \\S+", "")
                                .replaceAll("-o go-template=.*", "-o json"))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(granted)
                .contains("get nodes.metrics.k8s.io -A -o json", "get horizontalpodautoscalers.autoscaling -A -o json")
                .filteredOn(call -> call.contains("secret") || call.contains("configmap"))
                .containsExactly(
                        "get configmaps cluster-autoscaler-status -n kube-system -o json",
                        "get configmaps cluster-autoscaler-priority-expander -n kube-system -o json",
                        "get configmaps config -n openshift-kube-scheduler -o json",
                        "get configmaps cluster-autoscaler-priority-expander -n openshift-machine-api -o json");
    }

    @Test
    void aVirtualMachineIsTakenWithoutItsVolumes() throws Exception {
        capture("", Map.of(), "capture");

        assertThat(calls())
                .filteredOn(call -> call.contains("virtualmachineinstances"))
                .singleElement()
                .asString()
                .contains("-o go-template=");
        assertThat(String.join("\n", calls())).contains(".evictionStrategy", "LiveMigratable");
    }
}
