package io.skewctl.core.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The policy and flags behind a plan. {@code verify} takes what it needs from here.
 *
 * @param allow the words of {@code --allow}
 * @param policy the {@code protections} and {@code limits} that were in force, under the keys of a skewctl policy
 * @param kubeVersion null unless {@code --kube-version} was given
 * @param schedulerConfig the profiles of {@code --scheduler-config}, as JSON; null unless it was given
 * @param catalog what {@code --catalog} has of the cluster's types and the new ones; null unless nodes go or come
 * @param usage whether {@code --usage} gave measured use
 */
public record MadeWith(
        List<Allow> allow,
        Map<String, Object> policy,
        @Nullable String kubeVersion,
        @Nullable String schedulerConfig,
        @Nullable Map<String, Object> catalog,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean usage) {
    public MadeWith withCatalog(@Nullable Map<String, Object> excerpt) {
        return new MadeWith(allow, policy, kubeVersion, schedulerConfig, excerpt, usage);
    }
}
