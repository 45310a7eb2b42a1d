package io.skewctl.core.plan;

import static io.skewctl.core.testing.Planning.blocked;
import static io.skewctl.core.testing.Planning.evictions;
import static io.skewctl.core.testing.Planning.nodes;
import static io.skewctl.core.testing.Planning.plan;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.report.Blocked;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import io.skewctl.core.testing.ClusterBuilder;
import org.junit.jupiter.api.Test;

class RolesTest {
    private static final String ROLES = "goals: [roles]";

    private static ClusterBuilder schedulableMasters() {
        return new ClusterBuilder()
                .node("m1", n -> n.role("master").role("worker"))
                .node("m2", n -> n.role("master").role("worker").cpu("16"))
                .node("w1", n -> n.role("worker"));
    }

    @Test
    void keepsTheReplacementOffEveryMaster() {
        Plan plan = plan(
                schedulableMasters()
                        .deployment("shop/web", p -> p.requests("1", "1Gi").on("m1", "w1")),
                ROLES);

        assertThat(evictions(plan))
                .singleElement()
                .satisfies(step -> assertThat(step.candidates()).containsExactly("w1"));
        assertThat(nodes(plan, "cordon")).containsExactlyInAnyOrder("m1", "m2");
        assertThat(nodes(plan, "uncordon")).containsExactly("m1", "m2");
    }

    @Test
    void withoutCordonsItSaysWhereThePodWouldLand() {
        Plan plan = plan(
                schedulableMasters()
                        .deployment("shop/web", p -> p.requests("1", "1Gi").on("m1", "w1")),
                ROLES + "\nsteer: none");

        assertThat(plan.steps()).isEmpty();
        assertThat(plan.blocked().get(0).reason()).contains("m2, where it does not belong");
    }

    @Test
    void leavesPlatformPodsAndPodsThatChoseTheRole() {
        Plan plan = plan(
                schedulableMasters()
                        .deployment("kube-system/dns", p -> p.on("m1"))
                        .deployment(
                                "shop/admin",
                                p -> p.spec("nodeSelector: {node-role.kubernetes.io/master: ''}")
                                        .on("m1")),
                ROLES);

        assertThat(plan.steps()).isEmpty();
        assertThat(plan.blocked()).isEmpty();
    }

    @Test
    void makesRoomForADaemonThatHasNoPodSlot() {
        Plan plan = plan(
                new ClusterBuilder()
                        .node("n1", n -> n.pods(3))
                        .node("n2")
                        .deployment("shop/web", p -> p.priority(5).on("n1", "n2"))
                        .deployment("shop/batch", p -> p.on("n1", "n1", "n2"))
                        .daemonSet(
                                "kube-system/agent",
                                p -> p.spec("nodeSelector: {kubernetes.io/hostname: n1}")
                                        .pending(1)),
                ROLES);

        assertThat(evictions(plan)).extracting(Step.Evict::workload).containsExactly("Deployment shop/batch");
        assertThat(plan.summary().pendingBound()).containsExactly("kube-system/agent-0");
    }

    @Test
    void doesNotOpenRoomThatLetsAPendingPodPreempt() {
        // With web gone, urgent fits on m1 by preempting the platform's pod.
        Plan plan = plan(
                schedulableMasters()
                        .deployment(
                                "shop/web",
                                p -> p.requests("2", "1Gi").priority(200).on("m1"))
                        .barePods("kube-system/low", p -> p.requests("2", "1Gi").on("m1"))
                        .barePods(
                                "shop/urgent",
                                p -> p.requests("3", "1Gi")
                                        .priority(100)
                                        .spec("nodeSelector: {kubernetes.io/hostname: m1}")
                                        .pending(1)),
                ROLES);

        assertThat(plan.steps()).isEmpty();
        assertThat(blocked(plan)).containsExactly("m1 Preemption");
    }

    @Test
    void aPendingPodThatGetsItsNodeIsNotListedAsBlocked() {
        Plan plan = plan(
                new ClusterBuilder()
                        .nodes("n1", "n2", "n3")
                        .deployment(
                                "shop/web",
                                p -> p.requests("1", "1Gi").on("n1", 4).on("n2"))
                        .deployment(
                                "kube-system/dns",
                                p -> p.requests("1", "1Gi")
                                        .spec("nodeSelector: {kubernetes.io/hostname: n1}")
                                        .pending(1)),
                "limits: {maxEvictions: 1}");

        assertThat(plan.summary().pendingBound()).containsExactly("kube-system/dns-0");
        assertThat(plan.blocked()).extracting(Blocked::podCount).containsExactly(3);
    }
}
