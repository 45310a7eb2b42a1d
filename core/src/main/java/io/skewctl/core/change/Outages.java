package io.skewctl.core.change;

import io.skewctl.core.autoscaler.Supply;
import io.skewctl.core.cluster.admission.PodFactory;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.WorkloadKind;
import io.skewctl.core.report.Change;
import io.skewctl.core.report.SimulationReport;
import io.skewctl.core.scheduler.TieBreaker;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plays the losses and the growth that a cluster should get through, each once and as expected, with its autoscaler. */
public final class Outages {
    /** Of more nodes or workloads, only those with the largest requests are tried. */
    private static final int MOST_TRIED = 50;

    private final Snapshot snapshot;
    private final Run run;

    public Outages(ClusterState state, Supply supply) {
        snapshot = state.snapshot();
        run = new Run(state, new PodFactory(snapshot), supply, true, TieBreaker.EXPECTED);
    }

    /** By workload, a clause on how it is left short. So are the results of the other methods. */
    public Stream<Map.Entry<String, String>> ofEachNode(boolean all) {
        return largest(Pod::nodeName, all)
                .filter(name -> run.cluster.placement().nodes().numberOf(name) >= 0)
                .flatMap(name ->
                        failing("losing the node " + name, node -> node.name().equals(name)));
    }

    public Stream<Map.Entry<String, String>> ofEachZone() {
        return snapshot.nodes().stream()
                .map(Node::zone)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .flatMap(zone -> failing("losing the zone " + zone, node -> zone.equals(node.zone())));
    }

    public Stream<Map.Entry<String, String>> ofEachRollout(boolean all) {
        return largest(snapshot::workloadOf, all)
                .filter(id ->
                        snapshot.controllers().containsKey(id) && (WorkloadKind.of(id) != null || id.is("StatefulSet")))
                .flatMap(id -> shortAfter("a rollout of " + id.path(), new WorkloadEdit.RestartEach(List.of(id))));
    }

    public Stream<Map.Entry<String, String>> ofHpaMax() {
        return snapshot.namespaces().values().stream()
                        .allMatch(each -> each.horizontalAutoscalers().isEmpty())
                ? Stream.empty()
                : shortAfter(
                        "scaling every HPA to its maximum",
                        new WorkloadEdit.HpaMax(Change.of(Change.Kind.HPA_MAX), /* asked= */ false));
    }

    private <T extends Comparable<T>> Stream<T> largest(Function<Pod, T> group, boolean all) {
        Map<T, Long> cpu = snapshot.pods().stream()
                .filter(pod -> !pod.isNodeBound() && !pod.isFinished() && !pod.isWaiting())
                .collect(Collectors.groupingBy(
                        group,
                        TreeMap::new,
                        Collectors.summingLong(
                                pod -> pod.spec().demand().requests().cpu())));
        return cpu.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue()))
                .limit(all ? Long.MAX_VALUE : MOST_TRIED)
                .map(Map.Entry::getKey);
    }

    private Stream<Map.Entry<String, String>> failing(String event, Predicate<Node> lost) {
        return shortAfter(
                event,
                new NodeEdit.Fail(
                        cluster -> cluster.nodes().stream().filter(lost).toList()));
    }

    private Stream<Map.Entry<String, String>> shortAfter(String event, Edit edit) {
        return run
                .trial(
                        edit,
                        trial -> trial.workloads().keySet().stream()
                                .filter(workload -> trial.outcomeOf(workload) != SimulationReport.Outcome.DONE
                                        && !mayWait(trial, workload))
                                .map(workload -> Map.entry(
                                        workload.path(),
                                        event + " would leave " + workload.path()
                                                + (trial.outcomeOf(workload) == SimulationReport.Outcome.STUCK
                                                        ? " stuck"
                                                        : " short of pods")))
                                .toList())
                .stream();
    }

    /** A DaemonSet shrinks with its nodes, and placeholders are there to give way. */
    private static boolean mayWait(Run trial, Owner workload) {
        return workload.is("DaemonSet")
                || trial.cluster.workloads().podsOfWorkload(workload).stream()
                        .anyMatch(pod -> pod.podClass().spec().isPlaceholder());
    }
}
