package io.skewctl.core.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;

/** The nodes of a cluster, by name. */
public record NodeList(@JsonUnwrapped Header header, List<NodeUsage> nodes) implements Report {}
