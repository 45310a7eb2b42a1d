package io.skewctl.core.autoscaler;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.model.ClusterAutoscaler;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodeGroup;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.policy.UnknownGroups;
import io.skewctl.core.report.Prose;
import io.skewctl.core.scheduler.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One loop of cluster-autoscaler's scale-up, which grows one group, or one set of similar groups. */
final class GroupScaleUp {
    private static final Pattern OF_A_PLACE = Pattern.compile(
            ".*/(hostname|zone|zone-id|region|nodegroup|nodegroup-name|nodegroup-image|agentpool|gke-nodepool|instance-id|sourceLaunchTemplate\\w+)|agentpool");

    private final Cluster cluster;
    private final Machines machines;
    private final NodeGroups groups;
    private final ClusterAutoscaler settings;
    private final Estimator estimator;

    /** A group that can grow, and the pods that its template takes. */
    private record Taker(NodeGroup group, Node template, Map<PodClass, List<PlacedPod>> pods) {}

    /** {@code similar} begins with the taker's own group. */
    private record Option(Taker taker, List<NodeGroup> similar, Estimator.Estimate estimate) {}

    GroupScaleUp(Cluster cluster, Machines machines, ClusterAutoscaler settings) {
        this.cluster = cluster;
        this.machines = machines;
        this.settings = settings;
        groups = new NodeGroups(settings, cluster.placement(), machines);
        estimator = new Estimator(cluster);
    }

    /** False if no group helps. */
    boolean run() {
        Map<PodClass, List<PlacedPod>> pods = machines.unschedulable()
                .filter(pod -> pod.podClass().priority() >= settings.priorityCutoff())
                .collect(Collectors.groupingBy(PlacedPod::podClass, LinkedHashMap::new, Collectors.toList()));
        if (pods.isEmpty() || groups.isHalted()) {
            return false;
        }
        List<Taker> takers = settings.groups().stream()
                .filter(group -> groups.room(group) > 0)
                .flatMap(group -> taker(group, pods).stream())
                .toList();
        List<Option> options = takers.stream()
                .map(taker -> option(taker, takers))
                .filter(option -> option.estimate().nodes() > 0)
                .toList();
        if (options.isEmpty()) {
            return false;
        }
        for (ClusterAutoscaler.Expander expander : settings.expanders()) {
            double best = options.stream()
                    .mapToDouble(option -> badness(expander, option))
                    .min()
                    .orElseThrow();
            options = options.stream()
                    .filter(option -> badness(expander, option) <= best + 1e-9)
                    .toList();
        }
        return grow(options.get(cluster.workloads().tieBreaker().pick(options.size())));
    }

    private Optional<Taker> taker(NodeGroup group, Map<PodClass, List<PlacedPod>> pods) {
        return groups.templates(group).stream()
                .findFirst()
                .map(Launch::node)
                .filter(template -> roomFor(template) > 0)
                .map(template -> {
                    Map<PodClass, List<PlacedPod>> taken = new LinkedHashMap<>(pods);
                    taken.keySet()
                            .removeAll(
                                    estimator.refusals(template, pods.keySet()).keySet());
                    return new Taker(group, template, taken);
                })
                .filter(taker -> !taker.pods().isEmpty());
    }

    private int roomFor(Node template) {
        return (int) settings.most().amounts().keySet().stream()
                .mapToLong(resource -> groups.roomUnder(resource, template))
                .reduce(machines.room(), Math::min);
    }

    private Option option(Taker taker, List<Taker> all) {
        List<NodeGroup> similar = Stream.concat(
                        Stream.of(taker),
                        all.stream()
                                .filter(other -> settings.balancesSimilarGroups()
                                        && !other.group()
                                                .name()
                                                .equals(taker.group().name())
                                        && areSimilar(taker.template(), other.template())
                                        && other.pods()
                                                .keySet()
                                                .containsAll(taker.pods().keySet())))
                .map(Taker::group)
                .toList();
        int room = Math.min(
                roomFor(taker.template()),
                similar.stream().mapToInt(groups::room).sum());
        machines.work += (long) cluster.placement().waiting().size()
                * (cluster.placement().nodes().size() + SearchBudget.PER_DECISION);
        return new Option(taker, similar, estimator.of(taker.template(), taker.pods(), room));
    }

    private static boolean areSimilar(Node one, Node other) {
        return one.size().cpu() == other.size().cpu()
                && isNear(one.size().memory(), other.size().memory(), 0.015)
                && one.allocatable().amounts().keySet().stream()
                        .allMatch(resource -> isNear(
                                one.allocatable().get(resource),
                                other.allocatable().get(resource),
                                0.05))
                && ownLabels(one).equals(ownLabels(other));
    }

    private static boolean isNear(long one, long other, double share) {
        return Math.abs(one - other) <= share * Math.max(one, other);
    }

    private static Map<String, String> ownLabels(Node node) {
        Map<String, String> labels = new TreeMap<>(node.labels());
        labels.keySet().removeIf(key -> OF_A_PLACE.matcher(key).matches());
        return labels;
    }

    private double badness(ClusterAutoscaler.Expander expander, Option option) {
        Estimator.Estimate estimate = option.estimate();
        Node template = option.taker().template();
        return switch (expander) {
            case RANDOM -> 0;
            case MOST_PODS -> -estimate.pods().size();
            case LEAST_NODES -> estimate.nodes();
            case LEAST_WASTE ->
                -requested(estimate, NodeTable.CPU)
                                / estimate.nodes()
                                / Math.max(1, template.size().cpu())
                        - requested(estimate, NodeTable.MEMORY)
                                / estimate.nodes()
                                / Math.max(1, template.size().memory());
            case PRICE ->
                estimate.nodes()
                        * machines.supply.costOf(List.of(template))
                        / estimate.pods().size();
            case PRIORITY ->
                settings.priorities().descendingMap().entrySet().stream()
                        .filter(priority -> priority.getValue().stream()
                                .anyMatch(pattern -> Pattern.compile(pattern)
                                        .matcher(option.taker().group().name())
                                        .find()))
                        .mapToDouble(priority -> -(double) priority.getKey())
                        .findFirst()
                        .orElse(Double.MAX_VALUE);
        };
    }

    private static double requested(Estimator.Estimate estimate, int resource) {
        return estimate.pods().stream()
                .mapToDouble(pod -> (double) pod.podClass().request(resource))
                .sum();
    }

    /** Each node goes to the smallest of the similar groups, and there to the zones in turn. */
    private boolean grow(Option option) {
        Map<String, Integer> added = new HashMap<>();
        Map<String, List<Launch>> templates = new HashMap<>();
        List<Launch> launches = new ArrayList<>();
        for (int i = 0; i < option.estimate().nodes(); i++) {
            NodeGroup group = option.similar().stream()
                    .filter(each -> added.getOrDefault(each.name(), 0) < groups.room(each))
                    .min(Comparator.comparingInt(each -> groups.size(each) + added.getOrDefault(each.name(), 0)))
                    .orElseThrow();
            List<Launch> zones = templates.computeIfAbsent(group.name(), unused -> groups.templates(group));
            launches.add(zones.get((added.merge(group.name(), 1, Integer::sum) - 1) % zones.size()));
        }
        return machines.launch(launches);
    }

    /** Group by group, once {@link #run} has found that none helps. */
    List<NoNode> whyNoNode(PodClass pod) {
        if (pod.spec().priority() < settings.priorityCutoff()) {
            return List.of(new NoNode(
                    "Its priority is below " + settings.priorityCutoff()
                            + ", so cluster-autoscaler adds no node for it",
                    "Raise its priority, if it should get one.",
                    NoNode.Closeness.AT_LIMIT));
        }
        if (groups.isHalted()) {
            return List.of(new NoNode(
                    "cluster-autoscaler stops while so many nodes are not Ready", "", NoNode.Closeness.AT_LIMIT));
        }
        return settings.groups().stream().map(group -> whyNoNode(pod, group)).toList();
    }

    private NoNode whyNoNode(PodClass pod, NodeGroup group) {
        String name = "The node group " + group.name();
        List<Launch> templates = groups.templates(group);
        if (templates.isEmpty()) {
            return group.members().isEmpty()
                    ? new NoNode(
                            name + " has no node, so its shape is not known",
                            UnknownGroups.advice(List.of(group)),
                            NoNode.Closeness.UNKNOWN)
                    : new NoNode(name + " is in a zone that is down", "", NoNode.Closeness.WRONG_LABELS);
        }
        Node template = templates.get(0).node();
        Refusal refusal = estimator.refusals(template, List.of(pod)).get(pod);
        if (refusal != null) {
            NoNode.Closeness closeness = switch (refusal.plugin()) {
                case "NodeAffinity" -> NoNode.Closeness.WRONG_LABELS;
                case "TaintToleration" -> NoNode.Closeness.TAINTED;
                case "NodeResourcesFit" -> NoNode.Closeness.TOO_SMALL;
                default -> NoNode.Closeness.TOPOLOGY;
            };
            return new NoNode(
                    "A new node of the group " + group.name() + " would refuse it ("
                            + refusal.reasons().get(0) + ")",
                    "Add a node group that suits the pod, or change what it asks for.",
                    closeness);
        }
        if (group.max() == null) {
            return new NoNode(
                    name + " would take it, but its maximum is not known",
                    UnknownGroups.advice(List.of(group)),
                    NoNode.Closeness.UNKNOWN);
        }
        if (group.backedOff()) {
            return new NoNode(
                    name + " is unhealthy, or backing off after a failed scale-up",
                    "See its entry in the ConfigMap cluster-autoscaler-status.",
                    NoNode.Closeness.AT_LIMIT);
        }
        if (groups.room(group) == 0) {
            return new NoNode(
                    name + " is at its maximum of " + Prose.count(group.max(), "node"),
                    "Raise the max of the node group " + group.name() + ".",
                    NoNode.Closeness.AT_LIMIT);
        }
        return new NoNode(
                name + " would take the cluster beyond its limits",
                "Raise --max-nodes-total, --cores-total or --memory-total.",
                NoNode.Closeness.AT_LIMIT);
    }
}
