package io.skewctl.core.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Map;

/**
 * One node, and the pods that are bound to it and have not finished.
 *
 * @param taints as {@code key=value:effect}
 */
public record NodeDescription(
        @JsonUnwrapped Header header,
        NodeUsage node,
        Map<String, String> labels,
        List<String> taints,
        List<PodSummary> pods)
        implements Report {}
