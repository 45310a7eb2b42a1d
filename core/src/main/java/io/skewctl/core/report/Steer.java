package io.skewctl.core.report;

/** Which nodes a plan may cordon to influence where pods land. */
public enum Steer {
    /** None. */
    NONE,
    /** Those that it evicts from or removes, and for roles those that the pod must stay off. */
    SOURCES,
    /** Any. */
    EXACT
}
