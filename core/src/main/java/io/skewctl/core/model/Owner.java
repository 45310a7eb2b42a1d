package io.skewctl.core.model;

import java.util.Comparator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An object's controller, or the top-level workload that a chain of controllers ends in.
 *
 * @param group the API group: {@code apps}, {@code batch}, empty for the core group, or a custom one
 */
public record Owner(String group, String kind, String namespace, String name) implements Comparable<Owner> {
    private static final Set<String> BUILT_IN_GROUPS = Set.of("", "apps", "batch", "extensions");
    private static final Comparator<Owner> ORDER = Comparator.comparing(Owner::namespace)
            .thenComparing(Owner::name)
            .thenComparing(Owner::kind)
            .thenComparing(Owner::group);

    /** Whether this is Kubernetes' own kind of that name, and not a custom resource that borrows it. */
    public boolean is(String builtInKind) {
        return kind.equals(builtInKind) && BUILT_IN_GROUPS.contains(group);
    }

    /** {@code namespace/Kind/name}, as in a finding's id. A custom kind has its group after a dot. */
    public String path() {
        return namespace + "/" + (is(kind) ? kind : kind + "." + group) + "/" + name;
    }

    // The generated equals and hashCode take long to warm up, and each pod's owner is looked up several times.
    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof Owner that
                        && name.equals(that.name)
                        && namespace.equals(that.namespace)
                        && kind.equals(that.kind)
                        && group.equals(that.group));
    }

    @Override
    public int hashCode() {
        return 31 * (31 * name.hashCode() + namespace.hashCode()) + kind.hashCode();
    }

    @Override
    public int compareTo(Owner other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return kind + " " + namespace + "/" + name;
    }
}
