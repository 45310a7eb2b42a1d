package io.skewctl.core.model;

/**
 * An entry of a pod's {@code status.conditions}.
 *
 * @param since its {@code lastTransitionTime} in epoch seconds, which take less memory than an Instant; 0 if unset
 */
public record PodCondition(String type, String status, String reason, long since) {}
