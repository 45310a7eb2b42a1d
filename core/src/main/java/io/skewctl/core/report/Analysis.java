package io.skewctl.core.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;

/** The result of {@code analyze}. Findings come worst first. */
public record Analysis(@JsonUnwrapped Header header, List<NodeUsage> nodes, List<Finding> findings) implements Report {}
