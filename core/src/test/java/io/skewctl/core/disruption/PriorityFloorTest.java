package io.skewctl.core.disruption;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Plan;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.Planning;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PriorityFloorTest {
    private static final String HIGH =
            "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}";

    private static ClusterBuilder cluster() {
        return new ClusterBuilder()
                .nodes("n1", "n2")
                .deployment("shop/low", pods -> pods.priority(99).on("n1", 2))
                .deployment("shop/middle", pods -> pods.priority(100).on("n1", 2))
                .deployment("shop/top", pods -> pods.priority(1000).on("n1", 2));
    }

    /** Those of the workloads that stay for their priority. */
    private static List<String> kept(ClusterBuilder cluster, String policy) {
        Skewctl skewctl = Planning.load(cluster, policy, "");
        return Stream.of("low", "middle", "top")
                .filter(name -> "Priority"
                        .equals(Objects.requireNonNull(
                                        skewctl.explain("shop/" + name + "-0").eviction())
                                .code()))
                .toList();
    }

    @Test
    void aNumberOrAClassProtectsFromItsValueUp() {
        ClusterBuilder cluster = cluster().object(HIGH);

        assertThat(kept(cluster, "")).isEmpty();
        assertThat(kept(cluster, "protections: {minPriority: 100}")).containsExactly("middle", "top");
        assertThat(kept(cluster, "protections: {minPriorityClass: high}")).containsExactly("top");
        assertThat(kept(cluster, "protections: {minPriorityClass: system-cluster-critical}"))
                .isEmpty();
    }

    @Test
    void aPodOfTheClassTellsItsValue() {
        ClusterBuilder cluster = cluster()
                .deployment(
                        "shop/other",
                        pods -> pods.priority(1000)
                                .spec("priorityClassName: high")
                                .on("n2"));

        assertThat(kept(cluster, "protections: {minPriorityClass: high}")).containsExactly("top");
    }

    @Test
    void aClassOfUnknownValueKeepsEveryPodAndIsNamed() {
        Plan plan = Planning.load(cluster(), "protections: {minPriorityClass: hihg}", "")
                .plan(new PlanOptions().drain(List.of("n1")));

        assertThat(Planning.evictions(plan)).isEmpty();
        assertThat(plan.blocked())
                .isNotEmpty()
                .allSatisfy(blocked -> assertThat(blocked.reason()).contains("PriorityClass hihg"));
        assertThat(plan.header().warnings()).anyMatch(warning -> warning.contains("PriorityClass hihg"));
    }

    @Test
    void anEmptyOrReservedNameProtectsNoOrdinaryPod() {
        assertThat(kept(cluster(), "protections: {minPriorityClass: ''}")).isEmpty();
        assertThat(kept(cluster(), "protections: {minPriorityClass: system-critical}"))
                .isEmpty();
    }

    @Test
    void theLowerOfTwoProfilesThresholdsCounts() {
        ClusterBuilder cluster = cluster().object(HIGH);
        String profile = """
                - name: %s
                  pluginConfig:
                  - {name: DefaultEvictor, args: {priorityThreshold: {%s}}}
                  - {name: RemoveDuplicates}
                  plugins: {balance: {enabled: [RemoveDuplicates]}}
                """;
        String policy = "apiVersion: descheduler/v1alpha2\nkind: DeschedulerPolicy\nprofiles:\n"
                + profile.formatted("a", "value: 100") + profile.formatted("b", "name: high");

        assertThat(kept(cluster, policy)).containsExactly("middle", "top");
    }
}
