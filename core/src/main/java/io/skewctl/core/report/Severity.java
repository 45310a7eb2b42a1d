package io.skewctl.core.report;

/** How bad a finding is, from least to most. {@code CRITICAL} means that something is being harmed now. */
public enum Severity {
    INFO,
    WARNING,
    CRITICAL
}
