package io.skewctl.core.bench;

import io.skewctl.core.model.Node;
import io.skewctl.core.testing.ClusterBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded clusters of one NodePool with four instance types in three zones, a third to a half full. */
final class MixedClusters {
    private static final List<Type> TYPES = List.of(
            new Type("m5.xlarge", 3920, 14162),
            new Type("m5.2xlarge", 7910, 29317),
            new Type("c5.2xlarge", 7910, 14162),
            new Type("r5.xlarge", 3920, 29317));
    private static final int ZONES = 3;
    private static final int MAX_PODS = 58;
    private static final int[] MILLICORES = {100, 100, 250, 250, 500, 500, 1000, 2000};
    private static final int[] MEBIBYTES_PER_MILLICORE = {1, 2, 4, 6};

    private final Random random;
    private final ClusterBuilder cluster = new ClusterBuilder();
    private final List<Host> hosts = new ArrayList<>();

    /** With its allocatable millicores and MiB. */
    private record Type(String name, int cpu, int memory) {}

    private static final class Host {
        final String name;
        final int zone;
        int cpu;
        int memory;
        int pods = MAX_PODS - 1;

        Host(String name, int zone, Type type) {
            this.name = name;
            this.zone = zone;
            cpu = type.cpu() - 100;
            memory = type.memory() - 128;
        }
    }

    private MixedClusters(long seed) {
        // The first values of neighbouring seeds are alike.
        random = new Random(new Random(seed).nextLong());
    }

    static ClusterBuilder of(long seed, int nodes) {
        return new MixedClusters(seed).build(nodes);
    }

    private ClusterBuilder build(int nodes) {
        IntStream.range(0, nodes).forEach(this::addNode);
        cluster.daemonSet(
                "kube-system/agent",
                p -> p.requests("100m", "128Mi")
                        .on(hosts.stream().map(host -> host.name).toArray(String[]::new)));
        double leftFree = freeCpu() * (0.5 + 0.2 * random.nextDouble());
        for (int app = 0; freeCpu() > leftFree; app++) {
            addWorkload("app-" + app);
        }
        return cluster.object("""
                apiVersion: karpenter.sh/v1
                kind: NodePool
                metadata: {name: default}
                spec:
                  disruption: {consolidationPolicy: WhenEmptyOrUnderutilized, consolidateAfter: 0s, budgets: [{nodes: 10%}]}
                  template:
                    spec:
                      requirements:
                      - {key: kubernetes.io/arch, operator: In, values: [amd64]}
                      - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
                """);
    }

    private int freeCpu() {
        return hosts.stream().mapToInt(host -> host.cpu).sum();
    }

    private void addNode(int number) {
        Type type = TYPES.get(random.nextInt(TYPES.size()));
        Host host = new Host("node-" + number, number % ZONES, type);
        hosts.add(host);
        cluster.node(
                host.name,
                n -> n.cpu(type.cpu() + "m")
                        .memory(type.memory() + "Mi")
                        .pods(MAX_PODS)
                        .zone("us-east-1" + (char) ('a' + host.zone))
                        .label(Node.INSTANCE_TYPE, type.name())
                        .label(Node.ARCH, "amd64")
                        .label(Node.KARPENTER_POOL, "default")
                        .label("karpenter.sh/capacity-type", "on-demand")
                        .label("karpenter.sh/registered", "true")
                        .label("karpenter.sh/initialized", "true"));
    }

    /** A quarter of the workloads must be spread over zones, a tenth over nodes, and a third have a budget. */
    private void addWorkload(String name) {
        int cpu = MILLICORES[random.nextInt(MILLICORES.length)];
        int memory = cpu * MEBIBYTES_PER_MILLICORE[random.nextInt(MEBIBYTES_PER_MILLICORE.length)];
        int rule = random.nextInt(20);
        boolean spread = rule < 5;
        boolean apart = rule >= 18;
        int replicas = 2 + random.nextInt(apart ? 5 : 9);
        int firstZone = random.nextInt(ZONES);
        List<String> homes = new ArrayList<>();
        for (int replica = 0; replica < replicas; replica++) {
            int zone = (firstZone + replica) % ZONES;
            List<Host> fitting = hosts.stream()
                    .filter(host -> host.cpu >= cpu && host.memory >= memory && host.pods > 0)
                    .filter(host -> (!spread || host.zone == zone) && !(apart && homes.contains(host.name)))
                    .toList();
            if (fitting.isEmpty()) {
                break;
            }
            Host host = fitting.get(random.nextInt(fitting.size()));
            host.cpu -= cpu;
            host.memory -= memory;
            host.pods--;
            homes.add(host.name);
        }
        String selector = "labelSelector: {matchLabels: {app: " + name + "}}";
        cluster.deployment("shop/" + name, p -> {
            p.requests(cpu + "m", memory + "Mi").on(homes.toArray(String[]::new));
            if (spread) {
                p.spec("topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone,"
                        + " whenUnsatisfiable: DoNotSchedule, " + selector + "}]");
            } else if (apart) {
                p.spec("affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
                        + " [{topologyKey: kubernetes.io/hostname, " + selector + "}]}}");
            }
        });
        if (random.nextInt(3) == 0) {
            cluster.budget("shop/" + name, "maxUnavailable: 1");
        }
    }
}
