package io.skewctl.core.placement;

import io.skewctl.core.model.Container;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Taint;
import io.skewctl.core.model.Volume;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What replicas have in common: pods of one class are the same to kube-scheduler. Answers are cached by class. */
public final class PodClass {
    private final int id;
    private final Pod sample;
    private long[] requests;
    private final long[] scoredOnNode;
    private final long[] scoredBefore132;
    private final NodeTable nodes;
    private @Nullable BitSet tolerated;
    private @Nullable BitSet allowed;
    private final int priority;
    private final boolean toleratesCordon;
    private final boolean holdsPortsOrVolumes;
    private final List<String> claims;
    final List<PlacedPod> replicas = new ArrayList<>();
    final List<PodCounts> countedIn = new ArrayList<>();

    PodClass(int id, Pod sample, NodeTable nodes) {
        this.id = id;
        this.sample = sample;
        this.nodes = nodes;
        requests = nodes.vector(sample.held().requests());
        requests[NodeTable.PODS] = 1;
        scoredOnNode = nodes.vector(sample.held().scoredOnNode());
        scoredBefore132 = nodes.vector(sample.held().scoredOnNodeBefore132());
        priority = spec().priority();
        toleratesCordon = Taint.CORDON.isToleratedBy(spec().tolerations());
        holdsPortsOrVolumes = holdsPortsOrVolumes(spec());
        claims = sample.claims();
    }

    /** The table has changed. A resource that it has gained is none that this class requests. */
    void forgetNodes() {
        tolerated = null;
        allowed = null;
        if (requests.length < nodes.resources().size()) {
            requests = Arrays.copyOf(requests, nodes.resources().size());
        }
    }

    private static boolean holdsPortsOrVolumes(PodSpec spec) {
        for (Volume volume : spec.volumes()) {
            if (!(volume instanceof Volume.EmptyDir || volume instanceof Volume.HostPath)) {
                return true;
            }
        }
        for (Container container : spec.demand().allContainers()) {
            if (!container.hostPorts().isEmpty()) {
                return true;
            }
        }
        return false;
    }

    public int id() {
        return id;
    }

    /** Any one pod of this class. The others share only its namespace, labels, controller and spec. */
    public Pod sample() {
        return sample;
    }

    /** Its pods, wherever they are: on a node, waiting or gone. */
    public List<PlacedPod> replicas() {
        return Collections.unmodifiableList(replicas);
    }

    /** The counts that include its pods. */
    public List<PodCounts> countedIn() {
        return Collections.unmodifiableList(countedIn);
    }

    public PodSpec spec() {
        return sample.spec();
    }

    public int priority() {
        return priority;
    }

    /** As {@link Pod#claims}, worked out once. */
    public List<String> claims() {
        return claims;
    }

    /** What one pod holds of a resource. It holds 1 of {@link NodeTable#PODS}. */
    public long request(int resource) {
        return requests[resource];
    }

    /** The nodes whose own hard taints it tolerates. Shared; not to be changed. */
    public BitSet tolerated() {
        tolerated = tolerated != null ? tolerated : nodes.tolerated(spec().tolerations());
        return tolerated;
    }

    /** The nodes that its selector and required node affinity allow. Shared; not to be changed. */
    public BitSet allowed() {
        allowed = allowed != null ? allowed : nodes.allowed(spec().nodeConstraints());
        return allowed;
    }

    /** Clears the nodes that would be too small for it even if they were empty. */
    public void retainLargeEnough(BitSet among) {
        for (int resource = 0; resource < requests.length; resource++) {
            long[] allocatable = nodes.allocatable(resource);
            if (requests[resource] > nodes.leastAllocatable(resource)) {
                for (int node = among.nextSetBit(0); node >= 0; node = among.nextSetBit(node + 1)) {
                    among.set(node, requests[resource] <= allocatable[node]);
                }
            }
        }
    }

    public boolean toleratesCordon() {
        return toleratesCordon;
    }

    long scoredBefore132(int resource) {
        return scoredBefore132[resource];
    }

    long scoredOnNode(int resource) {
        return scoredOnNode[resource];
    }

    /**
     * Whether {@link Placement#holders} lists its pods. Every volume counts unless its type is known not to matter. A
     * filter
     * about anything other than ports and volumes must look at all the pods of a node.
     */
    public boolean holdsPortsOrVolumes() {
        return holdsPortsOrVolumes;
    }
}
