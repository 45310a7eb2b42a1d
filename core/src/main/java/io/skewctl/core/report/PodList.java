package io.skewctl.core.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;

/** Pods in every phase, by namespace and name. */
public record PodList(@JsonUnwrapped Header header, List<PodSummary> pods) implements Report {}
