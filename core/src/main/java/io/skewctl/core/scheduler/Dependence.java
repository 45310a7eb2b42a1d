package io.skewctl.core.scheduler;

import io.skewctl.core.placement.PodCounts;
import io.skewctl.core.placement.Shape;
import java.util.List;

/**
 * What, away from a node, can decide whether a pod fits on it.
 *
 * @param pods those that its required affinity terms, hard spread constraints and ReadWriteOncePod claims count
 * @param onNodes whether a node that comes or goes can
 * @param onCordons whether a cordon can
 */
public record Dependence(List<PodCounts> pods, boolean onNodes, boolean onCordons) {
    public boolean on(Shape other) {
        for (PodCounts counted : pods) {
            if (counted.includes(other)) {
                return true;
            }
        }
        return false;
    }
}
