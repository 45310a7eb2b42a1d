package io.skewctl.core.scheduler;

import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whose going would let one pod onto a node. Sums answer for a pod that needs only room, and trials for any other. */
public final class Victims {
    private final Scheduler scheduler;
    private final Placement placement;
    private final PodClass pod;
    private final @Nullable ResourceCheck room;
    private @Nullable Feasibility today;

    Victims(Scheduler scheduler, PodClass pod) {
        this(scheduler, pod, scheduler.onlyRoomCheck(pod));
    }

    /** Without {@code room}, it makes trials. */
    Victims(Scheduler scheduler, PodClass pod, @Nullable ResourceCheck room) {
        this.scheduler = scheduler;
        this.pod = pod;
        this.room = room;
        placement = scheduler.placement();
    }

    private Feasibility today() {
        today = today != null ? today : scheduler.filter(pod);
        return today;
    }

    /** Whether kube-scheduler would try the node, and find room there once these of its pods are gone. */
    boolean fitsWithout(int node, List<PlacedPod> gone) {
        if (!today().isCurable(node)) {
            return false;
        }
        if (room != null) {
            return room.passesWith(requestsOf(gone), node) && today().allowsButForRoom(node);
        }
        return placement.journal().trial(() -> {
            gone.forEach(placement::delete);
            return scheduler.filter(pod).allows(node);
        });
    }

    /**
     * Those of {@code removable} that must go for the pod to fit on the node, sparing the earlier ones first. Empty if
     * it does not fit even without them all.
     */
    public List<PlacedPod> among(int node, List<PlacedPod> removable) {
        return room == null ? placement.journal().trial(() -> byTrial(node, removable)) : bySums(room, node, removable);
    }

    private List<PlacedPod> byTrial(int node, List<PlacedPod> removable) {
        int[] homes = removable.stream().mapToInt(PlacedPod::node).toArray();
        removable.forEach(placement::delete);
        List<PlacedPod> victims = new ArrayList<>();
        if (scheduler.filter(pod).allows(node)) {
            for (int i = 0; i < homes.length; i++) {
                placement.bind(removable.get(i), homes[i]);
                if (!scheduler.filter(pod).allows(node)) {
                    placement.delete(removable.get(i));
                    victims.add(removable.get(i));
                }
            }
        }
        return victims;
    }

    private List<PlacedPod> bySums(ResourceCheck check, int node, List<PlacedPod> removable) {
        List<PlacedPod> here = new ArrayList<>(removable);
        here.removeIf(other -> other.node() != node);
        long[] freed = requestsOf(here);
        List<PlacedPod> victims = new ArrayList<>();
        if (check.passesWith(freed, node) && today().allowsButForRoom(node)) {
            for (PlacedPod other : here) {
                add(freed, other, -1);
                if (!check.passesWith(freed, node)) {
                    add(freed, other, 1);
                    victims.add(other);
                }
            }
        }
        return victims;
    }

    private long[] requestsOf(List<PlacedPod> pods) {
        long[] total = new long[placement.nodes().resources().size()];
        pods.forEach(other -> add(total, other, 1));
        return total;
    }

    private static void add(long[] total, PlacedPod other, int sign) {
        for (int resource = 0; resource < total.length; resource++) {
            total[resource] += sign * other.podClass().request(resource);
        }
    }
}
