package io.skewctl.core.placement;

import io.skewctl.core.model.Controller;
import io.skewctl.core.model.MissingPods;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Taint;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where each pod is, with running totals. Every change goes into the {@link Journal}. What the getters hand out is live,
 * and only this class may change it.
 */
public final class Placement {
    private final Snapshot start;
    private Snapshot snapshot;
    private final NodeTable nodes;
    private @Nullable BitSet missingPods;
    private final PodIndex index;
    private final List<PlacedPod> originals = new ArrayList<>();
    private final Set<PlacedPod> waiting = new TreeSet<>(Comparator.comparingInt(pod -> pod.queuePosition));
    private final List<List<PlacedPod>> podsOn = new ArrayList<>();
    private final List<List<PlacedPod>> holders = new ArrayList<>();
    private final NodeTotals totals;
    private final NodeUse use;

    private final BitSet present = new BitSet();
    private final BitSet cordoned = new BitSet();
    private final Journal journal = new Journal();
    private final List<ObjIntConsumer<PlacedPod>> holderFollowers = new ArrayList<>();
    private final DeviceUse devices;
    private long fingerprint;
    private int version;
    private int queued;

    /** Null if {@link #waiting} has changed since it was copied. */
    private @Nullable List<PlacedPod> waitingCopy;

    public Placement(Snapshot snapshot) {
        this(snapshot, List.of());
    }

    /** {@code spareNodes} are numbered after the snapshot's, and are absent until they {@link #join}. */
    public Placement(Snapshot snapshot, List<Node> spareNodes) {
        start = snapshot;
        this.snapshot = snapshot;
        nodes = new NodeTable(
                Stream.concat(snapshot.nodes().stream(), spareNodes.stream()).toList(), requestedResources(snapshot));
        index = new PodIndex(snapshot, nodes);
        totals = new NodeTotals(nodes);
        use = new NodeUse(snapshot, nodes.size());

        present.set(0, snapshot.nodes().size());
        for (int node = 0; node < nodes.size(); node++) {
            podsOn.add(new ArrayList<>());
            holders.add(new ArrayList<>());
        }
        for (Pod pod : snapshot.pods()) {
            int node = nodes.numberOf(pod.nodeName());
            if (pod.isWaiting() || (!pod.isFinished() && node >= 0 && present.get(node))) {
                PlacedPod placed = new PlacedPod(
                        pod,
                        index.classOf(pod),
                        true,
                        0,
                        nodes.numberOf(pod.status().nominatedNodeName()),
                        use.sampleByName(pod));
                placed.podClass().replicas.add(placed);
                originals.add(placed);
                set(placed, node, pod.terminating());
                placed.ready = node >= 0 && pod.status().ready() && !pod.terminating();
                if (pod.isWaiting()) {
                    placed.queuePosition = queued++;
                    setWaiting(placed, true);
                }
            }
        }
        use.calibrate(this);
        devices = new DeviceUse(this);
        devices.start();
    }

    private static Set<String> requestedResources(Snapshot snapshot) {
        Set<String> names = new HashSet<>();
        snapshot.pods().stream()
                .map(Pod::held)
                .distinct()
                .forEach(demand -> names.addAll(demand.requests().amounts().keySet()));
        snapshot.controllers().values().stream()
                .map(Controller::template)
                .filter(Objects::nonNull)
                .forEach(template -> names.addAll(
                        template.spec().demand().requests().amounts().keySet()));
        snapshot.namespaces()
                .values()
                .forEach(namespace -> names.addAll(namespace.defaultRequests().keySet()));
        return names;
    }

    /** The nodes {@linkplain MissingPods whose pods the snapshot lacks}. Shared; not to be changed. */
    public BitSet missingPods() {
        if (missingPods == null) {
            missingPods = new BitSet();
            for (Node node : MissingPods.nodesOf(start)) {
                missingPods.set(nodes.numberOf(node.name()));
            }
        }
        return missingPods;
    }

    /** Whether a DaemonSet has made the waiting pod for a virtual node, where no such pod can run. */
    public boolean isDaemonOfVirtualNode(PlacedPod pod) {
        return pod.pod().isControlledBy("DaemonSet")
                && pod.podClass().allowed().cardinality() == 1
                && pod.podClass().allowed().intersects(nodes.virtual());
    }

    /** The cluster's objects as they are now. For its pods and nodes, ask the placement: those of the snapshot do not follow. */
    public Snapshot snapshot() {
        return snapshot;
    }

    /** The snapshot that it began as. */
    public Snapshot start() {
        return start;
    }

    /** Grows whenever nodes or objects are added or edited, or that is undone. Whatever was worked out from them is then stale. */
    public int version() {
        return version;
    }

    public NodeTable nodes() {
        return nodes;
    }

    public PodIndex index() {
        return index;
    }

    /** The snapshot's bound and waiting pods, by name, wherever they are now. */
    public List<PlacedPod> originals() {
        return Collections.unmodifiableList(originals);
    }

    /**
     * The pods that wait for a node. A copy, since even filtering a pod tries nominated ones on their nodes. It is the same
     * instance until they change.
     */
    public List<PlacedPod> waiting() {
        if (waitingCopy == null) {
            waitingCopy = List.copyOf(waiting);
        }
        return waitingCopy;
    }

    public boolean hasWaitingPods() {
        return !waiting.isEmpty();
    }

    /** In no particular order: undoing a move may change it. */
    public List<PlacedPod> podsOn(int node) {
        return Collections.unmodifiableList(podsOn.get(node));
    }

    /** The pods that must leave before the node can go, in no particular order. */
    public List<PlacedPod> podsToEvict(int node) {
        List<PlacedPod> pods = new ArrayList<>(podsOn.get(node));
        pods.removeIf(pod -> !pod.holdsNode());
        return Collections.unmodifiableList(pods);
    }

    /** The few pods on it that have host ports, claims or disks. */
    public List<PlacedPod> holders(int node) {
        return holders.get(node);
    }

    /** Tells of every {@linkplain #holders holder} with 1, and from then on of each that comes with 1 or leaves with -1. */
    public void followHolders(ObjIntConsumer<PlacedPod> follower) {
        holders.forEach(pods -> pods.forEach(pod -> follower.accept(pod, 1)));
        holderFollowers.add(follower);
    }

    /** By node. */
    public long[] requested(int resource) {
        return totals.requested(resource);
    }

    /** By node, as NodeResourcesFit scores it: with defaults in place of absent CPU and memory requests. */
    public long[] scored(int resource) {
        return totals.scored(resource);
    }

    /** The same for releases before 1.32, which leave out running sidecars. */
    public long[] scoredBefore132(int resource) {
        return totals.scoredBefore132(resource);
    }

    public NodeUse use() {
        return use;
    }

    public DeviceUse devices() {
        return devices;
    }

    /** Starts to follow which nodes' totals change. */
    public StaleNodes watch() {
        return totals.watch();
    }

    public long free(int resource, int node) {
        return nodes.allocatable(resource)[node] - requested(resource)[node];
    }

    /** The requested share of a resource, or 0 if the node has none. */
    public double percent(int resource, int node) {
        long allocatable = nodes.allocatable(resource)[node];
        return allocatable == 0 ? 0 : 100.0 * requested(resource)[node] / allocatable;
    }

    /** The nodes that are in the cluster. */
    public BitSet present() {
        return present;
    }

    /** The nodes cordoned since the snapshot, which also carry {@link Taint#CORDON}. */
    public BitSet cordoned() {
        return cordoned;
    }

    /** Equal for placements with as many pods of each class on each node, and the same devices taken. */
    public long fingerprint() {
        return fingerprint + devices.fingerprint();
    }

    public Journal journal() {
        return journal;
    }

    public int mark() {
        return journal.mark();
    }

    public void rollBack(int mark) {
        journal.rollBack(mark);
    }

    /** Lets state that is kept elsewhere roll back together with the placement. */
    public void onRollBack(Runnable undo) {
        journal.onRollBack(undo);
    }

    /** Creates a pod that replaces none. It is on no node, and does not wait for one. */
    public PlacedPod create(Pod pod, PodClass podClass) {
        return add(new PlacedPod(pod, podClass, false, 0, PlacedPod.NOWHERE, use.sampleOfNew(pod, snapshot)));
    }

    /** The same for a pod that takes another's place. */
    public PlacedPod createReplacement(PlacedPod old, PodClass podClass) {
        PlacedPod before = old.replacement;
        PlacedPod created =
                add(new PlacedPod(old.pod(), podClass, false, old.generation() + 1, PlacedPod.NOWHERE, old.sample));
        old.replacement = created;
        journal.onRollBack(() -> old.replacement = before);
        return created;
    }

    private PlacedPod add(PlacedPod placed) {
        journal.append(placed.podClass().replicas, placed);
        return placed;
    }

    public void enqueue(PlacedPod placed) {
        placed.queuePosition = queued++;
        setWaiting(placed, true);
        journal.onRollBack(() -> setWaiting(placed, false));
    }

    private void setWaiting(PlacedPod placed, boolean waits) {
        placed.waiting = waits;
        waitingCopy = null;
        if (waits) {
            waiting.add(placed);
        } else {
            waiting.remove(placed);
        }
    }

    public void bind(PlacedPod placed, int node) {
        if (placed.waiting) {
            setWaiting(placed, false);
            journal.onRollBack(() -> setWaiting(placed, true));
        }
        change(placed, node, false);
    }

    public void setReady(PlacedPod placed, boolean ready) {
        boolean before = placed.ready;
        placed.ready = ready;
        journal.onRollBack(() -> placed.ready = before);
    }

    /** The pod keeps what it holds, but spreading no longer counts it. */
    public void terminate(PlacedPod placed) {
        change(placed, placed.node, true);
    }

    public void delete(PlacedPod placed) {
        bind(placed, PlacedPod.NOWHERE);
    }

    public void setCordoned(int node, boolean value) {
        flag(cordoned, node, value);
    }

    /** Each takes the place of the node of its name. The others get new numbers, and are absent until they {@link #join}. */
    public void putNodes(List<Node> changed) {
        List<Node> before = nodes.all();
        List<Node> all = new ArrayList<>(before);
        for (Node node : changed) {
            int number = nodes.numberOf(node.name());
            if (number < 0) {
                all.add(node);
            } else {
                all.set(number, node);
            }
        }
        setTable(all, List.of());
        journal.onRollBack(() -> setTable(before, List.of()));
    }

    /** Takes the controllers, namespaces, storage and the like of this snapshot, and counts what its pods request too. */
    public void setObjects(Snapshot objects) {
        Snapshot before = snapshot;
        useObjects(objects);
        journal.onRollBack(() -> useObjects(before));
    }

    private void useObjects(Snapshot objects) {
        snapshot = objects;
        index.setNamespaces(objects.namespaces());
        setTable(nodes.all(), requestedResources(objects));
    }

    private void setTable(List<Node> all, Collection<String> resources) {
        nodes.set(all, resources);
        index.podClasses().forEach(PodClass::forgetNodes);
        totals.resize(nodes);
        use.resize(all.size());
        while (podsOn.size() < all.size()) {
            podsOn.add(new ArrayList<>());
            holders.add(new ArrayList<>());
        }
        holderFollowers.clear();
        version++;
    }

    public void join(int node) {
        flag(present, node, true);
    }

    /** Deletes the node with the pods that are left on it. */
    public void remove(int node) {
        List.copyOf(podsOn.get(node)).forEach(this::delete);
        flag(cordoned, node, false);
        flag(present, node, false);
    }

    private void flag(BitSet set, int node, boolean value) {
        boolean before = set.get(node);
        set.set(node, value);
        journal.onRollBack(() -> set.set(node, before));
    }

    private void change(PlacedPod placed, int node, boolean terminating) {
        int nodeBefore = placed.node;
        boolean terminatingBefore = placed.terminating;
        set(placed, node, terminating);
        journal.onRollBack(() -> set(placed, nodeBefore, terminatingBefore));
        if (node != nodeBefore && placed.podClass().spec().claimsDevices()) {
            if (nodeBefore != PlacedPod.NOWHERE) {
                devices.release(placed, nodeBefore);
            }
            if (node != PlacedPod.NOWHERE) {
                devices.reserve(placed, node);
            }
        }
    }

    private void set(PlacedPod placed, int node, boolean terminating) {
        if (node == placed.node && node != PlacedPod.NOWHERE) {
            // It only begins or ceases to terminate, which changes no total.
            countIn(placed, -1);
            placed.terminating = terminating;
            countIn(placed, 1);
            return;
        }
        if (placed.node != PlacedPod.NOWHERE) {
            count(placed, -1);
            removeFrom(podsOn.get(placed.node), placed);
            if (placed.podClass().holdsPortsOrVolumes()) {
                removeFrom(holders.get(placed.node), placed);
            }
        }
        placed.node = node;
        placed.terminating = terminating;
        if (node != PlacedPod.NOWHERE) {
            count(placed, 1);
            podsOn.get(node).add(placed);
            if (placed.podClass().holdsPortsOrVolumes()) {
                holders.get(node).add(placed);
            }
        }
    }

    /** The pod that came last is the likeliest to go. */
    private static void removeFrom(List<PlacedPod> pods, PlacedPod pod) {
        pods.remove(pods.lastIndexOf(pod));
    }

    private void count(PlacedPod placed, int sign) {
        PodClass podClass = placed.podClass();
        totals.count(podClass, placed.node, sign);
        use.count(placed, sign);
        for (int i = 0; i < holderFollowers.size() && podClass.holdsPortsOrVolumes(); i++) {
            holderFollowers.get(i).accept(placed, sign);
        }
        countIn(placed, sign);
    }

    /** What depends on whether the pod is terminating. */
    private void countIn(PlacedPod placed, int sign) {
        PodClass podClass = placed.podClass();
        for (int i = 0; i < podClass.countedIn.size(); i++) {
            podClass.countedIn.get(i).add(placed, sign);
        }
        long identity = ((long) podClass.id() << 32) + 2L * placed.node + (placed.terminating ? 1 : 0);
        fingerprint += sign * scrambled(identity);
    }

    private static long scrambled(long value) {
        long mixed = (value + 1) * 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xd6e8feb86659fd93L;
        return mixed ^ (mixed >>> 32);
    }

    /** The measured share of the node's allocatable CPU or memory. */
    public double percentUsed(int resource, int node) {
        return 100.0 * use().used(resource)[node] / Math.max(1, nodes().allocatable(resource)[node]);
    }
}
