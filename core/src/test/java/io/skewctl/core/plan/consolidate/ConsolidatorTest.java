package io.skewctl.core.plan.consolidate;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.Skewctl;
import io.skewctl.core.cost.Market;
import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.rehearsal.ResolvedStep;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import io.skewctl.core.scheduler.config.SchedulerConfigs;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.Planning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsolidatorTest {
    private static final Obstacle NO_ROOM = Obstacle.ofFilter("NodeResourcesFit", "no room");

    @Test
    void podsThatAreHeldToAZoneMoveBeforeLargerOnesTakeTheirRoom() {
        ClusterBuilder cluster = new ClusterBuilder()
                .node("a1", n -> n.cpu("4").zone("a"))
                .node("b1", n -> n.cpu("4").zone("b"))
                .node("old", n -> n.cpu("4").zone("a"))
                .barePods("shop/pinned-a", p -> p.requests("2", "1Mi").on("a1"))
                .barePods("shop/pinned-b", p -> p.requests("2200m", "1Mi").on("b1"))
                .deployment("shop/large", p -> p.requests("1700m", "1Mi").on("old"))
                .deployment(
                        "shop/zonal",
                        p -> p.requests("500m", "1Mi")
                                .spec("nodeSelector: {topology.kubernetes.io/zone: a}")
                                .on("old"));

        assertThat(Planning.script(Planning.plan(cluster, "goals: [consolidate]")))
                .containsExactly("1 cordon old", "1 shop/zonal-0 old>a1", "1 shop/large-0 old>b1", "2 remove old");
    }

    @Test
    void theRecordedMixedClusterEndsCheaperThanUnderKarpenter(@TempDir Path directory) throws IOException {
        Path home = Path.of("src/test/resources/autoscalers");
        Plan plan = Skewctl.builder()
                .snapshot(home.resolve("karpenter-consolidate-mixed/dump.json.gz"))
                .catalog(home.resolve("catalog.csv"))
                .policy(Files.writeString(
                        directory.resolve("policy.yaml"),
                        "goals: [consolidate]\nscope: {nodes: {exclude: [system-0]}}"))
                .load()
                .plan(new PlanOptions());

        assertThat(plan.summary().hourlyCostAfter()).isLessThan(3.43);
    }

    @Test
    void aRejectionChangesOnlyItsOwnGroup() {
        ClusterBuilder cluster = new ClusterBuilder();
        for (String team : List.of("a", "b")) {
            for (int i = 0; i < 4; i++) {
                String node = team + i;
                cluster.node(node, n -> n.cpu("4").label("team", team))
                        .deployment(
                                "shop/on-" + node,
                                p -> p.requests("1500m", "1Mi")
                                        .spec("nodeSelector: {team: " + team + "}")
                                        .on(node));
            }
        }
        Snapshot snapshot = cluster.snapshot();
        Draft draft = new Draft(
                snapshot,
                SchedulerConfigs.defaults(KubeVersion.DEFAULT),
                Policy.DEFAULT,
                Map.of(),
                List.of(),
                /* removesNodes= */ true);
        Consolidator consolidator =
                new Consolidator(draft, Market.of(snapshot, Catalog.NONE, Policy.DEFAULT.consolidation()));
        consolidator.run(draft, new Safety(Set.of(), null));
        List<String> first = removed(draft, "a");
        List<String> second = removed(draft, "b");
        assertThat(first).hasSize(2);
        assertThat(second).hasSize(2);

        assertThat(consolidator.runWithout(draft, 2, NO_ROOM)).isPresent();

        assertThat(removed(draft, "a")).isNotEmpty().isNotEqualTo(first);
        assertThat(removed(draft, "b")).isEqualTo(second);
        assertThat(consolidator.runWithout(draft, draft.resolvedSteps().size(), NO_ROOM))
                .isEmpty();
    }

    private static List<String> removed(Draft draft, String team) {
        return draft.resolvedSteps().stream()
                .map(ResolvedStep::step)
                .filter(step -> step instanceof Step.Remove && step.node().startsWith(team))
                .map(Step::node)
                .sorted()
                .toList();
    }
}
