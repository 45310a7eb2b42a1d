package io.skewctl.core.model;

/** A preferred affinity term with its weight. */
public record Weighted<T>(int weight, T term) {}
