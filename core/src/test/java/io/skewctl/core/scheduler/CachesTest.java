package io.skewctl.core.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import io.skewctl.core.scheduler.config.SchedulerConfigs;
import io.skewctl.core.testing.ClusterBuilder;
import io.skewctl.core.testing.NodeBuilder;
import io.skewctl.core.testing.RandomChanges;
import io.skewctl.core.testing.RandomClusters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A scheduler that has followed a placement through many changes agrees with one that has never seen it. */
class CachesTest {
    private static final SchedulerConfig CONFIG = SchedulerConfigs.defaults(KubeVersion.DEFAULT);

    @Test
    void throughRandomChangesAndRollBacks() {
        for (int seed = 0; seed < Integer.getInteger("seeds", 40); seed++) {
            compareThroughChanges(RandomClusters.of(seed).snapshot(), List.of(), seed);
        }
    }

    /** Their affinity terms may bear on pods whose checks are already prepared. */
    @Test
    void whilePodsOfNewClassesArrive() {
        for (int seed = 0; seed < Integer.getInteger("seeds", 40); seed++) {
            compareThroughChanges(
                    RandomClusters.of(seed).snapshot(),
                    List.copyOf(RandomClusters.of(seed + 1).snapshot().pods()),
                    seed);
        }
    }

    @Test
    void withSharedAndEphemeralVolumesNearAttachLimits() {
        ClusterBuilder cluster = new ClusterBuilder()
                .object("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: disk,"
                        + " volumeBindingMode: WaitForFirstConsumer}");
        for (int i = 0; i < 4; i++) {
            String node = "n" + i;
            String volumes = "volumes: [{name: a, persistentVolumeClaim: {claimName: v%d}},".formatted(i)
                    + (i == 0
                            ? " {name: b, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: disk}}}}]"
                            : " {name: b, persistentVolumeClaim: {claimName: v%d}}]".formatted(i - 1));
            cluster.node(node)
                    .object("{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: " + node
                            + "}, spec: {drivers: [{name: disk, allocatable: {count: 3}}]}}")
                    .object("{apiVersion: v1, kind: PersistentVolume, metadata: {name: v" + i
                            + "}, spec: {csi: {driver: disk}}}")
                    .object("{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: v" + i
                            + ", namespace: shop}, spec: {volumeName: v" + i + "}, status: {phase: Bound}}")
                    .object("{apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: a" + i
                            + "}, spec: {nodeName: n" + i / 2 + ", attacher: disk, source: {persistentVolumeName: v" + i
                            + "}}}")
                    .deployment("shop/app" + i, p -> p.spec(volumes).on(node));
        }
        for (int seed = 0; seed < Integer.getInteger("seeds", 40); seed++) {
            compareThroughChanges(cluster.snapshot(), List.of(), seed);
        }
    }

    private static void compareThroughChanges(Snapshot snapshot, List<Pod> newcomers, int seed) {
        Placement placement = new Placement(snapshot, List.of(NodeBuilder.spare("new", n -> n.zone("d"))));
        Scheduler old = new Scheduler(placement, CONFIG);
        Random random = new Random(seed);
        RandomChanges changes = new RandomChanges(placement, random);
        List<Integer> marks = new ArrayList<>();
        for (int move = 0; move < 60; move++) {
            marks.add(placement.mark());
            if (random.nextInt(8) == 0) {
                int back = random.nextInt(marks.size());
                placement.rollBack(marks.get(back));
                marks.subList(back, marks.size()).clear();
            } else if (!newcomers.isEmpty() && random.nextInt(4) == 0) {
                Pod newcomer = newcomers.get(random.nextInt(newcomers.size()));
                int[] present = placement.present().stream().toArray();
                if (present.length > 0) {
                    placement.bind(
                            placement.create(newcomer, placement.index().classOf(newcomer)),
                            present[random.nextInt(present.length)]);
                }
            } else {
                changes.makeOne();
            }
            PlacedPod pod = changes.anyPod();
            Scheduler fresh = new Scheduler(placement, CONFIG);
            assertThat(scores(old, pod)).as("seed %d, move %d", seed, move).isEqualTo(scores(fresh, pod));
            assertThat(old.decide(pod.podClass()).feasible())
                    .as("node by node, seed %d, move %d", seed, move)
                    .containsExactlyElementsOf(placement.present().stream()
                            .filter(fresh.filter(pod.podClass())::allows)
                            .boxed()
                            .toList());
        }
    }

    @Test
    void withMoreSizesThanAreRemembered() {
        ClusterBuilder cluster =
                new ClusterBuilder().node("small", n -> n.cpu("505m")).node("large", n -> n.cpu("2"));
        for (int size = 1; size <= ScoreCache.MOST_SIZES + 10; size++) {
            String cpu = size + "m";
            cluster.barePods(
                    "shop/size" + (1000 + size), p -> p.requests(cpu, "1Mi").pending(1));
        }
        Placement placement = new Placement(cluster.snapshot());
        Scheduler old = new Scheduler(placement, CONFIG);

        for (PlacedPod pod : placement.originals()) {
            assertThat(scores(old, pod))
                    .hasSize(pod.podClass().request(NodeTable.CPU) <= 505 ? 2 : 1)
                    .isEqualTo(scores(new Scheduler(placement, CONFIG), pod));
        }
    }

    @Test
    void anOvercommittedNodeRefusesEverySizeBefore127() {
        ClusterBuilder cluster = new ClusterBuilder()
                .node("overcommitted", n -> n.memory("1Gi"))
                .node("empty")
                .barePods("shop/hog", p -> p.requests("1m", "2Gi").on("overcommitted"));
        for (int size = 1; size <= ScoreCache.MOST_SIZES + 10; size++) {
            String cpu = size + "m";
            cluster.barePods("shop/size" + size, p -> p.requests(cpu, "0").pending(1));
        }
        Placement placement = new Placement(cluster.snapshot());
        Scheduler scheduler = new Scheduler(placement, SchedulerConfigs.defaults(new KubeVersion(25)));

        assertThat(placement.originals())
                .filteredOn(pod -> pod.pod().isWaiting())
                .hasSize(ScoreCache.MOST_SIZES + 10)
                .allSatisfy(pod -> assertThat(scores(scheduler, pod))
                        .containsOnlyKeys(placement.nodes().numberOf("empty")));
    }

    private static Map<Integer, Map<String, Integer>> scores(Scheduler scheduler, PlacedPod pod) {
        Decision decision = scheduler.decide(pod.podClass());
        return decision.feasible().boxed().collect(Collectors.toMap(node -> node, decision::scores));
    }
}
