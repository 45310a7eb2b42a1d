package io.skewctl.core.audit;

import org.jspecify.annotations.Nullable;

/**
 * One call of the Eviction API.
 *
 * @param budget the PodDisruptionBudget that it spends, if any
 * @param refusal why it is refused; null if the pod goes
 */
record Call(
        EnabledPlugin by,
        Resident pod,
        Motive motive,
        @Nullable String budget,
        @Nullable String refusal) {}
