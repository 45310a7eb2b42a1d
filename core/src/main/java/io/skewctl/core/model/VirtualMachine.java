package io.skewctl.core.model;

/**
 * A KubeVirt VirtualMachineInstance, from which KubeVirt's webhook decides how to answer the eviction of its pod. Older
 * releases also keep a budget on the pod, whether or not the machine can migrate.
 *
 * @param evictionStrategy empty if neither it nor the cluster had one when it started
 * @param migratable its condition {@code LiveMigratable}
 */
public record VirtualMachine(String evictionStrategy, boolean migratable) {
    public static final String KIND = "VirtualMachineInstance";
    public static final String GROUP = "kubevirt.io";
    public static final String HOW_TO_UNBLOCK =
            "Stop the machine first, or start it again with evictionStrategy: LiveMigrateIfPossible. Its condition LiveMigratable says why it cannot migrate.";

    public static boolean runsIn(Pod pod) {
        Owner owner = pod.controller();
        return owner != null && owner.kind().equals(KIND) && owner.group().equals(GROUP);
    }

    public boolean migratesOnEviction() {
        return migratable
                && (evictionStrategy.equals("LiveMigrate") || evictionStrategy.equals("LiveMigrateIfPossible"));
    }

    public boolean refusesEviction() {
        return !migratable && evictionStrategy.equals("LiveMigrate");
    }

    /** Whether another controller, such as Cluster API's, decides what comes of an eviction. */
    public boolean isEvictedExternally() {
        return evictionStrategy.equals("External");
    }
}
