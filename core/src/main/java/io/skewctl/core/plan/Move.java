package io.skewctl.core.plan;

import io.skewctl.core.placement.Replica;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * An eviction that a goal wants.
 *
 * @param welcome the landings that would serve the goal
 * @param undone why the next rollout will undo it; null if it should last
 */
record Move(
        Replica pod,
        IntPredicate welcome,
        String reason,
        @Nullable String undone) {}
