package io.skewctl.core.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** Which pods run on which nodes of a generated cluster. The same shape and size give the same layout. */
final class Layout {
    static final int PENDING_PODS = 40;
    static final int TOO_LARGE_PODS = 500;

    private static final int ZONES = 3;
    private static final int PODS_A_NODE = 30;
    private static final int PODS_A_CROWDED_NODE = 84;
    private static final List<String> DAEMONS = List.of("cni", "log-shipper", "node-exporter");
    private static final int[] MILLICORES = {50, 100, 100, 200, 250, 250, 500, 750};
    private static final int[] MEBIBYTES = {256, 512, 512, 1024, 1024, 2048};
    private static final int[] REPLICAS = {2, 3, 3, 6, 6, 12, 12, 24, 48, 90};
    private static final Type LARGE = new Type("m7g.4xlarge", "arm64", 16, 64, 110, 15890, 58996);
    private static final Type SMALL = new Type("m7g.2xlarge", "arm64", 8, 32, 58, 7910, 29258);
    private static final Type LARGE_X86 = new Type("m6i.4xlarge", "amd64", 16, 64, 110, 15890, 58996);

    final Shape shape;
    final List<Pool> pools = new ArrayList<>();
    final List<Host> hosts = new ArrayList<>();
    final List<Workload> workloads = new ArrayList<>();
    private final Random random = new Random(1);

    enum Shape {
        /** A tenth of the nodes hold three and a half times the pods of the others. */
        CROWDED,
        /** The same, with large pods that wait for room on a node. */
        PENDING,
        /** Half of the CPU is requested. */
        HALF_EMPTY,
        /** Four large Karpenter pools that are three quarters full, and many of two nodes that one could replace. */
        POOLS,
        /** Half-full nodes of StatefulSet pods, each with a zonal volume, under an attach limit. */
        STATEFUL,
        /** The same with two volumes for each pod, so that a node runs out of attachments before CPU. */
        ATTACH_LIMIT,
        /** Half-full nodes, a tenth of them fuller, and Pending pods of many sizes that no node has room for. */
        TOO_LARGE,
        /** The same with a priority that lets each Pending pod preempt. */
        PREEMPTING,
        /** Half-full nodes of one NodePool that allows any instance type. */
        OPEN_POOL,
        /** The same on arm64, which has fewer types to choose from. */
        OPEN_POOL_ARM,
        /** Half-full nodes on which each workload has one pod, and a size of its own. */
        OWN_SIZES;

        boolean hasLargePods() {
            return this == TOO_LARGE || this == PREEMPTING;
        }

        boolean isOpenPool() {
            return this == OPEN_POOL || this == OPEN_POOL_ARM;
        }

        /** The names of the volumeClaimTemplates, if the workloads are StatefulSets. */
        List<String> claims() {
            return switch (this) {
                case STATEFUL -> List.of("data");
                case ATTACH_LIMIT -> List.of("data", "log");
                default -> List.of();
            };
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    enum Rule {
        NONE,
        SPREAD,
        APART,
        DAEMON
    }

    /** {@code cpu} and {@code memory} are allocatable, in millicores and MiB as everywhere here. */
    record Type(String name, String arch, int cores, int gibibytes, int slots, int cpu, int memory) {}

    record Pool(String name, Type type, boolean karpenter, boolean dedicated) {}

    record Host(int number, Pool pool, int zone, List<Workload> pods) {
        boolean fits(Workload pod) {
            return pod.cpu + pods.stream().mapToInt(other -> other.cpu).sum()
                            <= pool.type().cpu()
                    && pod.memory
                                    + pods.stream()
                                            .mapToInt(other -> other.memory)
                                            .sum()
                            <= pool.type().memory()
                    && (pod.rule != Rule.APART || !pods.contains(pod));
        }
    }

    static final class Workload {
        final String name;
        final Pool pool;
        final Rule rule;
        final int cpu;
        final int memory;
        final List<Host> hosts = new ArrayList<>();

        Workload(String name, Pool pool, Rule rule, int cpu, int memory) {
            this.name = name;
            this.pool = pool;
            this.rule = rule;
            this.cpu = cpu;
            this.memory = memory;
        }

        /** Such a workload has one pod, which is on no node. */
        boolean isPending() {
            return hosts.isEmpty();
        }

        private void runOn(Host host) {
            hosts.add(host);
            host.pods().add(this);
        }
    }

    Layout(Shape shape, int nodes) {
        this.shape = shape;
        boolean karpenter = shape == Shape.POOLS || shape.isOpenPool();
        Type type = shape == Shape.OPEN_POOL ? LARGE_X86 : LARGE;
        int dedicated = shape == Shape.POOLS ? nodes / 50 : 0;
        int general = shape == Shape.POOLS ? 4 : 1;
        int rest = nodes - 2 * dedicated;
        for (int i = 0; i < general; i++) {
            addPool(new Pool("general-" + i, type, karpenter, false), (rest + i) / general, ZONES);
        }
        for (int i = 0; i < dedicated; i++) {
            addPool(new Pool("team-" + i, SMALL, true, true), 2, 1);
        }
        for (String name : DAEMONS) {
            Workload daemon = new Workload(name, pools.get(0), Rule.DAEMON, 100, 128);
            hosts.forEach(daemon::runOn);
            workloads.add(daemon);
        }
        for (Pool pool : pools) {
            List<Host> members =
                    hosts.stream().filter(host -> host.pool().equals(pool)).toList();
            if (pool.dedicated()) {
                Workload large = new Workload(nextName(), pool, Rule.NONE, 3000, 24_000);
                members.forEach(large::runOn);
                workloads.add(large);
            } else {
                fill(pool, members, shape);
            }
        }
        for (int i = 0; shape == Shape.PENDING && i < PENDING_PODS; i++) {
            // Only an all but empty node could take it, so it contends for room throughout a plan.
            workloads.add(new Workload(nextName(), pools.get(0), Rule.NONE, 15_000, 1024));
        }
        for (int i = 0; shape.hasLargePods() && i < TOO_LARGE_PODS; i++) {
            // An empty node could take the smaller ones, and none the larger.
            workloads.add(new Workload(nextName(), pools.get(0), Rule.NONE, 12_000 + 10 * i, 1024));
        }
    }

    private void addPool(Pool pool, int size, int zones) {
        pools.add(pool);
        for (int i = 0; i < size; i++) {
            hosts.add(new Host(hosts.size(), pool, (pools.size() + i % zones) % ZONES, new ArrayList<>()));
        }
    }

    private String nextName() {
        return String.format(Locale.ROOT, "app-%05d", workloads.size());
    }

    /** Deals workloads into each zone's shuffled vacancies, until few are left that anything fits. */
    private void fill(Pool pool, List<Host> members, Shape shape) {
        List<List<Host>> vacancies =
                Stream.<List<Host>>generate(ArrayList::new).limit(ZONES).toList();
        members.forEach(host ->
                vacancies.get(host.zone()).addAll(Collections.nCopies(podsOn(host, shape) - DAEMONS.size(), host)));
        vacancies.forEach(zone -> Collections.shuffle(zone, random));
        double scale = switch (shape) {
            case CROWDED, PENDING -> 0.5;
            case HALF_EMPTY, OPEN_POOL, OPEN_POOL_ARM -> 1;
            case TOO_LARGE, PREEMPTING, OWN_SIZES -> 1.25;
            case STATEFUL, ATTACH_LIMIT -> 2.3;
            case POOLS -> 1.6;
        };
        for (int misses = 0; misses < 50; ) {
            Rule rule = switch (random.nextInt(6)) {
                case 0 -> Rule.SPREAD;
                case 1 -> Rule.APART;
                default -> Rule.NONE;
            };
            int cpu = (int) (scale * pick(MILLICORES));
            int memory = (int) (scale * pick(MEBIBYTES));
            boolean single = shape == Shape.OWN_SIZES;
            Workload workload = single
                    ? new Workload(
                            nextName(),
                            pool,
                            Rule.NONE,
                            cpu - 50 + random.nextInt(100),
                            memory - 250 + random.nextInt(500))
                    : new Workload(nextName(), pool, rule, cpu, memory);
            // Pods that keep apart must not themselves settle how many nodes a small cluster needs.
            place(
                    workload,
                    single ? 1 : Math.min(pick(REPLICAS), rule == Rule.APART ? members.size() / 4 : Integer.MAX_VALUE),
                    vacancies);
            if (workload.hosts.isEmpty()) {
                misses++;
            } else {
                workloads.add(workload);
            }
        }
    }

    private static int podsOn(Host host, Shape shape) {
        boolean crowded = host.number() % 10 == 0;
        return switch (shape) {
            case HALF_EMPTY, POOLS, OPEN_POOL, OPEN_POOL_ARM -> PODS_A_NODE;
            case CROWDED, PENDING -> crowded ? PODS_A_CROWDED_NODE : (10 * PODS_A_NODE - PODS_A_CROWDED_NODE) / 9;
            case STATEFUL, ATTACH_LIMIT -> 12 + DAEMONS.size();
            case TOO_LARGE, PREEMPTING -> crowded ? 43 : 23;
            case OWN_SIZES -> 25;
        };
    }

    /** Takes the zones in turn and stops at the first that has no room, so the skew between them is at most 1. */
    private void place(Workload workload, int replicas, List<List<Host>> vacancies) {
        int first = random.nextInt(ZONES);
        for (int i = 0; i < replicas; i++) {
            List<Host> zone = vacancies.get((first + i) % ZONES);
            int vacancy = zone.size() - 1;
            while (vacancy >= 0 && !zone.get(vacancy).fits(workload)) {
                vacancy--;
            }
            if (vacancy < 0) {
                return;
            }
            workload.runOn(zone.remove(vacancy));
        }
    }

    private int pick(int[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
