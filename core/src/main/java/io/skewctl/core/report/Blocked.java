package io.skewctl.core.report;

import org.jspecify.annotations.Nullable;

/**
 * Something that stood in the way of a goal.
 *
 * @param pod the pod at fault, or one of {@code podCount} alike; null when the node itself is the obstacle
 * @param code a filter's name or a protection's
 */
public record Blocked(String node, @Nullable String pod, int podCount, String code, String reason) {}
