package io.skewctl.core.audit;

import io.skewctl.core.model.Node;
import java.util.BitSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a plugin has to work with in one run: upstream's handle.
 *
 * @param nodes the Ready nodes that the policy's {@code nodeSelector} matches
 */
record Turn(EnabledPlugin enabled, View view, BitSet nodes, EvictionApi api) {

    Node node(int number) {
        return view.nodes().get(number);
    }

    /** The unfinished pods within the plugin's scope, node by node. */
    Stream<Resident> live() {
        return nodes.stream().boxed().flatMap(node -> view.live(node).stream()).filter(this::covers);
    }

    /** The same, with Succeeded and Failed pods. */
    Stream<Resident> all() {
        return nodes.stream().boxed().flatMap(node -> view.all(node).stream()).filter(this::covers);
    }

    boolean covers(Resident pod) {
        return enabled.covers(pod.pod());
    }

    boolean passesFilter(Resident pod) {
        return enabled.evictor().filter(pod, view);
    }

    boolean passesPreEviction(Resident pod) {
        return enabled.evictor().preEvictionFilter(pod, view);
    }

    boolean isEvictable(Resident pod) {
        return passesFilter(pod) && passesPreEviction(pod);
    }

    /** False if a limit or a budget keeps the pod. */
    boolean evict(Resident pod, Motive motive) {
        return api.evict(enabled, pod, motive);
    }

    /** Evicts those that pass both filters, in order. */
    void evictEach(Stream<Resident> pods, Function<Resident, Motive> motive) {
        pods.filter(this::isEvictable).toList().forEach(pod -> evict(pod, motive.apply(pod)));
    }
}
