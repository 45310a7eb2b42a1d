package io.skewctl.core.cluster;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.cluster.admission.Admission;
import io.skewctl.core.cluster.admission.PodFactory;
import io.skewctl.core.cluster.admission.QuotaWaiters;
import io.skewctl.core.cluster.controllers.DaemonSets;
import io.skewctl.core.cluster.controllers.NodeLifecycle;
import io.skewctl.core.cluster.controllers.Reconciler;
import io.skewctl.core.cluster.controllers.TaintEviction;
import io.skewctl.core.cluster.controllers.VolumeProvisioner;
import io.skewctl.core.cluster.controllers.WorkloadControllers;
import io.skewctl.core.cluster.pods.Budgets;
import io.skewctl.core.cluster.pods.LivePods;
import io.skewctl.core.cluster.pods.Preemptor;
import io.skewctl.core.cluster.pods.QueueEvents;
import io.skewctl.core.cluster.pods.SchedulingQueue;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Operator;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.scheduler.Scheduler;
import io.skewctl.core.scheduler.TieBreaker;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A small cluster of its own: admission, kube-scheduler and its queue, budgets and controllers, over one placement. All
 * its state is under the placement's journal, so anything can be tried and rolled back.
 *
 * <p>Controllers run only after {@link #runControllers}. Until then the caller replaces a pod itself, with {@link
 * LivePods#replace}, which is the shortcut that a plan's search takes.
 */
public final class Cluster {
    private final Scheduler scheduler;
    private final Placement placement;
    private final Admission admission;
    private final QuotaWaiters quotaWaiters;
    private final Budgets budgets;
    private final QueueEvents events;
    private final LivePods pods;
    private final Preemptor preemptor;
    private final SchedulingQueue queue;
    private final DaemonSets daemonSets;
    private @Nullable Controllers controllers;
    private Reconciler autoscaler = () -> false;

    private record Controllers(
            WorkloadControllers workloads, VolumeProvisioner volumes, NodeLifecycle nodes, TaintEviction taints) {
        /** Those that take longer than a pod takes to start or end, the quickest first. */
        List<Reconciler> slow(Reconciler autoscaler) {
            return List.of(volumes, autoscaler, nodes, taints);
        }
    }

    /** The placement must be as the snapshot has it. */
    public Cluster(Scheduler scheduler) {
        this(scheduler, new PodFactory(scheduler.placement().start()));
    }

    /** Several clusters of one snapshot can share a factory. */
    public Cluster(Scheduler scheduler, PodFactory factory) {
        this.scheduler = scheduler;
        placement = scheduler.placement();
        admission = new Admission(placement, factory, scheduler.config().version());
        quotaWaiters = new QuotaWaiters(placement, admission);
        budgets = new Budgets(placement);
        events = new QueueEvents(placement);
        pods = new LivePods(placement, admission, budgets, events);
        preemptor = new Preemptor(scheduler, pods, budgets);
        queue = new SchedulingQueue(scheduler, pods, events, preemptor);
        daemonSets = new DaemonSets(placement, admission);
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public Placement placement() {
        return placement;
    }

    public Admission admission() {
        return admission;
    }

    public Budgets budgets() {
        return budgets;
    }

    public LivePods pods() {
        return pods;
    }

    public Preemptor preemptor() {
        return preemptor;
    }

    public SchedulingQueue queue() {
        return queue;
    }

    public DaemonSets daemonSets() {
        return daemonSets;
    }

    /** Only after {@link #runControllers}. */
    public WorkloadControllers workloads() {
        return requireNonNull(controllers).workloads();
    }

    /** The pod that its controller would create in this one's place. */
    public PodClass replacementOf(PlacedPod pod) {
        return admission.replacementOf(pod);
    }

    /** Whether anything takes the pod's place when it goes. */
    public static boolean isRecreated(Pod pod) {
        return pod.controller() != null || pod.isStatic() || Operator.recreates(pod);
    }

    /** Why admission may never let the pod's replacement in, if the pod went now. */
    public Optional<Obstacle> whyNotReplaced(PlacedPod pod) {
        PodClass replacement = replacementOf(pod);
        if (!isRecreated(pod.pod())
                || (admission.refusal(replacement).isEmpty() && !pod.pod().reusesName())) {
            return Optional.empty();
        }
        return admission
                .refusal(replacement, pod)
                .map(why -> why.because("its replacement would be refused, since " + why.reason()))
                .or(() -> quotaWaiters.nextPods().stream()
                        .filter(other ->
                                other.sample().namespace().equals(pod.pod().namespace())
                                        && !Objects.equals(
                                                other.sample().controller(),
                                                pod.pod().controller())
                                        && admission.refusal(other, pod).isEmpty())
                        .findFirst()
                        .map(other -> new Obstacle(
                                Code.RESOURCE_QUOTA,
                                placement.snapshot().workloadOf(other.sample())
                                        + " is waiting for quota, and may take what this pod frees")));
    }

    /** Why nobody can tell offline where the pod, or its replacement, would land. */
    public Optional<String> whyUnmodelled(PodClass pod) {
        Controller controller = placement.snapshot().controllerOf(pod.sample());
        return scheduler.whyUnmodelled(pod).or(() -> {
            if (controller != null && controller.setsNodeName()) {
                return Optional.of("its template sets nodeName, which bypasses the scheduler and any cordon");
            }
            return controller != null && controller.ordinals() != null && controller.isNewerThan(pod.sample())
                    ? Optional.of("it is on an old revision of its StatefulSet, and may come back different")
                    : Optional.empty();
        });
    }

    /** The nodes that are in the cluster, with the cordons that they have now. */
    public List<Node> nodes() {
        return placement.present().stream()
                .mapToObj(node -> placement.cordoned().get(node)
                        ? placement.nodes().get(node).cordoned()
                        : placement.nodes().get(node))
                .toList();
    }

    /** Gives new nodes their numbers. They are absent until they {@link #join}. Many cost no more than one. */
    public void addNodes(List<Node> nodes) {
        if (!nodes.isEmpty()) {
            placement.putNodes(nodes);
        }
    }

    /** The same for one more like each of the models, under made-up names. Returns their numbers. */
    public List<Integer> addLike(List<Node> models) {
        NodeTable table = placement.nodes();
        Iterator<String> names = IntStream.iterate(1, i -> i + 1)
                .mapToObj(i -> "new-" + i)
                .filter(name -> table.numberOf(name) < 0)
                .iterator();
        int first = table.size();
        addNodes(models.stream().map(model -> model.twin(names.next())).toList());
        return IntStream.range(first, table.size()).boxed().toList();
    }

    public void join(int node) {
        placement.join(node);
        events.nodeCameOrWent(node);
        nodesChanged();
    }

    /** Deletes the node, and at once the pods that are left on it. */
    public void remove(int node) {
        for (PlacedPod pod : pods.on(node)) {
            if (pod.pod().isNodeBound()) {
                pods.remove(pod);
            } else {
                pods.deleteAtOnce(pod);
            }
        }
        placement.remove(node);
        events.nodeCameOrWent(PlacedPod.NOWHERE);
        nodesChanged();
    }

    private void nodesChanged() {
        if (controllers != null) {
            controllers.workloads().watchDaemonSets();
        }
    }

    public void setCordoned(int node, boolean cordoned) {
        placement.setCordoned(node, cordoned);
        events.cordonChanged(cordoned ? PlacedPod.NOWHERE : node);
    }

    /** Each takes the place of the node of its name. */
    public void edit(List<Node> nodes) {
        replace(nodes);
        nodesChanged();
    }

    private void replace(List<Node> nodes) {
        nodes.forEach(node -> placement.setCordoned(placement.nodes().numberOf(node.name()), false));
        placement.putNodes(nodes);
        admission.refresh();
        events.anythingChanged();
        requireNonNull(controllers).taints().taintsChanged(nodes);
    }

    /** The nodes go down. They stay in the cluster, and so remain domains of topology spread. */
    public void fail(BitSet nodes) {
        for (int node : nodes.stream().toArray()) {
            for (PlacedPod pod : placement.podsOn(node)) {
                pods.stop(pod);
                if (pod.holdsNode()) {
                    workloads().disturb(pod);
                }
            }
        }
        requireNonNull(controllers)
                .nodes()
                .fail(nodes.stream().mapToObj(placement.nodes()::name).toList());
    }

    /** The pods that are left on the node stop, and those that were Ready start again. */
    public void reboot(int node) {
        pods.on(node).stream().filter(PlacedPod::isReady).forEach(pod -> {
            pods.stop(pod);
            pods.start(pod);
        });
    }

    /** Asks the Eviction API, and returns its refusal if there is one. */
    public Optional<Obstacle> evict(PlacedPod pod) {
        if (budgets.ruleOn(pod) instanceof Budgets.Refused refused) {
            return Optional.of(refused.obstacle());
        }
        pods.delete(pod);
        return Optional.empty();
    }

    /** The objects as they stand, for {@link #update}. They hold no pods, and only the snapshot's nodes. */
    public Snapshot objects() {
        return placement
                .snapshot()
                .toBuilderWithoutPods()
                .controllers(workloads().current())
                .budgets(budgets.current())
                .build();
    }

    /** Goes on from edited {@link #objects}. The controllers of these workloads react, and any pods in it are created. */
    public void update(Snapshot objects, Set<Owner> edited) {
        Snapshot before = placement.snapshot();
        placement.setObjects(objects);
        requireNonNull(controllers).volumes().claimFor(edited);
        admission.admitObjects(before);
        budgets.refresh();
        events.anythingChanged();
        workloads().objectsEdited();
        edited.forEach(workloads()::watch);
        requireNonNull(controllers).volumes().reconcile();
        objects.pods().forEach(workloads()::createBare);
    }

    public void configure(SchedulerConfig config) {
        scheduler.configure(config);
        events.anythingChanged();
    }

    /** Has the queue try every waiting pod again. */
    public void retryWaitingPods() {
        events.anythingChanged();
    }

    /** From here on controllers react, and may create so many pods. Ties and races fall as the tie-breaker says. */
    public void runControllers(TieBreaker tieBreaker, int mostPods) {
        if (controllers == null) {
            controllers = new Controllers(
                    new WorkloadControllers(scheduler, pods, admission, daemonSets, quotaWaiters),
                    new VolumeProvisioner(placement, admission, events),
                    new NodeLifecycle(placement.journal(), this::nodes, this::replace),
                    new TaintEviction(placement, pods));
        }
        workloads().goOn(tieBreaker, mostPods);
    }

    /** From here on it may add nodes, once kube-scheduler has done what it can. */
    public void runAutoscaler(Reconciler other) {
        Reconciler before = autoscaler;
        autoscaler = other;
        placement.onRollBack(() -> autoscaler = before);
    }

    /** Runs until nothing moves. False if the controllers have created as many pods as they may. */
    public boolean settle() {
        do {
            react();
        } while (!workloads().hasGivenUp()
                && (passTime()
                        || requireNonNull(controllers).slow(autoscaler).stream().anyMatch(Reconciler::reconcile)));
        return !workloads().hasGivenUp();
    }

    /** What controllers and kube-scheduler do before any pod can start or end. */
    public void react() {
        do {
            workloads().reconcile();
        } while (queue.schedule(workloads().tieBreaker()));
    }

    /** Lets the autoscaler add nodes. False if it adds none. */
    public boolean scaleUp() {
        return autoscaler.reconcile();
    }

    /** Lets starting pods become Ready and terminating ones end. False if there was none. */
    public boolean passTime() {
        return pods.passTime(workloads().tieBreaker());
    }

    /** The effort so far, in nodes looked at. A pod costs about 30 to set up, and so does one that is left waiting. */
    public long work() {
        return (placement.originals().size()
                                + placement.waiting().stream()
                                        .filter(pod -> !pod.isOriginal())
                                        .count())
                        * 30
                + queue.work();
    }

    /** The present state once every pod that has a live node is Ready, as a snapshot that every command can read. */
    public Snapshot toSnapshot() {
        return placement.journal().trial(() -> {
            pods.awaitReady();
            return new ClusterSnapshot(this)
                    .build(
                            controllers == null
                                    ? placement.snapshot().controllers().values()
                                    : workloads().current());
        });
    }
}
