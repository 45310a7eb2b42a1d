package io.skewctl.core.policy;

/**
 * Where skew begins, for {@code analyze} and {@code plan} alike.
 *
 * @param maxPodsPercent a node is saturated at this share of its pod limit
 * @param podCountRatio a node is crowded at this many times its fair share of pods
 * @param podCountMargin and at least this many pods above that share
 * @param hotPercent a node is hot when it has this share of its CPU or memory requested
 * @param hotMargin and is at least this many percentage points above its peers' mean
 */
public record Thresholds(
        double maxPodsPercent, double podCountRatio, int podCountMargin, double hotPercent, double hotMargin) {
    public static final Thresholds DEFAULT = new Thresholds(90, 1.5, 10, 70, 20);
}
