package io.skewctl.core.load.manifest;

import io.skewctl.core.config.Setting;
import io.skewctl.core.document.Value;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.SecurityLevel;
import java.util.List;
import java.util.Locale;

/** What the API server would refuse in a manifest, in the fields that bear on scheduling. */
public final class ManifestRules {
    private static final int HIGHEST_USER_PRIORITY = 1_000_000_000;
    private static final List<String> TOP_KEYS = FieldRules.words("apiVersion kind metadata spec status");
    private static final List<String> METADATA_KEYS =
            FieldRules.words("name generateName namespace labels annotations uid resourceVersion generation"
                    + " creationTimestamp ownerReferences finalizers managedFields");

    private ManifestRules() {}

    public static void checkNamespace(Value name) {
        FieldRules.dnsLabel(name);
    }

    /** {@code object} has a name. */
    public static void check(Kind kind, Value object) {
        metadata(kind, object.get("metadata"));
        Value spec = object.get("spec");
        if (kind.isController() || kind == Kind.POD) {
            FieldRules.noSlips(object, TOP_KEYS);
        }
        if (kind.isController()) {
            WorkloadRules.check(kind, spec);
        }
        switch (kind) {
            case POD -> PodSpecRules.check(spec, List.of());
            case NAMESPACE -> podSecurityLabels(object.get("metadata").get("labels"));
            case BUDGET -> budget(spec);
            case PRIORITY_CLASS -> priorityClass(object);
            case NODE_POOL -> NodePoolRules.check(spec);
            case SERVICE -> FieldRules.labels(spec.get("selector"));
            case RESOURCE_QUOTA -> FieldRules.only(spec, "hard", "scopes", "scopeSelector");
            case LIMIT_RANGE ->
                FieldRules.only(spec, "limits").get("limits").items().forEach(ManifestRules::limit);
            case HORIZONTAL_POD_AUTOSCALER ->
                new Setting(spec.get("maxReplicas"))
                        .integer(Math.max(1, spec.get("minReplicas").integer(1)), Integer.MAX_VALUE);
            case STORAGE_CLASS ->
                FieldRules.oneOf(object.get("volumeBindingMode"), "Immediate", "Immediate", "WaitForFirstConsumer");
            default -> {}
        }
    }

    private static void metadata(Kind kind, Value metadata) {
        switch (kind) {
            case NAMESPACE, SERVICE, STATEFUL_SET -> FieldRules.dnsLabel(metadata.get("name"));
            default -> FieldRules.dnsSubdomain(metadata.get("name"));
        }
        // It becomes a label of the Job's pods.
        if (kind == Kind.JOB) {
            FieldRules.labelValue(metadata.get("name"));
        }
        if (kind.isNamespaced() && metadata.get("namespace").textOrNull() != null) {
            checkNamespace(metadata.get("namespace"));
        }
        labelsAndAnnotations(metadata);
    }

    static void labelsAndAnnotations(Value metadata) {
        FieldRules.noSlips(metadata, METADATA_KEYS);
        FieldRules.labels(metadata.get("labels"));
        metadata.get("annotations").forEach((key, value) -> {
            FieldRules.labelKey(key.toLowerCase(Locale.ROOT), value);
            // An annotation may hold a secret, so the message does not quote it.
            if (value.isScalar() ? !(value.tree() instanceof String) : value.isPresent()) {
                throw value.error("must be text; put it in quotes");
            }
        });
    }

    private static void podSecurityLabels(Value labels) {
        for (String mode : List.of("enforce", "audit", "warn")) {
            Value level = labels.get(SecurityLevel.LABEL_PREFIX + mode);
            Value version = labels.get(SecurityLevel.LABEL_PREFIX + mode + SecurityLevel.VERSION_SUFFIX);
            if (level.isPresent() && SecurityLevel.named(level.text()).isEmpty()) {
                throw level.expected("privileged, baseline or restricted");
            }
            if (!version.text("latest").equals("latest")
                    && !SecurityLevel.VERSION.matcher(version.text()).matches()) {
                throw version.expected("latest or a version such as v1.34");
            }
        }
    }

    private static void budget(Value spec) {
        FieldRules.only(spec, "selector", "minAvailable", "maxUnavailable", "unhealthyPodEvictionPolicy");
        FieldRules.labelSelector(spec.get("selector"));
        FieldRules.atMostAll(spec.get("minAvailable"));
        FieldRules.atMostAll(spec.get("maxUnavailable"));
        FieldRules.oneOf(spec.get("unhealthyPodEvictionPolicy"), "IfHealthyBudget", "IfHealthyBudget", "AlwaysAllow");
        if (spec.get("minAvailable").isPresent() && spec.get("maxUnavailable").isPresent()) {
            throw spec.get("maxUnavailable").error("it cannot be set together with minAvailable");
        }
    }

    private static void priorityClass(Value object) {
        FieldRules.only(
                object, "apiVersion", "kind", "metadata", "value", "globalDefault", "preemptionPolicy", "description");
        FieldRules.oneOf(object.get("preemptionPolicy"), "Never", "PreemptLowerPriority", "Never");
        Value name = object.get("metadata").get("name");
        if (PodSpec.BUILT_IN_PRIORITIES.containsKey(name.text())) {
            return;
        }
        if (name.text().startsWith(PodSpec.SYSTEM_PRIORITY_CLASS_PREFIX)) {
            throw name.error("names that start with system- are reserved");
        }
        FieldRules.between(object.get("value"), Integer.MIN_VALUE, HIGHEST_USER_PRIORITY);
    }

    private static void limit(Value limit) {
        FieldRules.only(limit, "type", "max", "min", "default", "defaultRequest", "maxLimitRequestRatio");
        if (!limit.get("type").text().contains("/")) {
            FieldRules.oneOf(limit.get("type"), "", "Container", "Pod", "PersistentVolumeClaim");
        }
        List<String> rising = List.of("min", "defaultRequest", "default", "max");
        for (int i = 0; i < rising.size(); i++) {
            for (String above : rising.subList(i + 1, rising.size())) {
                limit.get(rising.get(i)).forEach((resource, amount) -> {
                    Value higher = limit.get(above).get(resource);
                    if (amount.isPresent()
                            && higher.isPresent()
                            && amount.quantity().compareTo(higher.quantity()) > 0) {
                        throw amount.error(amount.text() + " is above the " + above + " of " + higher.text());
                    }
                });
            }
        }
    }
}
