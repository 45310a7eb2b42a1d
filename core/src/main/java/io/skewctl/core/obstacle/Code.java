package io.skewctl.core.obstacle;

import io.skewctl.core.report.Blocked.By;
import org.apache.commons.text.CaseUtils;

/** Why a step cannot be taken. Each prints as reports spell it, and {@code docs/plans.md} explains each. */
public enum Code {
    /** A filter of kube-scheduler. Reports give the filter's own name. */
    FILTER(By.CLUSTER),
    WOULD_RETURN(By.CLUSTER),
    NO_OTHER_NODE(By.CLUSTER),
    CONTESTED(By.CLUSTER),
    OCCUPIED(By.CLUSTER),
    POD_DISRUPTION_BUDGET(By.CLUSTER),
    DAEMON_SET(By.CLUSTER),
    STATIC_POD(By.CLUSTER),
    TERMINATING(By.CLUSTER),
    NODE_NOT_READY(By.CLUSTER),
    SCALING_DOWN(By.CLUSTER),
    ORDERED_READY(By.CLUSTER),
    SHARED_VOLUME(By.CLUSTER),
    NODE_HEALTH(By.CLUSTER),
    OPERATING_SYSTEM(By.CLUSTER),
    NOT_MIGRATABLE(By.CLUSTER),

    // Why a controller cannot have the pods that it wants.
    RESOURCE_QUOTA(By.CLUSTER),
    LIMIT_RANGE(By.CLUSTER),
    PRIORITY_CLASS(By.CLUSTER),
    RUNTIME_CLASS(By.CLUSTER),
    NAMESPACE_SELECTOR(By.CLUSTER),
    POD_SECURITY(By.CLUSTER),

    NODE_NAME(By.CLUSTER),
    PAUSED(By.CLUSTER),
    POD_NOT_READY(By.CLUSTER),
    SCHEDULING_GATES(By.CLUSTER),

    // What something else depends on.
    REDUNDANCY,
    LOCAL_VOLUME,
    AWAITED,
    AFFINITY_TARGET,
    GANG,
    AUTOSCALER,

    // What a plan would gain nothing by, or cannot be sure of.
    NO_GAIN,
    NO_BETTER_NODE,
    NO_SAVING,
    PREEMPTION,
    UNCERTAIN,
    UNMODELLED,
    ROLLING_OUT,
    VIRTUAL_NODE,
    MISSING_PODS,

    // The default protections.
    CONTROL_PLANE,
    NODE_POOL,
    NO_CONTROLLER,
    JOB,
    CUSTOM_RESOURCE,
    SYSTEM_CRITICAL,
    LOCAL_STORAGE,
    OPT_OUT,
    ARCHITECTURE,

    // What a policy or a flag asks for.
    SINGLE_REPLICA,
    ON_DEMAND,
    PERSISTENT_VOLUME_CLAIM,
    NO_POD_DISRUPTION_BUDGET,
    PRIORITY,
    MIN_REPLICAS,
    MIN_POD_AGE,
    OUT_OF_SCOPE,
    ABOVE_THRESHOLD,
    MIN_SAVINGS,
    MIN_NODES,
    HEADROOM,
    MEASURED_USE,
    LIMIT,

    // What only a saved plan can run into.
    WORKLOAD_BUDGET,
    OUT_OF_DATE,
    FOREIGN_CORDON,
    CORDON_LEFT,
    EVICTED_TWICE;

    private final By by;
    private final String spelling = CaseUtils.toCamelCase(name(), true, '_');

    Code() {
        this(By.SKEWCTL);
    }

    Code(By by) {
        this.by = by;
    }

    public By by() {
        return by;
    }

    @Override
    public String toString() {
        return spelling;
    }
}
