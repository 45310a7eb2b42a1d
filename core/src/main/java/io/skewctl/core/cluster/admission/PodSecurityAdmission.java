package io.skewctl.core.cluster.admission;

import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.model.Namespace;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSecurity;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.SecurityCheck;
import io.skewctl.core.model.SecurityLevel;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.report.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;

/**
 * Holds new pods to the level that their namespace's labels enforce. Exemptions and a cluster-wide default are in the
 * API server's configuration, which no snapshot has.
 */
public final class PodSecurityAdmission {
    private static final int ENABLED_SINCE = 23;

    private final Placement placement;
    private final LiveSecurity live;
    private final KubeVersion server;

    PodSecurityAdmission(Placement placement, LiveSecurity live, KubeVersion server) {
        this.placement = placement;
        this.live = live;
        this.server = server;
    }

    private SecurityLevel levelOf(Namespace namespace) {
        return server.atLeast(ENABLED_SINCE) ? SecurityLevel.enforcedBy(namespace.labels()) : SecurityLevel.PRIVILEGED;
    }

    /** An invalid version means the latest, which is the server's own. */
    private int versionOf(Namespace namespace) {
        Matcher pinned = SecurityLevel.VERSION.matcher(
                namespace.labels().getOrDefault(SecurityLevel.ENFORCE + SecurityLevel.VERSION_SUFFIX, ""));
        return pinned.matches() ? Math.min(server.minor(), Integer.parseInt(pinned.group(1))) : server.minor();
    }

    /** The checks by which the namespace refuses such a pod. */
    public List<SecurityCheck> violations(PodSecurity security, Namespace namespace) {
        SecurityLevel level = levelOf(namespace);
        return level == SecurityLevel.PRIVILEGED ? List.of() : security.violations(level, versionOf(namespace));
    }

    /** The pod's spec with what is filled in before it is validated, where that makes a difference. */
    PodSpec withDefaults(PodSpec spec, Pod pod) {
        return violations(spec.security(), placement.snapshot().namespaceOf(pod)).stream()
                        .anyMatch(SecurityCheck::isOmission)
                ? spec.withSecurity(
                        live.filledIn(spec.security(), placement.snapshot().workloadOf(pod)))
                : spec;
    }

    /** The kubelet runs a static pod even if its mirror is refused. */
    Optional<Obstacle> refusal(Pod pod) {
        Namespace namespace = placement.snapshot().namespaceOf(pod);
        List<SecurityCheck> violations = violations(pod.spec().security(), namespace);
        return Obstacle.when(!violations.isEmpty() && !pod.isStatic(), Code.POD_SECURITY, () -> {
            PodSecurity running = live.of(placement.snapshot().workloadOf(pod));
            Namespace before = placement.start().namespaces().get(namespace.name());
            boolean runsAnyway = before != null && violations(running, before).containsAll(violations);
            return enforcement(namespace) + ", and the pod " + describe(violations)
                    + (runsAnyway
                            ? " (those that run are older than the label, or have an exemption that no snapshot shows)"
                            : "");
        });
    }

    /** Why the pod may be refused although nothing shows it, unless the snapshot's own warning says so. */
    Optional<String> whyUnknown(Pod pod) {
        Namespace namespace = placement.snapshot().namespaceOf(pod);
        if (pod.spec().security().whole() || levelOf(namespace) == SecurityLevel.PRIVILEGED) {
            return Optional.empty();
        }
        Namespace before = placement.start().namespaces().get(namespace.name());
        boolean warned = before != null
                && levelOf(before) != SecurityLevel.PRIVILEGED
                && !live.of(placement.snapshot().workloadOf(pod)).whole();
        return warned
                ? Optional.empty()
                : Optional.of(enforcement(namespace) + ", and the snapshot does not show all their security settings");
    }

    private String enforcement(Namespace namespace) {
        int version = versionOf(namespace);
        return "the namespace " + namespace.name() + " enforces the Pod Security level " + levelOf(namespace)
                + (version < server.minor() ? ":v1." + version : "");
    }

    private static String describe(List<SecurityCheck> violations) {
        List<String> clauses = new ArrayList<>();
        for (boolean omission : List.of(false, true)) {
            List<String> settings = violations.stream()
                    .filter(check -> check.isOmission() == omission)
                    .map(SecurityCheck::setting)
                    .toList();
            if (!settings.isEmpty()) {
                clauses.add((omission ? "lacks " : "has ") + Prose.all(settings));
            }
        }
        return String.join(", and ", clauses);
    }
}
