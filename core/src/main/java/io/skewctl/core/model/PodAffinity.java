package io.skewctl.core.model;

import java.util.List;

/** The terms under a pod's {@code podAffinity} or {@code podAntiAffinity}. */
public record PodAffinity(List<PodAffinityTerm> required, List<Weighted<PodAffinityTerm>> preferred) {
    public static final PodAffinity NONE = new PodAffinity(List.of(), List.of());

    public boolean isEmpty() {
        return required.isEmpty() && preferred.isEmpty();
    }
}
