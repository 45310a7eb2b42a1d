package io.skewctl.core.model;

/**
 * What has gone wrong with a pod, as far as its status says.
 *
 * @param reason {@code status.reason}, such as {@code Evicted}; empty for none
 */
public record PodHealth(String reason, ContainerStates main, ContainerStates init, ContainerStates ephemeral) {
    public static final PodHealth FINE =
            new PodHealth("", ContainerStates.NONE, ContainerStates.NONE, ContainerStates.NONE);
}
