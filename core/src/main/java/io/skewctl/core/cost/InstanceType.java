package io.skewctl.core.cost;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.model.Node;
import io.skewctl.core.model.Resources;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a node of one type would register with.
 *
 * @param labels those that follow from the type
 * @param arch null when nothing says
 * @param estimated no live node has the type, so {@code allocatable} is worked out from its nominal size
 */
record InstanceType(
        String name,
        Resources capacity,
        Resources allocatable,
        Map<String, String> labels,
        @Nullable String arch,
        boolean estimated) {
    private static final String AWS = "karpenter.k8s.aws/instance-";
    private static final List<String> TYPE_LABELS = List.of(
            AWS,
            "karpenter.azure.com/sku-",
            "cloud.google.com/machine-family",
            "cloud.google.com/gke-accelerator",
            "nvidia.com/",
            "feature.node.kubernetes.io/",
            Node.INSTANCE_TYPE,
            "beta.kubernetes.io/instance-type");
    private static final Pattern AWS_NAME = Pattern.compile("(([a-z]+)(\\d+)([a-z-]*))\\.([a-z0-9-]+)");
    private static final long MIB = 1 << 20;

    static boolean isTypeLabel(String key) {
        return TYPE_LABELS.stream().anyMatch(key::startsWith);
    }

    /** A trimmed snapshot may give only a node's allocatable, which then stands in. */
    static Resources capacityOf(Node node) {
        return node.capacity().cpu() > 0 ? node.capacity() : node.allocatable();
    }

    static InstanceType of(Node live) {
        Map<String, String> labels = new TreeMap<>(live.labels());
        labels.keySet().removeIf(key -> !isTypeLabel(key));

        return new InstanceType(
                requireNonNull(live.instanceType()),
                capacityOf(live),
                live.allocatable(),
                labels,
                live.labels().get(Node.ARCH),
                false);
    }

    /** Takes off what EKS reserves by default. The disk, and the pod limit unless listed, are those of {@code peer}. */
    static InstanceType of(Catalog.Row row, Node peer) {
        long pods = row.maxPods() != null ? row.maxPods() : peer.allocatable().pods();
        Map<String, String> labels = new TreeMap<>(Map.of(Node.INSTANCE_TYPE, row.instanceType()));
        String arch = row.arch();
        Matcher aws = AWS_NAME.matcher(row.instanceType());
        if (aws.matches()) {
            arch = arch != null
                    ? arch
                    : aws.group(4).startsWith("g") || aws.group(1).equals("a1") ? "arm64" : "amd64";
            if (peer.labels().containsKey(Node.KARPENTER_POOL)) {
                labels.putAll(Map.of(
                        AWS + "family",
                        aws.group(1),
                        AWS + "category",
                        aws.group(2),
                        AWS + "generation",
                        aws.group(3),
                        AWS + "size",
                        aws.group(5),
                        AWS + "cpu",
                        Long.toString(row.milliCpu() / 1000),
                        AWS + "memory",
                        Long.toString(row.memoryBytes() / MIB)));
            }
        }
        long nominal = row.memoryBytes() / MIB - ("arm64".equals(arch) ? 64 : 0);
        long memory = nominal - (long) Math.ceil(0.075 * nominal);
        Map<String, Long> capacity = new TreeMap<>(
                Map.of(Resources.CPU, row.milliCpu(), Resources.MEMORY, memory * MIB, Resources.PODS, pods));
        capacity.put(Resources.EPHEMERAL_STORAGE, peer.allocatable().get(Resources.EPHEMERAL_STORAGE));
        capacity.put("nvidia.com/gpu", (long) row.gpus());
        capacity.values().removeIf(amount -> amount == 0);
        Map<String, Long> allocatable = new TreeMap<>(capacity);
        allocatable.put(Resources.CPU, row.milliCpu() - reservedCpu(row.milliCpu()));
        allocatable.put(Resources.MEMORY, Math.max(0, memory - reservedMebibytes(pods)) * MIB);
        return new InstanceType(
                row.instanceType(), Resources.of(capacity), Resources.of(allocatable), labels, arch, true);
    }

    /** The kubelet's share, which grows with the pod limit, and the eviction threshold. */
    private static long reservedMebibytes(long pods) {
        return 255 + 11 * pods + 100;
    }

    /** 6% of the first core, 1% of the second, 0.5% of the next two and 0.25% of the rest. */
    private static long reservedCpu(long millis) {
        double reserved = 0.0025 * millis
                + 0.0025 * Math.min(millis, 4000)
                + 0.005 * Math.min(millis, 2000)
                + 0.05 * Math.min(millis, 1000);
        return Math.round(reserved);
    }
}
