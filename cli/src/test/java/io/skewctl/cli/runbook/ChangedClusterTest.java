package io.skewctl.cli.runbook;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangedClusterTest extends StandInCluster {
    private static final Plan DRAIN = plan(RunbookTest.MOVE.subList(0, 3), "n1");
    private static final String WEB = pod("web", "StatefulSet", "n1");
    private static final String API = pod("api", "StatefulSet", "n1");

    private static String newPod(String app, String node) {
        return pod(app, "StatefulSet", node).replace(CREATED, "2099-01-01T00:00:00Z");
    }

    /** A skewctl that answers with this plan, and notes how it was asked. */
    private void skewctlPlans(Plan next) throws IOException {
        write("next.sh", script(next));
        write(
                "skewctl",
                "#!/bin/sh",
                "[ $1 = capture ] || { cp \"$4\" approved.json; shift 6; echo \"$*\" >>asked; cat next.sh; }");
        assertThat(dir.resolve("skewctl").toFile().setExecutable(true)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"n1, it holds shop/late-1", "'', shop/late-1 is still Pending"})
    void changesNothingWithoutSkewctl(String node, String message) throws Exception {
        write("pods", WEB, API, newPod("late", node));

        Run run = run(DRAIN);

        assertThat(run.writes()).isEmpty();
        assertThat(run.output()).contains(message, "set SKEWCTL");
        assertThat(run.status()).isOne();
    }

    @Test
    void seesThatAPodHasGoneWithoutAReplacement() throws Exception {
        write("pods", WEB);

        assertThat(run(DRAIN).output())
                .contains("StatefulSet/api in shop has changed")
                .doesNotContain("cordon n1");
    }

    @ParameterizedTest
    @CsvSource({"1500m, 1Gi, ''", "1501m, 1Gi, cpu", "1, 1025Mi, memory", "1, 1100M, memory"})
    void aNewPodOnALandingMattersOnlyIfItTakesTheRoom(String cpu, String memory, String lacking) throws Exception {
        write(
                "nodes",
                node("n1", ""),
                node("n2", "") + "||True|{\"cpu\":\"2\",\"memory\":\"2097152Ki\",\"pods\":\"110\"}");
        write(
                "pods",
                WEB + "|{\"cpu\":\"250m\"} {\"cpu\":\"250m\",\"memory\":\"1Gi\"}",
                API,
                newPod("late", "n2") + "|{\"cpu\":\"" + cpu + "\",\"memory\":\"" + memory + "\"}");

        Run run = run(DRAIN, "--dry-run", List.of());

        assertThat(run.output()).contains(lacking.isEmpty() ? "can be carried out" : "have taken the " + lacking);
        assertThat(run.writes()).isEmpty();
    }

    private static String tainted(String name, String key, String value, String effect) {
        return node(name, "") + "||True|{}|[{\"effect\":\"NoSchedule\",\"key\":\"team\",\"value\":\"a\"},{\"effect\":\""
                + effect + "\",\"key\":\"" + key + (value.isEmpty() ? "" : "\",\"value\":\"" + value) + "\"}]";
    }

    @ParameterizedTest
    @CsvSource({
        "gpu, '', NoSchedule, gpu:NoSchedule",
        "team, b, NoSchedule, team=b:NoSchedule",
        "team, a, NoExecute, team=a:NoExecute",
        "gpu, '', PreferNoSchedule, ''",
        "node.kubernetes.io/unschedulable, '', NoSchedule, ''"
    })
    void evictsNothingTowardsANewTaintThatKeepsPodsOff(String key, String value, String effect, String seen)
            throws Exception {
        write("nodes", node("n1", ""), tainted("n2", key, value, effect), tainted("n3", "idle", "", "NoSchedule"));

        Run run = run(DRAIN);

        assertThat(run.output()).contains(seen.isEmpty() ? "Done." : "to n2, which has the new taint " + seen + ".");
        assertThat(run.writes().isEmpty()).isEqualTo(!seen.isEmpty());
    }

    @ParameterizedTest
    @CsvSource({"true, someone has cordoned since", "'', has the new taint gpu:NoSchedule"})
    void seesALandingCloseBetweenWaves(String cordoned, String seen) throws Exception {
        write(
                "later",
                node("n1", ""),
                cordoned.isEmpty() ? tainted("n2", "gpu", "", "NoSchedule") : node("n2", cordoned));

        Run run = run(
                plan(List.of(RunbookTest.evict(1, "web", true), RunbookTest.evict(2, "api", true))),
                "THEN=cp later nodes");

        assertThat(run.output()).contains(seen);
        assertThat(run.writes()).containsExactly("evict web");
    }

    @Test
    void theScriptKnowsTheSnapshotsTaintsOfTheReceivingNodes() throws IOException {
        String room =
                "status: {allocatable: {cpu: 1, memory: 1Gi, pods: 9}, conditions: [{type: Ready, status: 'True'}]}";
        write(
                "dump.yaml",
                "{apiVersion: v1, kind: List, items: [",
                "{apiVersion: v1, kind: Node, metadata: {name: n1}, " + room + "},",
                "{apiVersion: v1, kind: Node, metadata: {name: n2}, " + room + ",",
                " spec: {taints: [{key: team, value: a, effect: NoSchedule}]}},",
                "{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-a, uid: web, labels: {app: web},",
                " ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]},",
                " spec: {nodeName: n1, tolerations: [{key: team, operator: Exists}], containers: [{name: c}]}}]}");

        assertThat(io.skewctl.cli.Run.of(
                                "plan",
                                dir.resolve("dump.yaml").toString(),
                                "--drain",
                                "n1",
                                "--allow-partial",
                                "-o",
                                "script")
                        .out()
                        .lines()
                        .filter(line -> line.startsWith("  expect_taint")))
                .containsExactly("  expect_taint n2 team=a:NoSchedule");
    }

    @Test
    void doesNotEvictWhatHasBecomeTheOnlyReadyReplica() throws Exception {
        Step step = new Step.Evict(
                1,
                "shop/web-1",
                "web",
                "StatefulSet shop/web",
                "n1",
                "n2",
                List.of("n2"),
                1,
                Step.Certainty.EXACT,
                false,
                false,
                "",
                null,
                true,
                "StatefulSet/web",
                "app=web",
                CREATED);
        Run alone = run(plan(List.of(step)));
        assertThat(alone.output()).contains("so it would be down");
        assertThat(alone.writes()).isEmpty();

        write("pods", WEB, pod("web", "StatefulSet", "n2").replace("web-1|web", "web-2|second"));
        assertThat(run(plan(List.of(step))).writes()).containsExactly("evict web");
    }

    @Test
    void goesOnUnderTheNewPlan() throws Exception {
        write("pods", WEB, pod("late", "StatefulSet", "n1"));
        skewctlPlans(plan(
                List.of(
                        new Step.Cordon(1, "n1"),
                        RunbookTest.evict(1, "web", true),
                        RunbookTest.evict(2, "late", true)),
                "n1"));

        Run dry = run(DRAIN, "--dry-run", List.of());
        assertThat(dry.writes()).isEmpty();
        assertThat(dry.status()).isZero();

        Run run = run(DRAIN);
        assertThat(run.writes()).containsExactly("cordon n1", "evict web", "evict late", "unmark n1");
        assertThat(run.status()).isZero();
        assertThat(Files.readString(dir.resolve("approved.json"))).contains("\"pod\":\"shop/api-1\"");
    }

    @Test
    void theNewPlanIsToldOfEachEvictionAndOfTheFilesOfUsage() throws Exception {
        skewctlPlans(plan(List.of()));
        Plan plan = plan(List.of(RunbookTest.evict(1, "web", true), RunbookTest.evict(2, "api", true)));

        run(plan, "THEN=: >pods", "USAGE_FILES=top.txt peaks.json");

        assertThat(Files.readAllLines(dir.resolve("asked")))
                .containsExactly("--evicted-from=n1/shop --usage=top.txt --usage=peaks.json");
    }

    @Test
    void givesUpOnANodeThatNoNewPlanEmpties() throws Exception {
        write("pods", WEB, API, pod("late", "StatefulSet", "n1"));
        skewctlPlans(plan(List.of()));

        Run run = run(DRAIN);

        assertThat(run.output()).contains("cannot empty n1 within what was approved");
        assertThat(run.status()).isOne();
        assertThat(Files.readAllLines(dir.resolve("asked"))).hasSize(3);
    }

    @Test
    void endsIfNewPlansGetNoFurther() throws Exception {
        skewctlPlans(DRAIN);

        Run run = run(DRAIN, "REFUSALS=99");

        assertThat(run.output()).contains("5 new plans in a row");
        assertThat(run.writes()).startsWith("cordon n1").endsWith("uncordon n1").containsOnlyOnce("uncordon n1");
        assertThat(run.status()).isOne();
    }

    @Test
    void aDrainedNodeStaysDrainedWhenALaterOneFails() throws Exception {
        write("nodes", node("n0", ""), node("n1", ""), node("n2", ""));
        Plan plan = plan(
                List.of(
                        new Step.Cordon(1, "n0"),
                        new Step.Cordon(1, "n1"),
                        RunbookTest.evict(2, "web", true),
                        RunbookTest.evict(2, "api", true)),
                "n0",
                "n1");

        assertThat(run(plan, "REFUSALS=9").writes())
                .containsExactly("cordon n0", "cordon n1", "unmark n0", "refused", "uncordon n1");
    }
}
