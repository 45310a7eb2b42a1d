package io.skewctl.core.policy.descheduler;

import io.skewctl.core.model.LabelSelector;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of the plugin that decides which pods a profile may evict.
 *
 * @param protections those in force, whether written as lists or as the older switches
 * @param protectedStorageClasses narrows {@code PodsWithPVC}; when empty, all
 * @param priorityThreshold like {@code priorityThresholdClass}, null when {@code SystemCriticalPods} is off
 * @param honorsPreferNoEviction {@code noEvictionPolicy: Mandatory}
 * @param nodeSelector the nodes that {@code nodeFit} looks at
 */
public record DefaultEvictor(
        Set<Protection> protections,
        List<String> protectedStorageClasses,
        @Nullable Integer priorityThreshold,
        @Nullable String priorityThresholdClass,
        LabelSelector labelSelector,
        int minReplicas,
        Duration minPodAge,
        boolean honorsPreferNoEviction,
        boolean nodeFit,
        LabelSelector nodeSelector,
        LabelSelector namespaceLabelSelector) {
    public static final String NAME = "DefaultEvictor";

    public boolean protects(Protection protection) {
        return protections.contains(protection);
    }

    /** A kind of pod that the evictor can refuse. */
    public enum Protection {
        LOCAL_STORAGE("PodsWithLocalStorage", true, "evictLocalStoragePods"),
        DAEMON_SET("DaemonSetPods", true, "evictDaemonSetPods"),
        SYSTEM_CRITICAL("SystemCriticalPods", true, "evictSystemCriticalPods"),
        FAILED_BARE("FailedBarePods", true, "evictFailedBarePods"),
        WITH_PVC("PodsWithPVC", false, "ignorePvcPods"),
        WITHOUT_PDB("PodsWithoutPDB", false, "ignorePodsWithoutPDB"),
        WITH_RESOURCE_CLAIMS("PodsWithResourceClaims", false, null);

        private final String upstreamName;
        private final boolean onByDefault;
        private final @Nullable String oldSwitch;

        Protection(String upstreamName, boolean onByDefault, @Nullable String oldSwitch) {
            this.upstreamName = upstreamName;
            this.onByDefault = onByDefault;
            this.oldSwitch = oldSwitch;
        }

        boolean onByDefault() {
            return onByDefault;
        }

        /** The argument that, when true, reverses the default. */
        @Nullable
        String oldSwitch() {
            return oldSwitch;
        }

        @Override
        public String toString() {
            return upstreamName;
        }
    }
}
