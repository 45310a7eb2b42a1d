package io.skewctl.core.plan.consolidate.packing;

import java.util.ArrayList;
import java.util.List;

/** A node of a {@link Packing}, existing or new, with the room that it has left. */
final class Bin {
    final int index;
    final int slot;
    final Problem.Host host;
    final long[] free;
    final List<PackedPod> pods = new ArrayList<>();
    /** The pods that started here. */
    final List<PackedPod> originalPods = new ArrayList<>();

    Bin(int index, int slot, Problem.Host host) {
        this.index = index;
        this.slot = slot;
        this.host = host;
        free = host.room().clone();
    }

    boolean hasRoomFor(Problem.Kind kind) {
        long[] size = kind.size();
        for (int r = 0; r < size.length; r++) {
            if (size[r] > free[r] && size[r] > 0) {
                return false;
            }
        }
        if (!kind.conflicts().isEmpty()) {
            for (PackedPod other : pods) {
                if (kind.conflicts().get(other.kind.id())) {
                    return false;
                }
            }
        }
        return true;
    }

    void add(PackedPod pod) {
        pods.add(pod);
        long[] size = pod.kind.size();
        for (int r = 0; r < size.length; r++) {
            free[r] -= size[r];
        }
    }

    void remove(PackedPod pod) {
        pods.remove(pod);
        long[] size = pod.kind.size();
        for (int r = 0; r < size.length; r++) {
            free[r] += size[r];
        }
    }
}
