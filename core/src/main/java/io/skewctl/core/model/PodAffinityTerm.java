package io.skewctl.core.model;

import java.util.List;

/**
 * A pod affinity or anti-affinity term, with its label keys merged into the selector.
 *
 * @param namespaces the pod's own namespace when the term names none and has no {@code namespaceSelector}
 * @param namespaceSelector {@link LabelSelector#NOTHING} when the term has none
 */
public record PodAffinityTerm(
        LabelSelector selector, List<String> namespaces, LabelSelector namespaceSelector, String topologyKey) {}
