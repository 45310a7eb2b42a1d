package io.skewctl.core.report;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What every result starts with.
 *
 * @param coverage {@code complete}, {@code partial}, {@code absent} or {@code forbidden} for each kind
 * @param warnings what was missing or assumed, and what that does to the result
 * @param now the time that ages were measured against, in RFC 3339
 * @param autoscalers the node autoscalers that the cluster is taken to run: {@code Karpenter}, {@code cluster-autoscaler}
 * @param cluster the cluster's name, if it has one
 */
public record Header(
        String apiVersion,
        String kind,
        Map<String, String> coverage,
        List<String> warnings,
        String now,
        SchedulerModel scheduler,
        List<String> autoscalers,
        @Nullable String cluster) {

    public static final String API_VERSION = "skewctl/v1";

    public Header withAutoscalers(List<String> names) {
        return new Header(apiVersion, kind, coverage, warnings, now, scheduler, names, cluster);
    }

    /**
     * Which kube-scheduler was modelled.
     *
     * @param approximate the model has not been tested against this version, or against a provider's scheduler that pods use
     * @param profile the scoring strategy, such as {@code LeastAllocated}
     * @param source where the configuration came from
     */
    public record SchedulerModel(String version, boolean approximate, String profile, String source) {}
}
