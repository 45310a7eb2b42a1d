package io.skewctl.core;

import io.skewctl.core.policy.Policy;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.Steer;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What to plan for. Whatever is not set here comes from the policy, or else from the defaults. */
public final class PlanOptions {
    private Set<Goal> goals = Set.of();
    private @Nullable Steer steer;
    private boolean allowPartial;

    public PlanOptions goals(Collection<Goal> wanted) {
        goals = Set.copyOf(wanted);
        return this;
    }

    public PlanOptions steer(@Nullable Steer wanted) {
        steer = wanted;
        return this;
    }

    /** Plans even though pods are missing from the snapshot, so that nodes may be fuller than they look. */
    public PlanOptions allowPartial(boolean allowed) {
        allowPartial = allowed;
        return this;
    }

    boolean allowsPartial() {
        return allowPartial;
    }

    Policy applyTo(Policy policy) {
        return new Policy(
                goals.isEmpty() ? policy.goals() : goals,
                steer != null ? steer : policy.steer(),
                policy.thresholds(),
                policy.scope(),
                policy.protections(),
                policy.limits(),
                policy.platformNamespaces(),
                policy.intents(),
                policy.consolidation(),
                policy.warnings());
    }
}
