package io.skewctl.core.scheduler;

import io.skewctl.core.model.Quantity;
import io.skewctl.core.model.Resources;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Shape;
import io.skewctl.core.policy.SchedulerConfig;
import io.skewctl.core.report.Check;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Filters on free room, and scores on how full the pod would leave the node. It never scores the pod count. */
final class NodeResourcesFit implements Filter, Scorer {
    private final Placement placement;
    private final NodeTable nodes;
    private final SchedulerConfig.Fit args;
    private final Map<Shape, Check> checks = new HashMap<>();
    private final Map<Shape, ScoredResource[]> scored = new HashMap<>();

    NodeResourcesFit(Placement placement, SchedulerConfig.Fit args) {
        this.placement = placement;
        nodes = placement.nodes();
        this.args = args;
    }

    @Override
    public Check check(Shape pod) {
        return checks.computeIfAbsent(pod, this::roomFor);
    }

    private Check roomFor(Shape pod) {
        int[] asked = IntStream.range(0, nodes.resources().size())
                .filter(resource -> pod.request(resource) > 0
                        && !isIgnored(nodes.resources().get(resource)))
                .toArray();
        return new Room(pod, asked);
    }

    private boolean isIgnored(String resource) {
        return Resources.isExtended(resource)
                && (args.ignoredResources().contains(resource)
                        || args.ignoredResourceGroups().contains(resource.substring(0, resource.indexOf('/'))));
    }

    private final class Room implements Check {
        private final Shape pod;
        private final int[] asked;

        Room(Shape pod, int[] asked) {
            this.pod = pod;
            this.asked = asked;
        }

        @Override
        public boolean passes(int node) {
            return lacking(node).findAny().isEmpty();
        }

        @Override
        public void retain(BitSet candidates) {
            long[] lacking = new long[nodes.size() / Long.SIZE + 1];
            for (int resource : asked) {
                long request = pod.request(resource);
                long[] allocatable = nodes.allocatable(resource);
                long[] requested = placement.requested(resource);
                for (int node = 0; node < allocatable.length; node++) {
                    lacking[node / Long.SIZE] |= (request > allocatable[node] - requested[node] ? 1L : 0L) << node;
                }
            }
            candidates.andNot(BitSet.valueOf(lacking));
        }

        @Override
        public List<String> reasons(int node) {
            return lacking(node).mapToObj(resource -> reason(resource, node)).toList();
        }

        private String reason(int resource, int node) {
            if (resource == NodeTable.PODS) {
                return "has no pod slot: " + placement.requested(resource)[node] + " of "
                        + nodes.allocatable(resource)[node] + " taken";
            }
            String name = nodes.resources().get(resource);
            return "needs " + Quantity.format(name, pod.request(resource)) + " " + name + ", "
                    + Quantity.format(name, Math.max(0, placement.free(resource, node))) + " free";
        }

        @Override
        public boolean curable(int node) {
            return lacking(node).allMatch(resource -> pod.request(resource) <= nodes.allocatable(resource)[node]);
        }

        private IntStream lacking(int node) {
            return Arrays.stream(asked).filter(resource -> pod.request(resource) > placement.free(resource, node));
        }
    }

    @Override
    public Scoring scoring(Shape pod) {
        ScoredResource[] resources = scored.computeIfAbsent(
                pod, unused -> ScoredResource.of(placement, args.resources().keySet(), pod, true));
        return candidates -> score(resources, candidates);
    }

    private int[] score(ScoredResource[] resources, int[] candidates) {
        boolean ratio = args.strategy() == SchedulerConfig.Strategy.REQUESTED_TO_CAPACITY_RATIO;
        int[] sums = new int[candidates.length];
        int[] weights = new int[candidates.length];
        for (ScoredResource resource : resources) {
            int weight = args.resources().getOrDefault(resource.name(), 1);
            for (int i = 0; i < candidates.length; i++) {
                long allocatable = resource.allocatable()[candidates[i]];
                if (allocatable > 0) {
                    int score = score(resource.usedWith(1, candidates[i]), allocatable);
                    sums[i] += score * weight;
                    weights[i] += ratio && score == 0 ? 0 : weight;
                }
            }
        }
        for (int i = 0; i < sums.length; i++) {
            if (weights[i] > 0) {
                sums[i] = ratio ? (int) Math.round((double) sums[i] / weights[i]) : sums[i] / weights[i];
            }
        }
        return sums;
    }

    private int score(long requested, long allocatable) {
        return switch (args.strategy()) {
            case LEAST_ALLOCATED -> (int) ((allocatable - requested) * MAX_SCORE / allocatable);
            case MOST_ALLOCATED -> (int) (requested * MAX_SCORE / allocatable);
            case REQUESTED_TO_CAPACITY_RATIO -> shaped((int) (requested * MAX_SCORE / allocatable));
        };
    }

    private int shaped(int utilization) {
        SchedulerConfig.Point left = args.shape().get(0);
        for (SchedulerConfig.Point right : args.shape()) {
            if (utilization <= right.utilization()) {
                int run = right.utilization() - left.utilization();
                int rise = 10 * (right.score() - left.score());
                return 10 * left.score() + (run == 0 ? 0 : rise * (utilization - left.utilization()) / run);
            }
            left = right;
        }
        return 10 * left.score();
    }
}
