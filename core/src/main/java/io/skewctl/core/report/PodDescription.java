package io.skewctl.core.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One pod.
 *
 * @param tolerations as {@code key=value:effect}, with {@code *} for any key or value, and no effect for any effect
 * @param unschedulable why kube-scheduler last found no node for it, in the scheduler's words
 */
public record PodDescription(
        @JsonUnwrapped Header header,
        PodSummary pod,
        int priority,
        Map<String, String> labels,
        List<String> images,
        List<String> tolerations,
        @Nullable String unschedulable)
        implements Report {}
