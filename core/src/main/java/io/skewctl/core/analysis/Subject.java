package io.skewctl.core.analysis;

import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The workload that a finding is about, under a name that outlives its pods and ReplicaSets.
 *
 * @param kind {@code Pod} for pods without a controller; a custom resource's has its API group
 * @param owned whether the pods have a controller
 */
record Subject(String namespace, String kind, String name, boolean owned) implements Comparable<Subject> {
    static final List<String> NAME_LABELS =
            List.of("app.kubernetes.io/name", "app", "k8s-app", "app.kubernetes.io/component", "component");

    /** A name from its first number or generated suffix on. Kubernetes generates suffixes without vowels. */
    private static final Pattern INSTANCE =
            Pattern.compile("[-.](?:[a-z]*\\d|[bcdfghjklmnpqrstvwxz]{5,}(?:[-.]|$)).*|\\d+$");

    private static final Comparator<Subject> ORDER = Comparator.comparing(Subject::namespace)
            .thenComparing(Subject::name)
            .thenComparing(Subject::kind);

    static Subject of(Pod pod, Snapshot snapshot) {
        Owner top = snapshot.workloadOf(pod);
        if (top.is("Pod")) {
            return new Subject(pod.namespace(), "Pod", stableName(pod, pod.name()), false);
        }
        String kind = top.is(top.kind()) ? top.kind() : top.kind() + "." + top.group();
        return new Subject(
                pod.namespace(), kind, top.is("ReplicaSet") ? stableName(pod, top.name()) : top.name(), true);
    }

    private static String stableName(Pod pod, String generated) {
        for (String key : NAME_LABELS) {
            String value = pod.labels().get(key);
            if (value != null && !value.isEmpty()) {
                return value;
            }
        }
        String stem = INSTANCE.matcher(generated).replaceFirst("");
        return stem.isEmpty() ? "unnamed" : stem;
    }

    /** {@code shop/Deployment/web}. */
    String id() {
        return namespace + "/" + kind + "/" + name;
    }

    @Override
    public int compareTo(Subject other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return owned ? kind + " " + namespace + "/" + name : namespace + "/" + name + " (no controller)";
    }
}
