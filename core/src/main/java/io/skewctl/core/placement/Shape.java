package io.skewctl.core.placement;

import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Taint;
import io.skewctl.core.model.Volume;
import java.util.ArrayList;
import java.util.List;

/** What replicas have in common: pods of one shape are the same to kube-scheduler. Answers are cached by shape. */
public final class Shape {
    private final int id;
    private final Pod sample;
    private final long[] requests;
    private final long[] scoredOnNode;
    private final boolean toleratesCordon;
    private final boolean holdsPortsOrVolumes;
    final List<Replica> replicas = new ArrayList<>();
    final List<PodCounts> countedIn = new ArrayList<>();

    Shape(int id, Pod sample, NodeTable nodes) {
        this.id = id;
        this.sample = sample;
        requests = nodes.vector(sample.held().requests());
        requests[NodeTable.PODS] = 1;
        scoredOnNode = nodes.vector(sample.held().scoredOnNode());
        toleratesCordon = Taint.CORDON.isToleratedBy(spec().tolerations());
        holdsPortsOrVolumes = spec().volumes().stream()
                        .anyMatch(volume -> !(volume instanceof Volume.EmptyDir || volume instanceof Volume.HostPath))
                || spec().demand().allContainers().stream()
                        .anyMatch(container -> !container.hostPorts().isEmpty());
    }

    public int id() {
        return id;
    }

    /** Any one pod of this shape; only its namespace, labels, controller and spec speak for the others. */
    public Pod sample() {
        return sample;
    }

    public PodSpec spec() {
        return sample.spec();
    }

    /** What one pod holds of a resource. It holds 1 of {@link NodeTable#PODS}. */
    public long request(int resource) {
        return requests[resource];
    }

    public boolean toleratesCordon() {
        return toleratesCordon;
    }

    long scoredOnNode(int resource) {
        return scoredOnNode[resource];
    }

    public boolean holdsPortsOrVolumes() {
        return holdsPortsOrVolumes;
    }
}
