package io.skewctl.core.analysis;

import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.Prose;
import io.skewctl.core.report.RuleInfo;
import io.skewctl.core.report.Severity;
import io.skewctl.core.scheduler.Feasibility;
import io.skewctl.core.scheduler.Preemption;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Platform and DaemonSet pods that have no node, such as an API server behind applications on its master. */
final class BlockedCriticalPod implements Rule {
    /** Finding the pods in the way needs a simulation for each node, so only a few nodes are tried. */
    private static final int MOST_TRIALS = 10;

    /** The pods that fill a node, and the fewest of them whose leaving lets the blocked pod in. */
    private record Blockage(int node, List<PlacedPod> occupants, List<PlacedPod> enough) {}

    @Override
    public RuleInfo info() {
        return RuleInfo.BLOCKED_CRITICAL_POD;
    }

    @Override
    public List<String> requiredKinds() {
        return List.of();
    }

    @Override
    public boolean isUpsetByRollout() {
        return false;
    }

    @Override
    public List<Finding> find(AnalysisContext context) {
        if (context.pendingWorkloads.isEmpty()) {
            return List.of();
        }
        Preemption preemption = new Preemption(context.scheduler);
        return context.pendingWorkloads.stream()
                .filter(pending -> context.roles.isPlatform(pending.sample().pod()))
                .map(pending -> HarmlessPending.finding(context, info(), pending)
                        .orElseGet(() -> finding(context, preemption, pending)))
                .toList();
    }

    private static Finding finding(AnalysisContext context, Preemption preemption, PendingWorkload pending) {
        Pod pod = pending.sample().pod();
        List<Integer> homes = homes(context, pending);
        Optional<Blockage> blockage = pending.fits().isEmpty()
                        && pod.status().nominatedNodeName() == null
                        && !pending.hasNodeOnItsWay(context)
                ? homes.stream()
                        .limit(MOST_TRIALS)
                        .flatMap(node -> blockage(context, preemption, pending, node).stream())
                        .min(Comparator.comparingInt(found -> found.enough().size()))
                : Optional.empty();
        Advice advice = blockage.map(found -> inItsWay(context, pending, found)
                        .and(priority(context, preemption, pending, found))
                        .and(context.prospectOf(pending).map(ScaleUpAdvice::of).orElse(Advice.NONE)))
                .orElseGet(() -> PendingCause.explain(context, pending));
        boolean crowdedOut = blockage.isPresent() || pending.isHeldByUnseenPods(context);
        if (crowdedOut) {
            int node = blockage.map(Blockage::node).orElseGet(() -> homes.get(0));
            advice = (blockage.isPresent() ? advice : advice.and(unseenPriority(context, pod)))
                    .and(protect(context, node));
        }
        if (advice.fix().isEmpty()) {
            advice = advice.and(new Advice("", "Free some room on the node."));
        }
        // A spare replica that the cluster is too small for harms nothing yet.
        boolean harmed = crowdedOut || pod.isNodeBound() || pending.isOutage(context);
        Severity lasting = harmed ? Severity.CRITICAL : Severity.WARNING;
        return advice.finding(
                RuleInfo.BLOCKED_CRITICAL_POD.name(),
                pending.subject().id(),
                pending.isPassing(context) ? Severity.INFO : lasting,
                context.names(pod.isNodeBound() ? daemonNodes(pending) : homes),
                AnalysisContext.ids(pending.pods()),
                pending.metric(),
                pending.message(context));
    }

    /** Where the sample pod must run: the nodes that lack nothing but room, or else all that suit it. */
    private static List<Integer> homes(AnalysisContext context, PendingWorkload pending) {
        if (!pending.fits().isEmpty()) {
            return pending.fits().stream().boxed().toList();
        }
        Feasibility feasibility = context.scheduler.filter(pending.sample().podClass());
        BitSet suitable = context.scheduler.suitableNow(pending.sample().podClass());
        List<Integer> shortOfRoom = suitable.stream()
                .filter(node -> feasibility.refusals(node).stream().allMatch(context.scheduler::isForLackOfRoom))
                .boxed()
                .toList();
        return shortOfRoom.isEmpty() ? suitable.stream().boxed().toList() : shortOfRoom;
    }

    private static List<Integer> daemonNodes(PendingWorkload pending) {
        BitSet daemonNodes = new BitSet();
        pending.pods().forEach(pod -> daemonNodes.or(pod.podClass().allowed()));
        return daemonNodes.stream().boxed().toList();
    }

    /** Blames applications if their leaving is enough, and other platform pods only otherwise. */
    private static Optional<Blockage> blockage(
            AnalysisContext context, Preemption preemption, PendingWorkload pending, int node) {
        List<PlacedPod> others = context.movableOn(List.of(node)).stream()
                .filter(pod -> !context.subjectOf(pod).equals(pending.subject()))
                .sorted(Comparator.comparingInt(BlockedCriticalPod::priorityOf).reversed())
                .toList();
        List<PlacedPod> applications = others.stream()
                .filter(pod -> !context.roles.isPlatform(pod.pod()))
                .toList();
        return Stream.of(applications, others)
                .map(pods -> new Blockage(
                        node, pods, preemption.inTheWay(pending.sample().podClass(), node, pods)))
                .filter(found -> !found.enough().isEmpty())
                .findFirst();
    }

    private static Advice inItsWay(AnalysisContext context, PendingWorkload pending, Blockage blockage) {
        String reasons = context.scheduler.filter(pending.sample().podClass()).refusals(blockage.node()).stream()
                .flatMap(refusal -> refusal.reasons().stream())
                .collect(Collectors.joining("; "));
        int occupants = blockage.occupants().size();
        return new Advice(
                Prose.sentences(
                        context.nodes.name(blockage.node()) + " refuses it: " + reasons + ".",
                        Prose.count(occupants, "pod") + Prose.agree(occupants, " is", " are") + " in its way there: "
                                + Prose.list(AnalysisContext.ids(blockage.occupants())) + ".",
                        blockage.enough().size() < occupants
                                ? "It would fit without " + Prose.list(AnalysisContext.ids(blockage.enough())) + "."
                                : ""),
                "");
    }

    private static Advice priority(
            AnalysisContext context, Preemption preemption, PendingWorkload pending, Blockage blockage) {
        Pod pod = pending.sample().pod();
        BitSet node = new BitSet();
        node.set(blockage.node());
        String own = "Its priority of " + pod.spec().priority();
        if (preemption.options(pending.sample().podClass(), node).length > 0) {
            return new Advice(
                    own + " lets it preempt enough of them, so kube-scheduler should soon delete some.",
                    "If it stays Pending, check that kube-scheduler is running.",
                    Remedies.events(pod));
        }
        if (!pod.spec().mayPreempt()) {
            return neverPreempts(context, pod);
        }
        int theirs = blockage.enough().stream()
                .mapToInt(BlockedCriticalPod::priorityOf)
                .max()
                .orElseThrow();
        return new Advice(own + " is no higher than theirs (" + theirs + "), so it cannot preempt them.", "")
                .and(raise(context, pod, theirs));
    }

    private static Advice unseenPriority(AnalysisContext context, Pod pod) {
        if (!pod.spec().mayPreempt()) {
            return neverPreempts(context, pod);
        }
        int priority = pod.spec().priority();
        return new Advice("Its priority of " + priority + " lets it preempt only pods below that.", "")
                .and(raise(context, pod, priority));
    }

    private static Advice neverPreempts(AnalysisContext context, Pod pod) {
        return new Advice("It has preemptionPolicy: Never, so it cannot preempt them.", "").and(raise(context, pod, 0));
    }

    /** No class is above the built-in ones. */
    private static Advice raise(AnalysisContext context, Pod pod, int toBeat) {
        return toBeat >= PodSpec.SYSTEM_CRITICAL
                ? Advice.NONE
                : context.ifEditable(
                        pod,
                        new Advice(
                                "",
                                "Give it a PriorityClass, so that cluster components go first.",
                                Remedies.priorityClass(context, pod)));
    }

    private static Advice protect(AnalysisContext context, int node) {
        return ReservedNodes.purposeOf(context.nodes.get(node))
                .filter(purpose -> context.reserved.hasOthers() && context.reserved.isUntainted(node))
                .map(context.reserved::closing)
                .orElse(Advice.NONE)
                .and(context.plans()
                        .toMove(
                                Goal.ROLES,
                                context.movableOn(List.of(node)),
                                "finds the evictions that make room now"));
    }

    private static int priorityOf(PlacedPod pod) {
        return pod.podClass().priority();
    }
}
