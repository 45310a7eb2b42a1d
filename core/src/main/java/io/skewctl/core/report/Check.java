package io.skewctl.core.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;

/**
 * The result of {@code check}.
 *
 * @param failOn the least severity that fails the gate
 * @param failures the findings that fail it, worst first
 * @param tolerated the other findings
 */
public record Check(
        @JsonUnwrapped Header header, boolean passed, Severity failOn, List<Finding> failures, List<Finding> tolerated)
        implements Report {}
