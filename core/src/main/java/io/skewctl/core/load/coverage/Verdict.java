package io.skewctl.core.load.coverage;

import io.skewctl.core.load.objects.Capture;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Coverage;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Volume;
import io.skewctl.core.report.InputException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** What a command decides, and the kinds that the decision rests on. */
public enum Verdict {
    /** Which findings a cluster has. */
    FINDINGS,
    /** Which pods can be evicted, and where they land. */
    EVICTIONS,
    /** The same, under a policy that goes by measured use. */
    EVICTIONS_BY_USE,
    /** What comes of changes. */
    CHANGES,
    /** Whether an upgrade finishes. */
    UPGRADE;

    /** The kinds that this rests on and that the capture was forbidden to read. */
    private List<Kind> lacks(Snapshot snapshot) {
        return forbiddenIn(snapshot).stream()
                .filter(kind -> restsOn(kind, snapshot))
                .toList();
    }

    /** Whether the snapshot can show a failure, but not that there is none. */
    public boolean isInconclusive(Snapshot snapshot) {
        return snapshot.coverage().isPartial() || !lacks(snapshot).isEmpty();
    }

    /** Throws {@link InputException} if the snapshot is inconclusive. {@code subject} is what the message calls it. */
    public void requireEvidence(Snapshot snapshot, String subject, String command) {
        Coverage coverage = snapshot.coverage();
        if (coverage.isPartial()) {
            throw new InputException(subject + " is partial: " + coverage.whyPartial()
                    + (coverage.lacksPods()
                            ? ". Busy nodes may look empty, so "
                            : ". Faults on other nodes would go unseen, so ")
                    + command + " will not judge it. Capture the whole cluster with:\n  " + Capture.ADVICE
                    + "\n\nOr pass --allow-partial.");
        }
        List<Kind> lacking = lacks(snapshot);
        if (!lacking.isEmpty()) {
            throw new InputException(subject + " is partial: its capture was forbidden to list "
                    + lacking.stream().map(Kind::plural).collect(Collectors.joining(", "))
                    + ". The cluster may have some, so " + command
                    + " will not judge it. Capture again with the access that this prints:\n"
                    + "  skewctl capture --cluster-role\n\nOr pass --allow-partial.");
        }
    }

    static List<Kind> forbiddenIn(Snapshot snapshot) {
        return Arrays.stream(Kind.values())
                .filter(kind -> snapshot.coverage().of(kind.toString()) == Coverage.Level.FORBIDDEN
                        && !AutoscalerKinds.isIdle(kind, snapshot))
                .filter(kind -> !kind.isUnusedIn(snapshot))
                .toList();
    }

    private boolean restsOn(Kind kind, Snapshot snapshot) {
        return switch (kind) {
            // Measured use may have come from another file.
            case POD_METRICS ->
                (this == FINDINGS || this == EVICTIONS_BY_USE)
                        && snapshot.use().pods().isEmpty();
            case NODE_METRICS ->
                (this == FINDINGS || this == EVICTIONS_BY_USE) && snapshot.use().isEmpty();
            case VERTICAL_POD_AUTOSCALER, HORIZONTAL_POD_AUTOSCALER -> this == FINDINGS || this == CHANGES;
            // A change may bring the first volume.
            case CLAIM, PERSISTENT_VOLUME, STORAGE_CLASS, CSI_NODE, CSI_DRIVER, CAPACITY, ATTACHMENT ->
                this == CHANGES || usesStorage(snapshot);
            // Their pods and sets show what they run, and a change says so where it needs more.
            case ROLLOUT, DEPLOYMENT_CONFIG, CLONE_SET -> false;
            // A role from before these were captured must not stop a command.
            case NODE_CLAIM,
                    EC2_NODE_CLASS,
                    AUTO_MODE_NODE_CLASS,
                    AKS_NODE_CLASS,
                    CLUSTER_AUTOSCALER,
                    MACHINE_AUTOSCALER,
                    MACHINE_SET,
                    VIRTUAL_MACHINE_INSTANCE -> false;
            case MACHINE_CONFIG_POOL -> this == UPGRADE;
            case NODE_POOL ->
                snapshot.nodes().stream().anyMatch(node -> node.labels().containsKey(Node.KARPENTER_POOL));
            // An audit with no policy stops by itself, and the Scheduler names the profile that the ConfigMap spells
            // out.
            case KUBE_DESCHEDULER, CONFIG_MAP -> false;
            default -> true;
        };
    }

    private static boolean usesStorage(Snapshot snapshot) {
        return snapshot.pods().stream().anyMatch(pod -> usesStorage(pod.spec()))
                || snapshot.controllers().values().stream().anyMatch(Verdict::usesStorage);
    }

    private static boolean usesStorage(Controller controller) {
        Controller.Template template = controller.template();
        Controller.Ordinals ordinals = controller.ordinals();
        return (template != null && usesStorage(template.spec()))
                || (ordinals != null && !ordinals.claims().isEmpty());
    }

    private static boolean usesStorage(PodSpec spec) {
        return spec.volumes().stream()
                .anyMatch(volume -> !(volume instanceof Volume.EmptyDir || volume instanceof Volume.HostPath));
    }
}
