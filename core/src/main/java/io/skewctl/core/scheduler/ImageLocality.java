package io.skewctl.core.scheduler;

import io.skewctl.core.model.Container;
import io.skewctl.core.model.Demand;
import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.model.Node;
import io.skewctl.core.placement.ByPodClass;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prefers nodes that already have the pod's images, and so pulls a replacement back to its old node. */
final class ImageLocality implements Scorer {
    private static final long LEAST = 23L << 20;
    private static final long MOST_PER_CONTAINER = 1000L << 20;

    private final Placement placement;
    private final boolean initContainersCount;
    private final ByPodClass<List<Image>> used = new ByPodClass<>(this::imagesOf);
    private @Nullable Map<String, Image> images;

    /** {@code bytes} is the first size seen under the name, as in upstream's cache. */
    private record Image(long bytes, BitSet nodes) {}

    ImageLocality(Placement placement, KubeVersion version) {
        this.placement = placement;
        initContainersCount = version.atLeast(30);
    }

    /** Made on first use, since an analysis only filters. */
    private Map<String, Image> images() {
        if (images == null) {
            Map<String, Image> found = new HashMap<>();
            IdentityHashMap<Node.Image, List<Image>> underEachName = new IdentityHashMap<>();
            for (int node = 0; node < placement.nodes().size(); node++) {
                for (Node.Image listed : placement.nodes().get(node).images()) {
                    for (Image image : underEachName.computeIfAbsent(listed, unused -> file(listed, found))) {
                        image.nodes().set(node);
                    }
                }
            }
            images = found;
        }
        return images;
    }

    private static List<Image> file(Node.Image listed, Map<String, Image> byName) {
        return listed.names().stream()
                .map(name -> byName.computeIfAbsent(name, unused -> new Image(listed.bytes(), new BitSet())))
                .toList();
    }

    @Override
    public String name() {
        return "ImageLocality";
    }

    @Override
    public boolean scoringLasts(PodClass pod) {
        return used.get(pod).isEmpty();
    }

    private List<Container> containersOf(PodClass pod) {
        Demand demand = pod.spec().demand();
        return initContainersCount ? demand.allContainers() : demand.containers();
    }

    /** Those of the pod's images that some node has. */
    private List<Image> imagesOf(PodClass pod) {
        return containersOf(pod).stream()
                .map(Container::image)
                .map(name -> images().get(name.lastIndexOf(':') > name.lastIndexOf('/') ? name : name + ":latest"))
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public Scoring scoring(PodClass pod) {
        List<Image> cached = used.get(pod);
        double present = placement.present().cardinality();
        long ceiling = 0;
        for (Image image : cached) {
            ceiling += (long) (image.bytes() * Math.min(1, image.nodes().cardinality() / present));
        }
        if (ceiling <= LEAST) {
            // The usual case in a large cluster, where an application's image is on few nodes.
            return new Flat(0);
        }
        long most = MOST_PER_CONTAINER * containersOf(pod).size();
        return (ByNode) nodes -> {
            long[] sums = cachedBytes(cached);
            int[] scores = new int[nodes.length];
            for (int at = 0; at < nodes.length; at++) {
                long sum = sums[nodes[at]];
                if (sum > LEAST) {
                    scores[at] = (int) (MAX_SCORE * (Math.min(sum, most) - LEAST) / (most - LEAST));
                }
            }
            return scores;
        };
    }

    /** By node, scaled down for rare images. */
    private long[] cachedBytes(List<Image> cached) {
        long[] sums = new long[placement.nodes().size()];
        for (Image image : cached) {
            BitSet holders = (BitSet) image.nodes().clone();
            holders.and(placement.present());
            long scaled = (long) (image.bytes()
                    * ((double) holders.cardinality() / placement.present().cardinality()));
            for (int node = holders.nextSetBit(0); node >= 0; node = holders.nextSetBit(node + 1)) {
                sums[node] += scaled;
            }
        }
        return sums;
    }
}
