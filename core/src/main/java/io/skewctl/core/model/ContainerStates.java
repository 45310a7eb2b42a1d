package io.skewctl.core.model;

import java.util.List;

/**
 * What the statuses of one class of a pod's containers (main, init or ephemeral) add up to.
 *
 * @param waiting the reasons of those that are waiting
 * @param terminated the reasons of those that have terminated
 * @param exitCodes the exit codes of those that have terminated
 */
public record ContainerStates(long restarts, List<String> waiting, List<String> terminated, List<Integer> exitCodes) {
    public static final ContainerStates NONE = new ContainerStates(0, List.of(), List.of(), List.of());
}
