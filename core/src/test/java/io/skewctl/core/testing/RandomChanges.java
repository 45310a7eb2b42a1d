package io.skewctl.core.testing;

import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Replica;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Changes a placement in each way that it offers, whether or not the pods fit. */
public final class RandomChanges {
    private final Placement placement;
    private final Random random;
    private final List<Replica> pods;

    public RandomChanges(Placement placement, Random random) {
        this.placement = placement;
        this.random = random;
        pods = new ArrayList<>(placement.originals());
    }

    /** The snapshot's pods, and those created here and not rolled back. */
    public List<Replica> pods() {
        return List.copyOf(pods);
    }

    public Replica anyPod() {
        return pods.get(random.nextInt(pods.size()));
    }

    public void makeOne() {
        Replica pod = anyPod();
        int node = random.nextInt(placement.nodes().size());
        if (!placement.present().get(node)) {
            placement.join(node);
            return;
        }
        switch (random.nextInt(pod.node() == Replica.NOWHERE ? 8 : 12)) {
            case 0 -> placement.remove(node);
            case 1 -> placement.setCordoned(node, !placement.cordoned().get(node));
            case 2 -> placement.bind(copyOf(pod), node);
            case 3 -> placement.enqueue(copyOf(pod));
            case 8, 9 -> placement.terminate(pod);
            case 10, 11 -> placement.delete(pod);
            default -> placement.bind(pod, node);
        }
    }

    private Replica copyOf(Replica pod) {
        Replica copy = placement.create(pod.pod(), pod.shape());
        pods.add(copy);
        placement.onRollBack(() -> pods.remove(copy));
        return copy;
    }
}
