package io.skewctl.core.disruption;

import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How many of some nodes their pods need, by requests and claimed devices alone. */
final class RoughPacking {
    private RoughPacking() {}

    /** The nodes in {@code emptied} count too, but take in nothing: the pods that it lists for them need others. */
    static int nodesFor(Placement placement, BitSet nodes, Map<Integer, List<PlacedPod>> emptied) {
        Map<PodClass, Integer> counts = new LinkedHashMap<>();
        List<long[]> rooms = new ArrayList<>();
        for (int node : nodes.stream().toArray()) {
            List<PlacedPod> pods = emptied.getOrDefault(node, placement.podsToEvict(node));
            pods.forEach(pod -> counts.merge(pod.podClass(), 1, Integer::sum));
            if (!emptied.containsKey(node)) {
                rooms.add(roomWithout(placement, node, pods));
            }
        }
        // The smallest nodes are filled first, since they may be the ones that stay.
        rooms.sort(Arrays::compare);
        List<PodClass> largestFirst = new ArrayList<>(counts.keySet());
        largestFirst.sort(Comparator.comparing((PodClass pod) -> size(placement, pod), Arrays::compare)
                .reversed());
        BitSet used = new BitSet();
        for (PodClass pod : largestFirst) {
            long[] size = size(placement, pod);
            int left = counts.getOrDefault(pod, 0);
            for (int i = 0; i < rooms.size() && left > 0; i++) {
                long[] room = rooms.get(i);
                while (left > 0 && holds(room, size)) {
                    Arrays.setAll(room, resource -> room[resource] - size[resource]);
                    used.set(i);
                    left--;
                }
            }
            if (left > 0) {
                return nodes.cardinality();
            }
        }
        return nodes.cardinality() - rooms.size() + used.cardinality();
    }

    private static boolean holds(long[] room, long[] size) {
        for (int each = 0; each < size.length; each++) {
            if (size[each] != 0 && size[each] > room[each]) {
                return false;
            }
        }
        return true;
    }

    /** Its requests, and last its devices. */
    private static long[] size(Placement placement, PodClass pod) {
        int devices = placement.nodes().resources().size();
        return IntStream.rangeClosed(0, devices)
                .mapToLong(each -> each == devices ? placement.devices().fewestFor(pod) : pod.request(each))
                .toArray();
    }

    private static long[] roomWithout(Placement placement, int node, List<PlacedPod> pods) {
        int devices = placement.nodes().resources().size();
        long[] room = IntStream.rangeClosed(0, devices)
                .mapToLong(each ->
                        each == devices ? placement.devices().freeOn(node).cardinality() : placement.free(each, node))
                .toArray();
        for (PlacedPod pod : pods) {
            long[] size = size(placement, pod.podClass());
            Arrays.setAll(room, each -> room[each] + size[each]);
        }
        return room;
    }
}
