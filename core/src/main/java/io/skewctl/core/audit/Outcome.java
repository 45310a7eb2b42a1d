package io.skewctl.core.audit;

import io.skewctl.core.placement.Replica;
import io.skewctl.core.report.Audit;
import org.jspecify.annotations.Nullable;

/**
 * What came of one call.
 *
 * @param replacement null if none is created
 * @param barred no node that would have helped accepts the replacement
 */
record Outcome(Call call, Audit.Attempt attempt, @Nullable Replica replacement, boolean barred) {
    Audit.Verdict verdict() {
        return attempt.verdict();
    }

    boolean evicted() {
        return call.refusal() == null;
    }
}
