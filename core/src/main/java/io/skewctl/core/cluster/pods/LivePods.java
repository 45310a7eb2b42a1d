package io.skewctl.core.cluster.pods;

import io.skewctl.core.cluster.admission.Admission;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.placement.Journal;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.scheduler.TieBreaker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The life of each pod: it is created, waits, starts, is Ready, terminates and is gone. Quotas, budgets and the queue
 * follow every step. A new pod can become Ready once it has a live node and its disks. One that was not Ready in the snapshot stays so.
 */
public final class LivePods {
    private final Placement placement;
    private final Journal journal;
    private final Admission admission;
    private final Budgets budgets;
    private final QueueEvents events;
    private final Attachments attachments;
    private final Set<PlacedPod> starting = new LinkedHashSet<>();
    private final Set<PlacedPod> terminating = new LinkedHashSet<>();
    /** By Job, the pods that something else has deleted. */
    private final Map<Owner, List<Pod>> jobFailures = new HashMap<>();

    private @Nullable Watcher watcher;

    /** Hears of what a controller would watch for. */
    public interface Watcher {
        void changed(PlacedPod pod);

        /** It has become Ready, or with -1 has stopped being so. */
        void counted(PlacedPod pod, int sign);

        /** Something other than its controller is about to delete it. */
        void lost(PlacedPod pod);

        void gone(PlacedPod pod);
    }

    public LivePods(Placement placement, Admission admission, Budgets budgets, QueueEvents events) {
        this.placement = placement;
        journal = placement.journal();
        this.admission = admission;
        this.budgets = budgets;
        this.events = events;
        attachments = new Attachments(placement);
        for (PlacedPod pod : placement.originals()) {
            if (pod.isTerminating()) {
                terminating.add(pod);
            }
        }
    }

    public Attachments attachments() {
        return attachments;
    }

    public void watch(Watcher controllers) {
        watcher = controllers;
    }

    public List<PlacedPod> active(Owner controller) {
        List<PlacedPod> pods = placement.index().podsOf(controller);
        pods.removeIf(PlacedPod::isTerminating);
        return pods;
    }

    public List<PlacedPod> on(int node) {
        return placement.podsOn(node).stream().sorted(PlacedPod.BY_NAME).toList();
    }

    public List<Pod> failuresOf(Owner job) {
        return jobFailures.getOrDefault(job, List.of());
    }

    /** A new pod, for the caller to bind or to enqueue. Empty if {@link Admission#refusal} has a reason against it. */
    public Optional<PlacedPod> create(Pod identity, PodClass podClass) {
        return create(podClass, () -> placement.create(identity, podClass));
    }

    /** The same for the pod that a controller would create in this one's place, without running that controller. */
    public Optional<PlacedPod> replace(PlacedPod old) {
        PodClass podClass = admission.replacementOf(old);
        return create(podClass, () -> placement.createReplacement(old, podClass));
    }

    private Optional<PlacedPod> create(PodClass podClass, Supplier<PlacedPod> pod) {
        if (admission.refusal(podClass).isPresent()) {
            return Optional.empty();
        }
        admission.quotas().count(podClass, 1);
        return Optional.of(pod.get());
    }

    /** The same running pod under other labels. What is returned takes its place. */
    public PlacedPod relabel(PlacedPod pod, PodClass podClass) {
        int node = pod.node();
        boolean ready = pod.isReady();
        remove(pod);
        PlacedPod same = placement.create(pod.pod(), podClass);
        admission.quotas().count(podClass, 1);
        bind(same, node);
        if (ready) {
            becomeReady(same);
        }
        return same;
    }

    public void enqueue(PlacedPod pod) {
        placement.enqueue(pod);
        events.added(pod.podClass());
    }

    public void bind(PlacedPod pod, int node) {
        placement.bind(pod, node);
        // If it has landed elsewhere, the room that was held for it is free.
        events.moved(pod.podClass(), pod.nominatedNode());
        start(pod);
        changed(pod);
    }

    /** Its containers start, if its node is up and can attach its disks. */
    public void start(PlacedPod pod) {
        if (placement.nodes().get(pod.node()).ready() && attachments.attach(pod)) {
            journal.add(starting, pod);
        }
    }

    /** Starts the pods whose disks have come free. */
    private void attachDisks() {
        attachments.waiting().stream().filter(pod -> !pod.isTerminating()).forEach(this::start);
    }

    /** Has no effect unless the pod is starting. */
    public void becomeReady(PlacedPod pod) {
        if (attachments.isWaiting(pod) && !pod.isTerminating()) {
            start(pod);
        }
        if (starting.contains(pod)) {
            journal.remove(starting, pod);
            setReady(pod, true);
            changed(pod);
        }
    }

    /** Every starting pod becomes Ready. */
    public void awaitReady() {
        attachDisks();
        List.copyOf(starting).forEach(this::becomeReady);
    }

    /** Its containers stop. */
    public void stop(PlacedPod pod) {
        if (pod.isReady()) {
            setReady(pod, false);
        } else {
            journal.remove(starting, pod);
        }
    }

    private void setReady(PlacedPod pod, boolean ready) {
        placement.setReady(pod, ready);
        budgets.count(pod.podClass(), ready ? 1 : -1);
        if (watcher != null) {
            watcher.counted(pod, ready ? 1 : -1);
        }
    }

    /** Something other than its controller deletes it with its grace period, as an eviction does. */
    public void delete(PlacedPod pod) {
        lose(pod);
        terminate(pod);
    }

    /** The same with no grace period. */
    public void deleteAtOnce(PlacedPod pod) {
        lose(pod);
        remove(pod);
    }

    private void lose(PlacedPod pod) {
        if (pod.isTerminating() || pod.pod().isStatic()) {
            return;
        }
        if (pod.pod().isControlledBy("Job")) {
            journal.append(jobFailures.computeIfAbsent(pod.pod().controller(), unused -> new ArrayList<>()), pod.pod());
        }
        if (watcher != null) {
            watcher.lost(pod);
        }
    }

    /** Its controller deletes it. */
    public void terminate(PlacedPod pod) {
        if (pod.node() == PlacedPod.NOWHERE) {
            remove(pod);
        } else if (!pod.isTerminating()) {
            stop(pod);
            journal.add(terminating, pod);
            placement.terminate(pod);
            events.moved(pod.podClass(), PlacedPod.NOWHERE);
            changed(pod);
            if (!admission.quotas().counts(pod)) {
                release(pod);
            }
        }
    }

    /** It is gone. */
    public void remove(PlacedPod pod) {
        if (pod.exists()) {
            boolean counted = admission.quotas().counts(pod);
            events.moved(pod.podClass(), pod.isWaiting() ? pod.nominatedNode() : pod.node());
            stop(pod);
            journal.remove(terminating, pod);
            attachments.giveUp(pod);
            placement.delete(pod);
            changed(pod);
            if (counted) {
                release(pod);
            }
        }
    }

    private void release(PlacedPod pod) {
        admission.quotas().count(pod.podClass(), -1);
        if (watcher != null) {
            watcher.gone(pod);
        }
    }

    private void changed(PlacedPod pod) {
        if (watcher != null) {
            watcher.changed(pod);
        }
    }

    /** Terminating pods end. False if there was none. */
    public boolean awaitGone() {
        List<PlacedPod> ending = ending();
        ending.forEach(this::remove);
        return !ending.isEmpty();
    }

    /** Only a live kubelet ends a pod. */
    private List<PlacedPod> ending() {
        return terminating.stream()
                .filter(pod -> placement.nodes().get(pod.node()).ready())
                .toList();
    }

    /** Lets pods become Ready or end, in either order. False if there was none. */
    public boolean passTime(TieBreaker tieBreaker) {
        attachDisks();
        List<PlacedPod> ending = ending();
        boolean anyStarts = !starting.isEmpty();
        int order = ending.isEmpty() || !anyStarts ? 0 : tieBreaker.pick(3);
        if (order != 1) {
            ending.forEach(this::remove);
        }
        if (order != 2) {
            awaitReady();
        }
        return anyStarts || !ending.isEmpty();
    }
}
