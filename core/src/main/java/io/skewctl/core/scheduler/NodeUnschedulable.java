package io.skewctl.core.scheduler;

import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import org.jspecify.annotations.Nullable;

/** Keeps pods off cordoned nodes, unless they tolerate the cordon's taint. */
final class NodeUnschedulable implements Filter.IgnoringOtherPods {
    static final String NAME = "NodeUnschedulable";

    private final Fixed open;

    NodeUnschedulable(Placement placement) {
        open = new Fixed(
                placement.nodes().where(node -> !node.unschedulable()), placement.cordoned(), node -> "is cordoned");
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String advice() {
        return "Uncordon a node that suits the pods.";
    }

    @Override
    public @Nullable Fixed check(PodClass pod) {
        return pod.toleratesCordon() ? null : open;
    }
}
