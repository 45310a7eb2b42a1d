package io.skewctl.core.placement;

import io.skewctl.core.model.Node;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Where each pod is, with running totals. Every change is journalled, so a trial is {@link #mark}, change, {@link
 * #rollBack}, and never a copy. What the getters hand out is live, and only this class may change it.
 */
public final class Placement {
    private final Snapshot snapshot;
    private final NodeTable nodes;
    private final PodIndex index;
    private final List<Replica> originals = new ArrayList<>();
    private final List<Replica> waiting = new ArrayList<>();
    private final List<List<Replica>> residents = new ArrayList<>();
    private final List<List<Replica>> holders = new ArrayList<>();
    private final long[][] requested;
    private final long[][] scored;

    /** By node, how often its totals have changed. Rolling back counts too. */
    private final int[] changes;

    private final BitSet present = new BitSet();
    private final BitSet cordoned = new BitSet();
    private final List<Runnable> journal = new ArrayList<>();
    private long fingerprint;

    public Placement(Snapshot snapshot) {
        this(snapshot, List.of());
    }

    /** {@code spareNodes} are numbered after the snapshot's, and are absent until they {@link #join}. */
    public Placement(Snapshot snapshot, List<Node> spareNodes) {
        this.snapshot = snapshot;
        nodes = new NodeTable(
                Stream.concat(snapshot.nodes().stream(), spareNodes.stream()).toList(), requestedResources(snapshot));
        index = new PodIndex(snapshot, nodes);
        requested = new long[nodes.resources().size()][nodes.size()];
        scored = new long[NodeTable.MEMORY + 1][nodes.size()];
        changes = new int[nodes.size()];
        present.set(0, snapshot.nodes().size());
        for (int node = 0; node < nodes.size(); node++) {
            residents.add(new ArrayList<>());
            holders.add(new ArrayList<>());
        }
        for (Pod pod : snapshot.pods()) {
            int node = nodes.numberOf(pod.nodeName());
            if (pod.isWaiting() || (!pod.isFinished() && node >= 0 && present.get(node))) {
                Replica replica = new Replica(
                        pod,
                        index.shapeOf(pod),
                        true,
                        nodes.numberOf(pod.status().nominatedNodeName()));
                replica.shape().replicas.add(replica);
                originals.add(replica);
                set(replica, node, pod.terminating());
                if (pod.isWaiting()) {
                    waiting.add(replica);
                }
            }
        }
    }

    private static Set<String> requestedResources(Snapshot snapshot) {
        Set<String> names = new HashSet<>();
        snapshot.pods().stream()
                .map(Pod::held)
                .distinct()
                .forEach(demand -> names.addAll(demand.requests().amounts().keySet()));
        snapshot.namespaces()
                .values()
                .forEach(namespace -> names.addAll(namespace.defaultRequests().keySet()));
        return names;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public NodeTable nodes() {
        return nodes;
    }

    public PodIndex index() {
        return index;
    }

    /** The snapshot's bound and waiting pods, by name, wherever they are now. */
    public List<Replica> originals() {
        return Collections.unmodifiableList(originals);
    }

    /** The pods that wait for a node. A copy, since even filtering a pod tries nominated ones on their nodes. */
    public List<Replica> waiting() {
        return waiting.isEmpty() ? List.of() : List.copyOf(waiting);
    }

    /** In no particular order: undoing a move may change it. */
    public List<Replica> residents(int node) {
        return Collections.unmodifiableList(residents.get(node));
    }

    /** The residents that must leave before the node can go, in no particular order. */
    public List<Replica> movers(int node) {
        return residents.get(node).stream().filter(Replica::holdsNode).toList();
    }

    /** The few residents that have host ports, claims or disks. */
    public List<Replica> holders(int node) {
        return holders.get(node);
    }

    /** By node. */
    public long[] requested(int resource) {
        return requested[resource];
    }

    /** By node, as NodeResourcesFit scores it: with defaults in place of absent CPU and memory requests. */
    public long[] scored(int resource) {
        return resource < scored.length ? scored[resource] : requested[resource];
    }

    /** Starts to follow which nodes' totals change. */
    public StaleNodes watch() {
        return new StaleNodes(changes);
    }

    public long free(int resource, int node) {
        return nodes.allocatable(resource)[node] - requested[resource][node];
    }

    /** The requested share of a resource, or 0 if the node has none. */
    public double percent(int resource, int node) {
        long allocatable = nodes.allocatable(resource)[node];
        return allocatable == 0 ? 0 : 100.0 * requested[resource][node] / allocatable;
    }

    /** The nodes that are in the cluster. */
    public BitSet present() {
        return present;
    }

    /** The nodes cordoned since the snapshot, which also carry {@link Taint#CORDON}. */
    public BitSet cordoned() {
        return cordoned;
    }

    /** Equal for placements with as many pods of each shape on each node. */
    public long fingerprint() {
        return fingerprint;
    }

    public int mark() {
        return journal.size();
    }

    public void rollBack(int mark) {
        while (journal.size() > mark) {
            journal.remove(journal.size() - 1).run();
        }
    }

    /** Lets state that is kept elsewhere roll back together with the placement. */
    public void onRollBack(Runnable undo) {
        journal.add(undo);
    }

    /** Creates a pod of the shape that stands in for {@code predecessor}. It is nowhere, and does not wait. */
    public Replica create(Pod predecessor, Shape shape) {
        Replica replica = new Replica(predecessor, shape, false, Replica.NOWHERE);
        shape.replicas.add(replica);
        journal.add(() -> shape.replicas.remove(shape.replicas.size() - 1));
        return replica;
    }

    public void enqueue(Replica replica) {
        waiting.add(replica);
        journal.add(() -> waiting.remove(waiting.size() - 1));
    }

    public void bind(Replica replica, int node) {
        int position = waiting.indexOf(replica);
        if (position >= 0) {
            waiting.remove(position);
            journal.add(() -> waiting.add(position, replica));
        }
        change(replica, node, false);
    }

    /** The pod keeps what it holds, but spreading no longer counts it. */
    public void terminate(Replica replica) {
        change(replica, replica.node, true);
    }

    public void delete(Replica replica) {
        change(replica, Replica.NOWHERE, false);
    }

    public void setCordoned(int node, boolean value) {
        flag(cordoned, node, value);
    }

    public void join(int node) {
        flag(present, node, true);
    }

    /** Deletes the node with the pods that are left on it. */
    public void remove(int node) {
        List.copyOf(residents.get(node)).forEach(this::delete);
        flag(cordoned, node, false);
        flag(present, node, false);
    }

    private void flag(BitSet set, int node, boolean value) {
        boolean before = set.get(node);
        set.set(node, value);
        journal.add(() -> set.set(node, before));
    }

    private void change(Replica replica, int node, boolean terminating) {
        int nodeBefore = replica.node;
        boolean terminatingBefore = replica.terminating;
        set(replica, node, terminating);
        journal.add(() -> set(replica, nodeBefore, terminatingBefore));
    }

    private void set(Replica replica, int node, boolean terminating) {
        if (replica.node != Replica.NOWHERE) {
            count(replica, -1);
            residents.get(replica.node).remove(replica);
            if (replica.shape().holdsPortsOrVolumes()) {
                holders.get(replica.node).remove(replica);
            }
        }
        replica.node = node;
        replica.terminating = terminating;
        if (node != Replica.NOWHERE) {
            count(replica, 1);
            residents.get(node).add(replica);
            if (replica.shape().holdsPortsOrVolumes()) {
                holders.get(node).add(replica);
            }
        }
    }

    private void count(Replica replica, int sign) {
        Shape shape = replica.shape();
        changes[replica.node]++;
        for (int resource = 0; resource < requested.length; resource++) {
            requested[resource][replica.node] += sign * shape.request(resource);
        }
        for (int resource = 0; resource < scored.length; resource++) {
            scored[resource][replica.node] += sign * shape.scoredOnNode(resource);
        }
        for (PodCounts counts : shape.countedIn) {
            counts.add(replica, sign);
        }
        long identity = ((long) shape.id() << 32) + 2L * replica.node + (replica.terminating ? 1 : 0);
        fingerprint += sign * new SplittableRandom(identity).nextLong();
    }
}
