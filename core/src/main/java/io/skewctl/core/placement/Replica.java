package io.skewctl.core.placement;

import io.skewctl.core.model.Pod;
import java.util.Comparator;

/** One pod in a {@link Placement}, which alone moves it. */
public final class Replica {
    public static final int NOWHERE = -1;

    public static final Comparator<Replica> BY_NAME = Comparator.comparing((Replica replica) -> replica.pod.namespace())
            .thenComparing(replica -> replica.pod.name());

    private final Pod pod;
    private final Shape shape;
    private final boolean original;
    private final boolean settled;
    private final boolean nodeBound;
    private final int nominatedNode;
    int node = NOWHERE;
    boolean terminating;

    Replica(Pod pod, Shape shape, boolean original, int nominatedNode) {
        this.pod = pod;
        this.shape = shape;
        this.original = original;
        this.nominatedNode = nominatedNode;
        settled = original && pod.nodeName() != null;
        nodeBound = pod.isNodeBound();
    }

    /** For a replacement, the pod that it replaces. */
    public Pod pod() {
        return pod;
    }

    public Shape shape() {
        return shape;
    }

    /** Whether it is in the snapshot, and so has a name that a plan can use. */
    public boolean isOriginal() {
        return original;
    }

    /** Whether the snapshot shows it on a node, so that a step can evict it from there. */
    public boolean isSettled() {
        return settled;
    }

    /** Its node's number, or {@link #NOWHERE} while it waits and once it is gone. */
    public int node() {
        return node;
    }

    /** The node that preemption has promised to it while it waits, or {@link #NOWHERE}. */
    public int nominatedNode() {
        return nominatedNode;
    }

    public boolean isTerminating() {
        return terminating;
    }

    /** Whether it would have to leave before its node could go. */
    public boolean holdsNode() {
        return !terminating && !nodeBound;
    }

    @Override
    public String toString() {
        return pod.id();
    }
}
