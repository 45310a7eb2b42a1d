package io.skewctl.core.audit;

import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Pod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.placement.Shape;
import io.skewctl.core.rehearsal.Chance;
import io.skewctl.core.rehearsal.Rehearsal;
import io.skewctl.core.report.Audit;
import io.skewctl.core.scheduler.Decision;
import io.skewctl.core.scheduler.Feasibility;
import io.skewctl.core.scheduler.Preemption;
import io.skewctl.core.scheduler.Scheduler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sends one run's evictions through the scheduler model. A replacement is scheduled while the old pods are still
 * terminating, and again once they are gone if need be. A verdict is that of the worst tied node, but the pod is put on
 * the best: ties fall at random, so a loop that a tie can break does not last.
 */
final class Landings {

    private final Scheduler scheduler;
    private final Placement placement;
    private final Rehearsal rehearsal;
    private final Preemption preemption;
    private final Wording wording;

    Landings(Rehearsal rehearsal) {
        this.rehearsal = rehearsal;
        scheduler = rehearsal.scheduler();
        placement = rehearsal.placement();
        preemption = new Preemption(scheduler);
        wording = new Wording(placement);
    }

    /** The evicted pods are terminating when this starts, and gone when it ends. */
    List<Outcome> follow(List<Call> calls) {
        IdentityHashMap<Call, Outcome> outcomes = new IdentityHashMap<>();
        List<Call> waiting = new ArrayList<>();
        rehearsal.open(Chance.EXPECTED);
        for (Call call : calls) {
            Pod pod = call.pod().pod();
            // Other controllers wait for the old pod to go.
            boolean overlaps = pod.isReplicated() && !pod.isControlledBy("StatefulSet");
            withoutReplacement(call)
                    .or(() -> overlaps ? land(call, /* mayPreempt= */ false) : Optional.empty())
                    .ifPresentOrElse(outcome -> outcomes.put(call, outcome), () -> waiting.add(call));
        }
        calls.stream()
                .filter(call -> call.refusal() == null)
                .map(call -> call.pod().replica())
                .filter(Objects::nonNull)
                .forEach(placement::delete);
        rehearsal.open(Chance.EXPECTED);
        waiting.sort(Comparator.comparing((Call call) -> call.pod().spec().priority())
                .reversed());
        // One landing can open a domain to a pod that was tried before it.
        for (int before = 0; before != waiting.size(); ) {
            before = waiting.size();
            waiting.forEach(
                    call -> land(call, /* mayPreempt= */ true).ifPresent(outcome -> outcomes.put(call, outcome)));
            waiting.removeIf(outcomes::containsKey);
        }
        waiting.forEach(call -> outcomes.put(call, strand(call)));
        rehearsal.open(Chance.EXPECTED);
        return calls.stream()
                .map(call -> Objects.requireNonNull(outcomes.get(call)))
                .toList();
    }

    /** Why the pod's landing is only a guess, if it is. */
    Optional<String> doubt(Call call) {
        Pod pod = call.pod().pod();
        if (!pod.isReplicated() && !pod.isControlledBy("Job") && !pod.isControlledBy("DaemonSet")) {
            return Optional.of("its controller is a custom resource, which may not recreate it as it is");
        }
        return isPinned(pod) ? Optional.empty() : scheduler.whyUnmodelled(replacementOf(call));
    }

    private Optional<Outcome> withoutReplacement(Call call) {
        Pod pod = call.pod().pod();
        if (call.refusal() != null) {
            return Optional.of(unplaced(call, Audit.Verdict.REFUSED, "but " + call.refusal(), null));
        }
        if (pod.isFinished()) {
            return Optional.of(
                    unplaced(call, Audit.Verdict.HELPS, "and evicting a finished pod only clears it away", null));
        }
        return pod.controller() == null
                ? Optional.of(
                        unplaced(call, Audit.Verdict.LOST, "but it has no controller, so nothing recreates it", null))
                : Optional.empty();
    }

    private Optional<Outcome> land(Call call, boolean mayPreempt) {
        Shape shape = replacementOf(call);
        int home = call.pod().node();
        if (isPinned(call.pod().pod()) || (call.pod().pod().isStatic() && mayPreempt)) {
            String result = "but its replacement is bound to the same node without being scheduled";
            return Optional.of(new Outcome(
                    call,
                    wording.attempt(call, new int[] {home}, Audit.Verdict.RETURNS, result),
                    bind(call, home),
                    /* barred= */ true));
        }
        Feasibility feasibility = scheduler.filter(shape);
        Decision decision = scheduler.decide(shape, feasibility.nodes());
        int[] candidates = !decision.isEmpty() || !mayPreempt
                ? decision.candidates()
                : preemption.options(shape, placement.present());
        if (candidates.length == 0) {
            return Optional.empty();
        }
        Comparator<Integer> worstFirst = Comparator.comparingInt(
                node -> node == home ? 0 : call.motive().gains().test(node) ? 2 : 1);
        int worst = Arrays.stream(candidates).boxed().min(worstFirst).orElseThrow();
        int best = Arrays.stream(candidates).boxed().min(worstFirst.reversed()).orElseThrow();
        Audit.Verdict verdict = worst == home
                ? Audit.Verdict.RETURNS
                : helps(call, worst) ? Audit.Verdict.HELPS : Audit.Verdict.NO_GAIN;
        String result = wording.landing(call, verdict, worst, candidates.length);
        boolean barred = false;
        if (!helps(call, best)) {
            BitSet useful = new BitSet();
            placement.present().stream().filter(node -> helps(call, node)).forEach(useful::set);
            barred = useful.stream().noneMatch(decision::isFeasible);
            result += barred
                    ? wording.refusal(feasibility, useful)
                            .map(why -> ", as no node that would help accepts it" + why)
                            .orElse("")
                    : wording.outscored(decision, best, useful);
        }
        if (decision.isEmpty()) {
            result += ", and it preempts " + preempt(shape, best);
        }
        return Optional.of(
                new Outcome(call, wording.attempt(call, candidates, verdict, result), bind(call, best), barred));
    }

    private static boolean helps(Call call, int node) {
        return node != call.pod().node() && call.motive().gains().test(node);
    }

    /** Deletes the victims and queues their replacements. Returns the first one's name, and how many more there are. */
    private String preempt(Shape pod, int node) {
        List<Replica> victims = preemption.victims(pod, node);
        for (Replica victim : victims) {
            if (victim.pod().controller() != null && victim.holdsNode()) {
                placement.enqueue(placement.create(victim.pod(), scheduler.replacementOf(victim)));
            }
            placement.delete(victim);
        }
        return victims.get(0) + (victims.size() > 1 ? " and " + (victims.size() - 1) + " more" : "");
    }

    private Outcome strand(Call call) {
        Shape shape = replacementOf(call);
        String why =
                wording.refusal(scheduler.filter(shape), placement.present()).orElse("");
        Replica replacement = placement.create(call.pod().pod(), shape);
        placement.enqueue(replacement);
        return unplaced(call, Audit.Verdict.PENDING, "but its replacement fits nowhere" + why, replacement);
    }

    private Replica bind(Call call, int node) {
        Replica replacement = placement.create(call.pod().pod(), replacementOf(call));
        placement.bind(replacement, node);
        call.motive().landed().accept(node);
        return replacement;
    }

    private Shape replacementOf(Call call) {
        return scheduler.replacementOf(Objects.requireNonNull(call.pod().replica()));
    }

    private boolean isPinned(Pod pod) {
        Controller controller = placement.snapshot().controllerOf(pod);
        return controller != null && controller.pinsNode();
    }

    private Outcome unplaced(Call call, Audit.Verdict verdict, String result, @Nullable Replica replacement) {
        return new Outcome(call, wording.attempt(call, new int[0], verdict, result), replacement, /* barred= */ true);
    }
}
