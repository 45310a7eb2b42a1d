package io.skewctl.core.cluster.pods;

import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The pods that have a node and cannot start, since a disk of theirs is attached to another. kube-scheduler does not look at
 * that. A disk stays attached until the last pod that uses it there is gone.
 */
public final class Attachments {
    private final Placement placement;
    private final Set<PlacedPod> waiting = new LinkedHashSet<>();
    /** The claims that the snapshot shows in use on two nodes at once, whatever their access modes say. */
    private final Set<String> shared = new HashSet<>();

    private record Holder(String claim, PlacedPod pod) {}

    /** The placement must be as the snapshot has it. */
    Attachments(Placement placement) {
        this.placement = placement;
        Map<String, Integer> readyOn = new HashMap<>();
        for (PlacedPod pod : placement.originals()) {
            if (pod.isReady() && pod.podClass().holdsPortsOrVolumes()) {
                for (String claim : pod.podClass().claims()) {
                    if (readyOn.computeIfAbsent(claim, unused -> pod.node()) != pod.node()) {
                        shared.add(claim);
                    }
                }
            }
        }
        for (PlacedPod pod : placement.originals()) {
            if (pod.node() != PlacedPod.NOWHERE
                    && pod.holdsNode()
                    && pod.pod().status().phase().equals("Pending")
                    && holderElsewhere(pod)
                            .filter(holder -> holder.pod().isReady())
                            .isPresent()) {
                waiting.add(pod);
            }
        }
    }

    /** Gives the pod its disks. False if it has to wait for one. */
    boolean attach(PlacedPod pod) {
        if (holderElsewhere(pod).isPresent()) {
            placement.journal().add(waiting, pod);
            return false;
        }
        giveUp(pod);
        return true;
    }

    void giveUp(PlacedPod pod) {
        placement.journal().remove(waiting, pod);
    }

    public List<PlacedPod> waiting() {
        return waiting.isEmpty()
                ? List.of()
                : waiting.stream().sorted(PlacedPod.BY_NAME).toList();
    }

    public boolean isWaiting(PlacedPod pod) {
        return waiting.contains(pod);
    }

    /** Empty unless the pod waits for a disk. */
    public Optional<Obstacle> obstacle(PlacedPod pod) {
        return !isWaiting(pod)
                ? Optional.empty()
                : holderElsewhere(pod).map(holder -> {
                    boolean up = placement.nodes().get(holder.pod().node()).ready();
                    return new Obstacle(
                            up ? Code.SHARED_VOLUME : Code.NODE_NOT_READY,
                            "a pod on " + placement.nodes().name(pod.node())
                                    + " cannot start, since its ReadWriteOnce claim "
                                    + holder.claim() + " is attached to "
                                    + placement.nodes().name(holder.pod().node())
                                    + (up ? "" : ", which is down,") + " for "
                                    + holder.pod().pod().name());
                });
    }

    private Optional<Holder> holderElsewhere(PlacedPod pod) {
        if (!pod.podClass().holdsPortsOrVolumes()) {
            return Optional.empty();
        }
        for (String claim : pod.podClass().claims()) {
            if (placement.index().usersOf(claim).anyBeside(pod.node())
                    && !shared.contains(claim)
                    && placement.snapshot().storage().attachesToOneNode(claim)) {
                List<PlacedPod> holders = holdersOf(claim, pod);
                if (holders.stream().noneMatch(holder -> holder.node() == pod.node()) && !holders.isEmpty()) {
                    return holders.stream().min(PlacedPod.BY_NAME).map(holder -> new Holder(claim, holder));
                }
            }
        }
        return Optional.empty();
    }

    private List<PlacedPod> holdersOf(String claim, PlacedPod except) {
        List<PlacedPod> holders = new ArrayList<>();
        placement
                .index()
                .usersOf(claim)
                .forEach((node, count) -> placement.holders(node).stream()
                        .filter(other -> !other.equals(except)
                                && !waiting.contains(other)
                                && other.podClass().claims().contains(claim))
                        .forEach(holders::add));
        return holders;
    }
}
