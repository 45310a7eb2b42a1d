package io.skewctl.core.scheduler;

import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.model.Resources;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Filters on free room, and scores on how full the pod would leave the node. It never scores the pod count. */
final class NodeResourcesFit implements Filter, Scorer {
    static final String NAME = "NodeResourcesFit";

    private final Placement placement;
    private final NodeTable nodes;
    private final SchedulerConfig.Fit args;
    private final KubeVersion version;
    private final Map<List<Long>, ResourceCheck> rooms = new HashMap<>();
    private final ScoreCache cache;

    /** Scratch space for one scoring. */
    private final int[] totalWeights;

    NodeResourcesFit(Placement placement, SchedulerConfig.Fit args, KubeVersion version) {
        this.placement = placement;
        this.version = version;
        nodes = placement.nodes();
        this.args = args;
        cache = new ScoreCache(placement);
        totalWeights = new int[nodes.size()];
    }

    /** Whether the score prefers full nodes. */
    static boolean packs(SchedulerConfig.Fit args) {
        return switch (args.strategy()) {
            case LEAST_ALLOCATED -> false;
            case MOST_ALLOCATED -> true;
            case REQUESTED_TO_CAPACITY_RATIO ->
                args.shape().stream()
                        .anyMatch(point -> point.score() > args.shape().get(0).score());
        };
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String advice() {
        return "Lower the requests, free some room, or add a node that is large enough.";
    }

    @Override
    public boolean refusesForLackOfRoom() {
        return true;
    }

    @Override
    public FilterDependencies dependencies(PodClass pod) {
        return FilterDependencies.NONE;
    }

    @Override
    public PackingRules packingRules(PodClass pod) {
        return PackingRules.NONE;
    }

    @Override
    public boolean checkLasts(PodClass pod) {
        return true;
    }

    @Override
    public ResourceCheck check(PodClass pod) {
        List<Long> size = new ArrayList<>();
        for (int resource = 0; resource < nodes.resources().size(); resource++) {
            size.add(isChecked(pod, resource) ? pod.request(resource) : ResourceCheck.UNCHECKED);
        }
        return rooms.computeIfAbsent(
                size, unused -> new ResourceCheck(placement, size, rooms.size() < ScoreCache.MOST_SIZES));
    }

    /** Before 1.27, a pod that asked for anything was checked for CPU, memory and ephemeral storage alike. */
    private boolean isChecked(PodClass pod, int resource) {
        String name = nodes.resources().get(resource);
        if (pod.request(resource) > 0) {
            return !isIgnored(name);
        }
        return !version.atLeast(27)
                && Resources.isBasic(name)
                && pod.spec().demand().requests().amounts().values().stream().anyMatch(amount -> amount > 0);
    }

    private boolean isIgnored(String resource) {
        return Resources.isExtended(resource)
                && (args.ignoredResources().contains(resource)
                        || args.ignoredResourceGroups().contains(resource.substring(0, resource.indexOf('/'))));
    }

    @Override
    public boolean scoringLasts(PodClass pod) {
        return true;
    }

    @Override
    public Scoring scoring(PodClass pod) {
        ScoredResource[] resources =
                ScoredResource.of(placement, args.resources().keySet(), pod, true, version);
        int[] weights = new int[resources.length];
        Arrays.setAll(weights, i -> args.resources().getOrDefault(resources[i].name(), 1));
        return cache.of(resources, found -> score(resources, weights, found));
    }

    private int[] score(ScoredResource[] resources, int[] weights, int[] found) {
        boolean ratio = args.strategy() == SchedulerConfig.Strategy.REQUESTED_TO_CAPACITY_RATIO;
        int[] sums = new int[found.length];
        Arrays.fill(totalWeights, 0, found.length, 0);
        for (int i = 0; i < resources.length; i++) {
            add(resources[i], weights[i], ratio, found, sums);
        }
        for (int at = 0; at < found.length; at++) {
            int total = totalWeights[at];
            sums[at] = total == 0 ? 0 : ratio ? (int) Math.round((double) sums[at] / total) : sums[at] / total;
        }
        return sums;
    }

    private void add(ScoredResource resource, int weight, boolean skipsZero, int[] found, int[] sums) {
        for (int at = 0; at < found.length; at++) {
            long allocatable = resource.allocatable()[found[at]];
            if (allocatable > 0) {
                int score = score(resource.usedWith(1, found[at]), allocatable);
                sums[at] += score * weight;
                totalWeights[at] += skipsZero && score == 0 ? 0 : weight;
            }
        }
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
