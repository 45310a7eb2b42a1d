package io.skewctl.core.scheduler;

import java.util.List;

/**
 * A filter's reasons for keeping a pod off a node.
 *
 * @param curable taking pods off the node might make it pass
 */
public record Refusal(String plugin, int node, List<String> reasons, boolean curable) {

    static Refusal of(String plugin, Filter.Check check, int node) {
        return new Refusal(plugin, node, check.reasons(node), check.curable(node));
    }
}
