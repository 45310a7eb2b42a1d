package io.skewctl.core.plan;

import static io.skewctl.core.testing.Planning.blocked;
import static io.skewctl.core.testing.Planning.evictions;
import static io.skewctl.core.testing.Planning.plan;
import static io.skewctl.core.testing.Specs.apart;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.model.Node;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import io.skewctl.core.testing.ClusterBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A plan follows what each placement plugin is after, and keeps only the evictions that get there. */
class DeschedulerIntentsTest {

    private static Plan under(String point, String plugin, String args, ClusterBuilder cluster) {
        return plan(
                cluster,
                "apiVersion: descheduler/v1alpha2\nkind: DeschedulerPolicy\nprofiles: [{name: p, pluginConfig: [{name: "
                        + plugin + ", args: {" + args + "}}], plugins: {" + point + ": {enabled: [" + plugin + "]}}}]");
    }

    private static List<String> moves(Plan plan) {
        return evictions(plan).stream()
                .map(step -> step.from() + ">" + step.to())
                .toList();
    }

    @Test
    void taintsMoveOnlyAsManyPodsAsFit() {
        ClusterBuilder cluster = new ClusterBuilder()
                .node("n1", n -> n.cpu("16").taint("maintenance", "", "NoSchedule"))
                .node("n2")
                .deployment("shop/work", p -> p.requests("3", "1Gi").on("n1", 3));

        Plan plan = under("deschedule", "RemovePodsViolatingNodeTaints", "", cluster);

        assertThat(moves(plan)).containsExactly("n1>n2");
        assertThat(blocked(plan)).containsExactly("n1 NodeResourcesFit");
        assertThat(under("deschedule", "RemovePodsViolatingNodeTaints", "excludedTaints: [maintenance]", cluster)
                        .steps())
                .isEmpty();
    }

    @Test
    void requiredAndPreferredNodeAffinity() {
        String ssd = "{matchExpressions: [{key: disk, operator: Exists}]}";
        ClusterBuilder cluster = new ClusterBuilder()
                .node("hdd")
                .node("ssd", n -> n.label("disk", "ssd"))
                .deployment(
                        "shop/must",
                        p -> p.on("hdd")
                                .spec(
                                        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["
                                                + ssd + "]}}}"))
                .deployment(
                        "shop/may",
                        p -> p.on("hdd", "ssd")
                                .spec(
                                        "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: "
                                                + ssd + "}]}}"));

        for (Map.Entry<String, String> type :
                Map.of("required", "shop/must-0", "preferred", "shop/may-0").entrySet()) {
            String args = "nodeAffinityType: [" + type.getKey() + "DuringSchedulingIgnoredDuringExecution]";
            assertThat(evictions(under("deschedule", "RemovePodsViolatingNodeAffinity", args, cluster)))
                    .extracting(Step.Evict::pod)
                    .containsExactly(type.getValue());
        }
    }

    @Test
    void oneOfAPairThatShouldBeApartIsEnough() {
        ClusterBuilder cluster = new ClusterBuilder()
                .nodes("n1", "n2", "n3")
                .deployment("shop/db", p -> p.spec(apart("db", Node.HOSTNAME)).on("n1", 2));

        assertThat(moves(under("deschedule", "RemovePodsViolatingInterPodAntiAffinity", "", cluster)))
                .containsExactly("n1>n2");
    }

    @Test
    void duplicatesStayWhenTheNodeThatShouldTakeThemIsFull() {
        ClusterBuilder cluster = new ClusterBuilder()
                .nodes("n1", "n2", "full")
                .barePods("shop/hog", p -> p.requests("4", "1Gi").on("full"))
                .deployment(
                        "shop/web", p -> p.requests("100m", "100Mi").on("n1", 5).on("n2"));

        Plan plan = under("balance", "RemoveDuplicates", "", cluster);

        assertThat(moves(plan)).containsExactly("n1>n2");
        assertThat(blocked(plan)).containsExactly("n1 NodeResourcesFit");
    }

    @Test
    void deviationThresholdsAreDistancesFromTheMean() {
        ClusterBuilder cluster = new ClusterBuilder()
                .nodes("n1", "n2")
                .deployment(
                        "shop/web", p -> p.requests("400m", "1Gi").on("n1", 5).on("n2"));

        // The mean is 30%, so n1 must come down from 50% to 35%.
        assertThat(moves(under(
                        "balance",
                        "LowNodeUtilization",
                        "useDeviationThresholds: true, thresholds: {cpu: 5}, targetThresholds: {cpu: 5}",
                        cluster)))
                .containsExactly("n1>n2", "n1>n2");
    }
}
