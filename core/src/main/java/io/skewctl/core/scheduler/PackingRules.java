package io.skewctl.core.scheduler;

import io.skewctl.core.placement.PodClass;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The filters' rules for one pod, in the simple form that bin packing can use.
 *
 * @param topologyKeys the node labels by whose values the filters count pods
 * @param conflicts each matches pod classes that cannot share a node with the pod
 */
public record PackingRules(List<String> topologyKeys, List<Predicate<PodClass>> conflicts) {
    static final PackingRules NONE = new PackingRules(List.of(), List.of());

    PackingRules and(PackingRules other) {
        if (other.topologyKeys.isEmpty() && other.conflicts.isEmpty()) {
            return this;
        }
        return new PackingRules(
                Stream.concat(topologyKeys.stream(), other.topologyKeys.stream())
                        .distinct()
                        .toList(),
                Stream.concat(conflicts.stream(), other.conflicts.stream()).toList());
    }
}
