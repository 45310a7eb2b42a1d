package io.skewctl.core.plan;

import static io.skewctl.core.testing.Planning.evictions;
import static io.skewctl.core.testing.Planning.load;
import static io.skewctl.core.testing.Planning.nodes;
import static io.skewctl.core.testing.Planning.save;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Allow;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.InputException;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.NodeBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplanTest {
    @TempDir
    Path directory;

    private static ClusterBuilder cluster() {
        return new ClusterBuilder()
                .nodes("n1", "n2", "n3", "n4")
                .deployment("shop/web", p -> p.requests("100m", "100Mi").on("n1", "n2", "n3", "n4"));
    }

    private Path drain(ClusterBuilder cluster, Allow... allow) throws IOException {
        return save(
                load(cluster).plan(new PlanOptions().drain(List.of("n1", "n2")).allow(List.of(allow))), directory);
    }

    private static ClusterBuilder withApi(int onFirstNode) {
        return cluster()
                .deployment(
                        "shop/api",
                        p -> p.requests("100m", "100Mi").on("n1", onFirstNode).on("n3"));
    }

    @Test
    void movesThePodsThatHaveComeAndFinishesTheEmptiestNodeFirst() throws IOException {
        Plan plan = load(withApi(2)).replan(drain(cluster()), 0, false);

        assertThat(plan.drain()).containsExactly("n1", "n2");
        assertThat(evictions(plan)).extracting(Step.Evict::from).containsExactly("n2", "n1", "n1", "n1");
        assertThat(evictions(plan).get(0).wave())
                .isLessThan(evictions(plan).get(1).wave());
        assertThat(plan.header().warnings()).anyMatch(line -> line.contains("2 of Deployment shop/api"));
    }

    @Test
    void allowsFiveMoreEvictionsAndCountsThoseMade() throws IOException {
        Path approved = drain(cluster());

        assertThat(load(withApi(5)).replan(approved, 0, false).drain()).containsExactly("n1", "n2");
        assertThat(load(withApi(6)).replan(approved, 0, false).drain()).hasSize(1);
        assertThat(load(withApi(5)).replan(approved, 1, false).drain()).hasSize(1);
        assertThat(load(cluster()).replan(approved, 9, false).steps()).isEmpty();
    }

    @Test
    void allowsAQuarterMoreOfALargePlan() throws IOException {
        assertThat(Approval.read(drain(withApi(28))).mostEvictions()).isEqualTo(37);
    }

    @Test
    void takesDownOnlyTheWorkloadsThatTheApprovedPlanDoes() throws IOException {
        ClusterBuilder later = cluster().deployment("shop/solo", p -> p.on("n1"));

        Plan plan = load(later).replan(drain(cluster()), 0, false);

        assertThat(plan.drain()).containsExactly("n2");
        assertThat(plan.header().warnings())
                .anyMatch(line -> line.startsWith("n1 cannot be emptied") && line.contains("would be down"));
        assertThat(load(later).replan(drain(later), 0, false).drain()).containsExactly("n1", "n2");
    }

    @Test
    void losesNoOtherBarePod() throws IOException {
        ClusterBuilder later = cluster().barePods("shop/debug", p -> p.on("n1"));

        assertThat(load(later).replan(drain(cluster(), Allow.BARE), 0, false).drain())
                .containsExactly("n2");
        assertThat(load(later).replan(drain(later, Allow.BARE), 0, false).drain())
                .containsExactly("n1", "n2");
    }

    @Test
    void staysWithinAScopeThatItNoLongerHas() throws IOException {
        Plan approved = load(
                        cluster(), "{apiVersion: skewctl/v1, kind: Policy, scope: {namespaces: {exclude: [bank]}}}", "")
                .plan(new PlanOptions().drain(List.of("n1", "n2")));
        ClusterBuilder later = cluster().deployment("bank/ledger", p -> p.on("n1", "n3"));

        Plan plan = load(later).replan(save(approved, directory), 0, false);

        assertThat(plan.drain()).containsExactly("n2");
        assertThat(Approval.read(save(plan, directory)).ownRules()).isTrue();
    }

    @Test
    void removesNoOtherNodeAndCarriesOnUnderItsOwnCordon() throws IOException {
        Path approved = Files.writeString(
                directory.resolve("plan.yaml"),
                "{kind: Plan, goals: [consolidate], steps: [{wave: 1, action: remove, node: gone}, {wave: 1, action: remove, node: n5}]}");
        ClusterBuilder later =
                cluster().node("n5", NodeBuilder::cordoned).node("idle").deployment("shop/api", p -> p.on("n5", "n1"));

        Plan plan = load(later).replan(approved, 0, false);

        assertThat(nodes(plan, "remove")).containsExactly("n5");
        assertThat(evictions(plan)).extracting(Step.Evict::from).containsExactly("n5");
    }

    @Test
    void keepsTheApprovedHeadroom() throws IOException {
        Plan approved = load(cluster())
                .plan(new PlanOptions().goals(List.of(Goal.CONSOLIDATE)).headroom(50.0));
        ClusterBuilder later =
                cluster().deployment("shop/api", p -> p.requests("1", "1Gi").on("n1", "n2", "n3", "n4"));

        assertThat(nodes(approved, "remove")).hasSize(2);
        assertThat(nodes(load(later).replan(save(approved, directory), 0, false), "remove"))
                .hasSize(1)
                .isSubsetOf(nodes(approved, "remove"));
    }

    @Test
    void refusesAnotherCluster() throws IOException {
        Path approved = Files.writeString(
                directory.resolve("plan.yaml"),
                "{kind: Plan, goals: [balance], steps: [{wave: 1, action: evict, pod: a/b, from: other}]}");

        assertThatThrownBy(() -> load(cluster()).replan(approved, 0, false))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("has no node that the plan");
    }

    @ParameterizedTest
    @CsvSource({
        "maxEvictionsPerNode: 1, 0, '', n1 n2",
        "maxEvictionsPerNode: 1, 1, n1/bank, n2",
        "maxEvictionsPerNode: 1, 0, n3/shop, n1 n2",
        "maxEvictionsPerNode: 1, 1, '', ''",
        "maxEvictionsPerNamespace: 2, 1, n1/bank, n1 n2",
        "maxEvictionsPerNamespace: 2, 2, n3/shop n4/shop, ''",
        "maxEvictionsPerNamespace: 2, 3, n3/bank, ''"
    })
    void evictionsSoFarCountAgainstTheirNodeAndNamespace(String limit, int evicted, String from, String drained)
            throws IOException {
        Plan approved =
                load(cluster(), "limits: {" + limit + "}", "").plan(new PlanOptions().drain(List.of("n1", "n2")));

        Plan plan = load(cluster())
                .replan(
                        save(approved, directory),
                        evicted,
                        from.isEmpty() ? List.of() : List.of(from.split(" ")),
                        false);

        assertThat(String.join(" ", plan.drain())).isEqualTo(drained);
    }

    @Test
    void refusesAnEvictionWithoutItsNamespace() throws IOException {
        Path approved = drain(cluster());

        assertThatThrownBy(() -> load(cluster()).replan(approved, 1, List.of("n1"), false))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("expected NODE/NAMESPACE");
    }

    private static ClusterBuilder measured() {
        return cluster().using("shop/web", 4, "10m", "100Mi");
    }

    @Test
    void needsMeasuredUseWhereTheApprovedPlanWentByIt() throws IOException {
        Path approved = save(load(measured()).plan(new PlanOptions().goals(List.of(Goal.CONSOLIDATE))), directory);

        assertThat(nodes(load(measured()).replan(approved, 0, false), "remove")).hasSize(2);
        assertThatThrownBy(() -> load(cluster()).replan(approved, 0, false))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("the snapshot has none");
        assertThat(load(cluster()).replan(drain(measured()), 0, false).drain()).containsExactly("n1", "n2");
    }

    @Test
    void theSnapshotsMetricsDoNotStandInForTheFilesOfUsage() throws IOException {
        Path top = Files.writeString(
                directory.resolve("top.txt"), "NAME CPU(cores) CPU% MEMORY(bytes) MEMORY%\nn1 900m 22% 900Mi 5%\n");
        Skewctl withFile = Skewctl.builder()
                .snapshot(Files.writeString(
                        directory.resolve("dump.json"), measured().json()))
                .usage(List.of(top))
                .load();
        Path approved = save(withFile.plan(new PlanOptions().goals(List.of(Goal.CONSOLIDATE))), directory);

        assertThat(withFile.replan(approved, 0, false).madeWith().usage()).isTrue();
        assertThatThrownBy(() -> load(measured()).replan(approved, 0, false))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("measured use from files");
    }
}
