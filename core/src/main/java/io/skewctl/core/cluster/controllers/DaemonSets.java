package io.skewctl.core.cluster.controllers;

import io.skewctl.core.cluster.admission.Admission;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Taint;
import io.skewctl.core.model.Toleration;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pod of each DaemonSet, and the nodes that it runs on. */
public final class DaemonSets {
    /** The controller adds these to every pod. */
    private static final List<Toleration> TOLERATIONS = Stream.concat(
                    Stream.of("not-ready", "unreachable")
                            .map(key -> new Toleration("node.kubernetes.io/" + key, true, "", Taint.NO_EXECUTE)),
                    Stream.of("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")
                            .map(key -> new Toleration("node.kubernetes.io/" + key, true, "", Taint.NO_SCHEDULE)))
            .toList();

    private final Placement placement;
    private final Admission admission;
    private final Map<Owner, Daemon> daemons = new LinkedHashMap<>();
    private int knownVersion = -1;

    /**
     * One DaemonSet.
     *
     * @param podClass not yet pinned to a node
     * @param live one of its pods that runs in the snapshot
     */
    public record Daemon(
            Controller set, PodClass podClass, @Nullable Pod live) {
        /** Whether a pod that is there may stay. */
        boolean staysOn(Node node) {
            return runsOn(node, taint -> taint.effect().equals(Taint.NO_EXECUTE));
        }

        boolean startsOn(Node node) {
            return runsOn(node, Taint::isHard);
        }

        private boolean runsOn(Node node, Predicate<Taint> repels) {
            for (Taint taint : node.taints()) {
                if (repels.test(taint) && !taint.isToleratedBy(podClass.spec().tolerations())) {
                    return false;
                }
            }
            return podClass.spec().nodeConstraints().allows(node)
                    && (set.nodeName() == null || set.nodeName().equals(node.name()));
        }
    }

    public DaemonSets(Placement placement, Admission admission) {
        this.placement = placement;
        this.admission = admission;
    }

    private Map<Owner, Daemon> daemons() {
        if (knownVersion != placement.version()) {
            knownVersion = placement.version();
            daemons.clear();
            for (Controller set : placement.snapshot().controllers().values()) {
                if (set.id().is("DaemonSet")) {
                    admission
                            .factory()
                            .create(set, set.id())
                            .ifPresent(pod -> daemons.put(set.id(), daemonOf(set, pod)));
                }
            }
        }
        return daemons;
    }

    private Daemon daemonOf(Controller set, Pod pod) {
        PodSpec spec = pod.spec();
        List<Toleration> tolerations = Stream.concat(spec.tolerations().stream(), TOLERATIONS.stream())
                .distinct()
                .toList();
        return new Daemon(
                set,
                admission.classOf(pod.withSpec(spec.with(spec.demand(), spec.nodeConstraints(), tolerations))),
                admission
                        .factory()
                        .sampleOf(set.id())
                        .filter(live -> live.nodeName() != null && !live.terminating() && !live.isFinished())
                        .orElse(null));
    }

    /** Null if nothing shows what its pods would be. */
    @Nullable
    Daemon of(Owner set) {
        return daemons().get(set);
    }

    public List<Daemon> all() {
        return List.copyOf(daemons().values());
    }

    /** Those that would put a pod on a new node. */
    public List<Daemon> on(Node node) {
        return daemons().values().stream()
                .filter(daemon -> daemon.startsOn(node))
                .toList();
    }

    /** What is left of each resource once they run there. Negative if they do not all fit. */
    public long[] roomOn(Node node) {
        long[] room = placement.nodes().vector(node.allocatable());
        for (Daemon daemon : on(node)) {
            Arrays.setAll(room, resource -> room[resource] - daemon.podClass().request(resource));
        }
        return room;
    }
}
