package io.skewctl.core.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.model.Node;
import io.skewctl.core.report.Finding;
import io.skewctl.core.testing.ClusterBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StableIdsTest {
    private static List<String> ids(ClusterBuilder cluster) {
        return Findings.of(cluster).stream().map(Finding::id).toList();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            batch/v1,              Job,                   backup-29000000,     CronJob/backup
            batch/v1,              Job,                   backup-x7k2p,        Job/backup
            v1,                    ReplicationController, web-12,              ReplicationController/app
            argoproj.io/v1alpha1,  Workflow,              etl-1767225600,      Workflow.argoproj.io/etl
            example.com/v1,        Agent,                 agent-master-a,      Agent.example.com/agent
            example.com/v1,        Database,              orders-2,            Database.example.com/orders-2
            """)
    void aGeneratedOwnerGoesByItsStem(String apiVersion, String kind, String name, String subject) {
        ClusterBuilder cluster = new ClusterBuilder()
                .node("master-a", n -> n.role("control-plane"))
                .node("worker")
                .barePods(
                        "shop/app",
                        p -> p.on("master-a")
                                .merge(
                                        "metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: %s, controller: true}]}"
                                                .formatted(apiVersion, kind, name)));

        assertThat(ids(cluster)).containsExactly("role-misplacement/shop/" + subject);
    }

    @Test
    void aPeerGroupKeepsItsIdAsPoolsComeAndGo() {
        for (List<String> pools :
                List.of(List.of("blue", "blue"), List.of("blue", "green"), List.of("green", "green"))) {
            ClusterBuilder cluster = new ClusterBuilder()
                    .node("a", n -> n.label(Node.KARPENTER_POOL, pools.get(0)))
                    .node("b", n -> n.label(Node.KARPENTER_POOL, pools.get(1)))
                    .node("db", n -> n.label(Node.KARPENTER_POOL, "blue").taint("dedicated", "db", "NoSchedule"))
                    .deployment("shop/web", p -> p.on("a", 40).on("b"));

            assertThat(ids(cluster)).containsExactly("pod-count-skew/default");
        }
    }
}
