package io.skewctl.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.report.Blocked;
import io.skewctl.core.report.NodeUsage;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Risk;
import io.skewctl.core.report.Survival;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.Planning;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RisksTest {
    private static final String CONSOLIDATE = "goals: [consolidate]\n";

    private static ClusterBuilder nodes(String... names) {
        ClusterBuilder cluster = new ClusterBuilder();
        Stream.of(names).forEach(name -> cluster.node(name, n -> n.zone(name.substring(0, 1))));
        return cluster;
    }

    /** Each pod needs a node of its own. */
    private static ClusterBuilder twoOfSixInUse() {
        return nodes("a1", "a2", "b1", "b2", "c1", "c2")
                .deployment("shop/web", p -> p.requests("3", "1Gi").on("a1", "b1"))
                .object(
                        "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: shop},"
                                + " spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 5}}");
    }

    @ParameterizedTest
    @EnumSource(names = {"NODE", "ZONE", "ROLLOUT", "HPA_MAX"})
    void aRiskSaysWhereThePlanThatAvoidsItEnds(Survival word) {
        Plan bold = Planning.plan(twoOfSixInUse(), CONSOLIDATE);
        Plan safe = Planning.load(twoOfSixInUse(), CONSOLIDATE, "").plan(new PlanOptions().survive(List.of(word)));

        assertThat(bold.summary().nodesAfter()).isEqualTo(2);
        assertThat(safe.summary().nodesAfter()).isEqualTo(word == Survival.HPA_MAX ? 5 : 3);
        assertThat(safe.risks()).extracting(Risk::survive).doesNotContain(word);
        assertThat(bold.risks())
                .filteredOn(risk -> risk.survive() == word)
                .singleElement()
                .satisfies(risk -> {
                    assertThat(risk.reason()).contains("shop/Deployment/web");
                    assertThat(risk.nodesAfter()).isEqualTo(safe.summary().nodesAfter());
                    assertThat(risk.hourlyCostAfter()).isEqualTo(safe.summary().hourlyCostAfter());
                });
    }

    @Test
    void risksComeInTheirOwnOrderHoweverTheThreadsRun() {
        List<Risk> first = Planning.plan(twoOfSixInUse(), CONSOLIDATE).risks();

        assertThat(first).extracting(Risk::survive).hasSizeGreaterThan(3).isSorted();
        for (int again = 0; again < 5; again++) {
            assertThat(Planning.plan(twoOfSixInUse(), CONSOLIDATE).risks()).isEqualTo(first);
        }
    }

    @Test
    void anUpgradeKeepsANodeForTheReplacementThatABudgetAwaits() {
        ClusterBuilder cluster = nodes("a1", "a2", "a3", "a4")
                .deployment("shop/web", p -> p.requests("1500m", "1Gi").on("a1", "a1", "a2", "a2"))
                .budget("shop/web", "{maxUnavailable: 1, selector: {matchLabels: {app: web}}}");

        assertThat(Planning.plan(cluster, CONSOLIDATE).risks())
                .extracting(Risk::survive)
                .contains(Survival.UPGRADE);
        assertThat(Planning.plan(cluster, CONSOLIDATE + "consolidate: {survive: [upgrade]}")
                        .after())
                .hasSize(3);
    }

    @Test
    void noNodeIsSaidToStayForLackOfRoomBesideEmptyOnes() {
        Plan safe = Planning.load(twoOfSixInUse(), CONSOLIDATE, "")
                .plan(new PlanOptions().survive(List.of(Survival.HPA_MAX)));

        assertThat(safe.blocked()).extracting(Blocked::code).containsOnly("Headroom", "NoSaving");
        assertThat(safe.blocked()).extracting(Blocked::reason).noneMatch(reason -> reason.contains("room for"));
    }

    @Test
    void whatFailsTodayIsNoRisk() {
        ClusterBuilder oneZone = nodes("a1", "a2", "a3")
                .deployment("shop/web", p -> p.requests("3", "1Gi").on("a1", "a2"));

        assertThat(Planning.plan(oneZone, CONSOLIDATE).risks())
                .extracting(Risk::survive)
                .contains(Survival.NODE)
                .doesNotContain(Survival.ZONE);
    }

    @Test
    void ofEquallyCheapPlansTheOneWithEvenZonesWins() {
        ClusterBuilder cluster = nodes("a1", "a2", "a3", "b1", "b2")
                .deployment("shop/web", p -> p.requests("3", "1Gi").on("a1", "a2", "a3", "b1"));

        assertThat(Planning.plan(cluster, CONSOLIDATE).after())
                .extracting(NodeUsage::zone)
                .containsExactly("a", "a", "b", "b");
    }
}
