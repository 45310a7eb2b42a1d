package io.skewctl.core.policy.descheduler;

import java.util.List;
import java.util.stream.Stream;

/** The names of the descheduler's own plugins that choose pods. */
final class StockPlugins {

    /** Those that run at the {@code balance} extension point. The others run at {@code deschedule}. */
    static final List<String> BALANCE = List.of(
            "LowNodeUtilization",
            "HighNodeUtilization",
            "RemoveDuplicates",
            "RemovePodsViolatingTopologySpreadConstraint");

    static final List<String> NAMES = Stream.concat(
                    BALANCE.stream(),
                    Stream.of(
                            "RemovePodsViolatingNodeTaints",
                            "RemovePodsViolatingNodeAffinity",
                            "RemovePodsViolatingInterPodAntiAffinity",
                            "RemovePodsHavingTooManyRestarts",
                            "RemoveFailedPods",
                            "PodLifeTime"))
            .toList();

    private StockPlugins() {}
}
