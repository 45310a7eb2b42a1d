package io.skewctl.core.report;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Node as it would register, in the shape of Kubernetes' own object. */
public record NodeManifest(String apiVersion, String kind, Metadata metadata, Spec spec, Status status) {

    public record Metadata(String name, Map<String, String> labels) {}

    public record Spec(List<Taint> taints) {}

    public record Taint(String key, @Nullable String value, String effect) {}

    /** The values are Kubernetes quantities. */
    public record Status(Map<String, String> capacity, Map<String, String> allocatable) {}
}
