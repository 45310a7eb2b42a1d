package io.skewctl.core.scheduler;

import io.skewctl.core.model.Storage;
import io.skewctl.core.placement.ByPodClass;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Which CSI volumes each node has attached, by a pod or a VolumeAttachment. Kept current by every move. */
final class AttachedVolumes {
    private final Placement placement;
    private final Map<String, long[]> countsByDriver = new HashMap<>();
    private final Map<Name, Volume> volumes = new HashMap<>();
    private final ByPodClass<List<Volume>> byClass;

    /** An {@code ephemeral} volume is made anew for each pod, so no two pods share it. */
    record Name(String driver, String id, boolean ephemeral) {}

    /** One volume, and where it is. Both lists are short, and may hold a node more than once. */
    static final class Volume {
        final Name name;
        final List<Integer> mountedOn = new ArrayList<>(1);
        final List<Integer> attachmentsOn = new ArrayList<>(1);
        private final long[] countsOfDriver;

        private Volume(Name name, long[] countsOfDriver) {
            this.name = name;
            this.countsOfDriver = countsOfDriver;
        }

        private boolean isOn(Integer node) {
            return mountedOn.contains(node) || attachmentsOn.contains(node);
        }
    }

    AttachedVolumes(Placement placement, List<Storage.Attachment> attachments, Function<PodClass, List<Name>> names) {
        this.placement = placement;
        byClass = new ByPodClass<>(
                pod -> names.apply(pod).stream().map(this::volume).toList());
        for (Storage.Attachment attachment : attachments) {
            int node = placement.nodes().numberOf(attachment.nodeName());
            Volume volume = volume(new Name(attachment.driver(), attachment.volumeName(), false));
            if (node >= 0 && !volume.isOn(node)) {
                volume.attachmentsOn.add(node);
                volume.countsOfDriver[node]++;
            }
        }
        placement.followHolders(this::count);
    }

    /** What a pod of the class attaches, each volume once. */
    List<Volume> of(PodClass pod) {
        return byClass.get(pod);
    }

    /** By node, how many volumes of the driver it has. Live; not to be changed. */
    long[] counts(String driver) {
        return countsByDriver.computeIfAbsent(
                driver, unused -> new long[placement.nodes().size()]);
    }

    private Volume volume(Name name) {
        return volumes.computeIfAbsent(name, unused -> new Volume(name, counts(name.driver())));
    }

    private void count(PlacedPod pod, int sign) {
        Integer node = pod.node();
        for (Volume volume : of(pod.podClass())) {
            if (sign < 0) {
                volume.mountedOn.remove(node);
            }
            if (!volume.isOn(node)) {
                volume.countsOfDriver[node] += sign;
            }
            if (sign > 0 && !volume.name.ephemeral()) {
                volume.mountedOn.add(node);
            }
        }
    }
}
