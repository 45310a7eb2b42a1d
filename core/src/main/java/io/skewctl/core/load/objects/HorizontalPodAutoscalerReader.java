package io.skewctl.core.load.objects;

import io.skewctl.core.document.Value;
import io.skewctl.core.model.HorizontalPodAutoscaler;
import io.skewctl.core.model.Resources;
import java.util.List;
import java.util.stream.Stream;

/** Reads HorizontalPodAutoscalers of any API version. */
final class HorizontalPodAutoscalerReader {
    private HorizontalPodAutoscalerReader() {}

    static HorizontalPodAutoscaler read(Value autoscaler) {
        Value spec = autoscaler.get("spec");
        List<Value> metrics = spec.get("metrics").items();
        return new HorizontalPodAutoscaler(
                spec.get("scaleTargetRef").get("kind").text(""),
                spec.get("scaleTargetRef").get("name").text(""),
                Metadata.podCount(spec.get("minReplicas"), 1),
                spec.get("maxReplicas").integer(1),
                // That is the default, and all that autoscaling/v1 can say.
                metrics.isEmpty()
                        ? List.of(new HorizontalPodAutoscaler.Utilization(Resources.CPU, null))
                        : metrics.stream()
                                .flatMap(metric -> Stream.of(metric.get("resource"), metric.get("containerResource")))
                                .filter(metric -> metric.isPresent()
                                        && metric.get("target")
                                                .get("type")
                                                .text("Utilization")
                                                .equals("Utilization"))
                                .map(metric -> new HorizontalPodAutoscaler.Utilization(
                                        metric.get("name").text(""),
                                        metric.get("container").textOrNull()))
                                .toList());
    }
}
