package io.skewctl.core.scheduler;

import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.model.NodeSelectorTerm;
import io.skewctl.core.model.Weighted;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The pod's {@code nodeSelector} and node affinity, together with the profile's {@code addedAffinity}. */
final class NodeAffinity implements Filter.IgnoringOtherPods, Scorer {
    static final String NAME = "NodeAffinity";

    private final NodeTable nodes;
    private final NodeConstraints added;
    private final BitSet allowedByProfile;
    private final Map<List<Weighted<NodeSelectorTerm>>, Scoring> scorings = new HashMap<>();

    NodeAffinity(Placement placement, NodeConstraints added) {
        nodes = placement.nodes();
        this.added = added;
        allowedByProfile = nodes.allowed(added);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String advice() {
        return "Correct or widen the nodeSelector or node affinity, or label a node to match.";
    }

    @Override
    public Fixed check(PodClass pod) {
        NodeConstraints own = pod.spec().nodeConstraints();
        BitSet passing = (BitSet) pod.allowed().clone();
        passing.and(allowedByProfile);
        return new Fixed(passing, node -> reason(own, nodes.get(node)));
    }

    private static String reason(NodeConstraints own, Node node) {
        if (!own.nodeSelector().matches(node.labels())) {
            return "does not match the nodeSelector " + own.nodeSelector();
        }
        if (own.required() == null || own.allows(node)) {
            return "does not match the scheduler profile's addedAffinity";
        }
        return "does not match the required node affinity "
                + own.required().stream().map(term -> "{" + term + "}").collect(Collectors.joining(" or "));
    }

    @Override
    public boolean scoringLasts(PodClass pod) {
        return true;
    }

    @Override
    public @Nullable Scoring scoring(PodClass pod) {
        NodeConstraints own = pod.spec().nodeConstraints();
        if (own.preferred().isEmpty() && added.preferred().isEmpty()) {
            return null;
        }
        return scorings.computeIfAbsent(own.preferred(), unused -> {
            int[] weights = new int[nodes.size()];
            Arrays.setAll(weights, node -> own.preference(nodes.get(node)) + added.preference(nodes.get(node)));
            return new ShareOfMax(weights, false);
        });
    }
}
