package io.skewctl.core.analysis;

import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Severity;
import io.skewctl.core.scheduler.Feasibility;
import io.skewctl.core.scheduler.Preemption;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Platform and DaemonSet pods that have no node, such as an API server behind applications on its master. */
final class BlockedCriticalPod implements Rule {
    /** Naming the pods in the way is a trial on each node; a few nodes make the point. */
    private static final int MOST_TRIALS = 10;

    private static final Set<String> ROOM_FILTERS = Set.of("NodeResourcesFit", "NodePorts");

    /** The pods that fill a node, and the fewest of them whose leaving lets the blocked pod in. */
    private record Blockage(int node, List<Replica> occupants, List<Replica> enough) {}

    @Override
    public List<Finding> find(Survey survey) {
        if (survey.waits.isEmpty()) {
            return List.of();
        }
        Preemption preemption = new Preemption(survey.scheduler);
        return survey.waits.stream()
                .filter(wait -> survey.roles.isPlatform(wait.lead().pod()))
                .map(wait -> finding(survey, preemption, wait))
                .toList();
    }

    private static Finding finding(Survey survey, Preemption preemption, Wait wait) {
        Pod pod = wait.lead().pod();
        List<Integer> homes = homes(survey, wait);
        Optional<Blockage> blockage = wait.fits().isEmpty() && pod.status().nominatedNodeName() == null
                ? homes.stream()
                        .limit(MOST_TRIALS)
                        .flatMap(node -> blockage(survey, preemption, wait, node).stream())
                        .min(Comparator.comparingInt(found -> found.enough().size()))
                : Optional.empty();
        Advice advice = blockage.map(found -> inItsWay(survey, wait, found).and(priority(preemption, wait, found)))
                .orElseGet(() -> WaitCause.explain(survey, wait));
        boolean crowdedOut = blockage.isPresent() || wait.isHeldByUnseenPods(survey);
        if (crowdedOut) {
            int node = blockage.map(Blockage::node).orElseGet(() -> homes.get(0));
            advice = (blockage.isPresent() ? advice : advice.and(unseenPriority(pod))).and(protect(survey, node));
        }
        // A spare replica that the cluster is too small for harms nothing yet.
        boolean harmed = crowdedOut || pod.isNodeBound() || wait.isOutage(survey);
        Severity lasting = harmed ? Severity.CRITICAL : Severity.WARNING;
        return advice.finding(
                "blocked-critical-pod",
                wait.subject().id(),
                wait.isPassing(survey) ? Severity.INFO : lasting,
                survey.names(pod.isNodeBound() ? pinned(wait) : homes),
                Survey.ids(wait.pods()),
                wait.metric(),
                wait.message());
    }

    /** Where the lead must run: the nodes that lack nothing but room, or else all that suit it. */
    private static List<Integer> homes(Survey survey, Wait wait) {
        if (!wait.fits().isEmpty()) {
            return wait.fits().stream().boxed().toList();
        }
        Feasibility feasibility = survey.scheduler.filter(wait.lead().shape());
        BitSet suitable = survey.scheduler.suitableNow(wait.lead().shape());
        List<Integer> shortOfRoom = suitable.stream()
                .filter(node -> feasibility.refusals(node).stream()
                        .allMatch(refusal -> refusal.curable() && ROOM_FILTERS.contains(refusal.plugin())))
                .boxed()
                .toList();
        return shortOfRoom.isEmpty() ? suitable.stream().boxed().toList() : shortOfRoom;
    }

    private static List<Integer> pinned(Wait wait) {
        BitSet pinned = new BitSet();
        wait.pods().forEach(pod -> pinned.or(pod.shape().allowed()));
        return pinned.stream().boxed().toList();
    }

    /** Blames applications if their leaving is enough, and other platform pods only otherwise. */
    private static Optional<Blockage> blockage(Survey survey, Preemption preemption, Wait wait, int node) {
        List<Replica> others = survey.movableOn(List.of(node)).stream()
                .filter(pod -> !survey.subjectOf(pod).equals(wait.subject()))
                .sorted(Comparator.comparingInt(BlockedCriticalPod::priorityOf).reversed())
                .toList();
        List<Replica> applications = others.stream()
                .filter(pod -> !survey.roles.isPlatform(pod.pod()))
                .toList();
        return Stream.of(applications, others)
                .map(pods ->
                        new Blockage(node, pods, preemption.inTheWay(wait.lead().shape(), node, pods)))
                .filter(found -> !found.enough().isEmpty())
                .findFirst();
    }

    private static Advice inItsWay(Survey survey, Wait wait, Blockage blockage) {
        String reasons = survey.scheduler.filter(wait.lead().shape()).refusals(blockage.node()).stream()
                .flatMap(refusal -> refusal.reasons().stream())
                .collect(Collectors.joining("; "));
        int occupants = blockage.occupants().size();
        return new Advice(
                Prose.sentences(
                        survey.nodes.name(blockage.node()) + " refuses it: " + reasons + ".",
                        Prose.count(occupants, "pod") + Prose.agree(occupants, " is", " are") + " in its way there: "
                                + Prose.list(Survey.ids(blockage.occupants())) + ".",
                        blockage.enough().size() < occupants
                                ? "It would fit without " + Prose.list(Survey.ids(blockage.enough())) + "."
                                : ""),
                "");
    }

    private static Advice priority(Preemption preemption, Wait wait, Blockage blockage) {
        Pod pod = wait.lead().pod();
        BitSet node = new BitSet();
        node.set(blockage.node());
        String own = "Its priority of " + pod.spec().priority();
        if (preemption.options(wait.lead().shape(), node).length > 0) {
            return new Advice(
                    own + " lets it preempt enough of them, so kube-scheduler should soon delete some.",
                    "If it stays Pending, check that kube-scheduler is running.",
                    Remedies.events(pod));
        }
        if (!pod.spec().mayPreempt()) {
            return neverPreempts(pod);
        }
        int theirs = blockage.enough().stream()
                .mapToInt(BlockedCriticalPod::priorityOf)
                .max()
                .orElseThrow();
        return new Advice(own + " is no higher than theirs (" + theirs + "), so it cannot preempt them.", "")
                .and(raise(pod, theirs));
    }

    private static Advice unseenPriority(Pod pod) {
        if (!pod.spec().mayPreempt()) {
            return neverPreempts(pod);
        }
        int priority = pod.spec().priority();
        return new Advice("Its priority of " + priority + " lets it preempt only pods below that.", "")
                .and(raise(pod, priority));
    }

    private static Advice neverPreempts(Pod pod) {
        return new Advice("It has preemptionPolicy: Never, so it cannot preempt them.", "").and(raise(pod, 0));
    }

    /** No class is above the built-in ones. */
    private static Advice raise(Pod pod, int toBeat) {
        return toBeat >= PodSpec.SYSTEM_CRITICAL
                ? new Advice("", "")
                : new Advice(
                        "",
                        "Give it a PriorityClass, so that cluster components go first.",
                        Remedies.priorityClass(pod.isNodeBound()));
    }

    private static Advice protect(Survey survey, int node) {
        return ReservedNodes.purposeOf(survey.nodes.get(node))
                .filter(purpose -> survey.reserved.hasOthers() && survey.reserved.isUntainted(node))
                .map(survey.reserved::closing)
                .orElseGet(() -> new Advice("", "`skewctl plan --goal roles` looks for evictions that make room now."));
    }

    private static int priorityOf(Replica pod) {
        return pod.shape().spec().priority();
    }
}
