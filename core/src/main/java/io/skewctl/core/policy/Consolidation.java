package io.skewctl.core.policy;

import java.util.Collections;
import java.util.SortedMap;

/**
 * Settings of the {@code consolidate} goal.
 *
 * @param scope the pods that it may evict and the nodes that it may remove
 * @param onlyBelow only a node at or below all these percentages may go: the descheduler's HighNodeUtilization
 */
public record Consolidation(Scope scope, SortedMap<String, Double> onlyBelow) {
    public static final Consolidation DEFAULT = new Consolidation(Scope.ALL, Collections.emptySortedMap());
}
