package io.skewctl.cli.explore;

import io.skewctl.core.Skewctl;
import io.skewctl.core.report.NodeUsage;
import io.skewctl.core.report.PodSummary;
import java.util.List;

/** What a snapshot offers for completion. Pods are {@code namespace/name}. */
public record Names(List<String> nodes, List<String> namespaces, List<String> pods) {

    public static Names of(Skewctl cluster) {
        List<PodSummary> pods = cluster.pods(null, null).pods();
        return new Names(
                cluster.nodes().nodes().stream().map(NodeUsage::name).toList(),
                pods.stream().map(PodSummary::namespace).distinct().toList(),
                pods.stream().map(PodSummary::id).toList());
    }
}
