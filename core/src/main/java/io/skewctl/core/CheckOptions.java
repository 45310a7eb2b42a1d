package io.skewctl.core;

import io.skewctl.core.report.Severity;

/** What fails the gate. By default a critical finding does, and a partial snapshot is refused. */
public final class CheckOptions {
    private Severity failOn = Severity.CRITICAL;
    private boolean allowPartial;

    /** Fails on findings of this severity or worse. */
    public CheckOptions failOn(Severity least) {
        failOn = least;
        return this;
    }

    Severity failOn() {
        return failOn;
    }

    /** Gives a verdict even though pods are missing from the snapshot, so that a pass proves less. */
    public CheckOptions allowPartial(boolean allowed) {
        allowPartial = allowed;
        return this;
    }

    boolean allowsPartial() {
        return allowPartial;
    }
}
