package io.skewctl.core.analysis;

import io.skewctl.core.model.KubeVersion;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kube-scheduler releases whose BalancedAllocation scorer piles up pods without requests. */
final class ScoringFault {
    private static final Pattern PATCH = Pattern.compile("[vV]?1\\.(\\d{1,3})\\.(\\d{1,3})(?!\\d).*");

    /** By minor release, the one patch release that is known to have had the change that caused the fault. */
    private static final Map<Integer, Integer> BACKPORTED = Map.of(19, 13, 20, 9, 21, 3);

    private static final int LAST_FAULTY_1_22 = 3;
    private static final int FIRST_FIXED_1_22 = 6;

    private ScoringFault() {}

    /** What the modelled version does to such pods; empty if it has no known fault. */
    static Optional<Advice> of(KubeVersion modelled, @Nullable String serverVersion) {
        int minor = modelled.minor();
        int patch = patchOf(modelled, serverVersion);
        String release = "Kubernetes " + modelled + (patch < 0 ? "" : "." + patch);
        if (minor == 22 && patch < FIRST_FIXED_1_22) {
            return Optional.of(phantomBalance(release, patch >= 0 && patch <= LAST_FAULTY_1_22));
        }
        Integer backport = BACKPORTED.get(minor);
        if (backport != null) {
            return patch < 0 || patch >= backport
                    ? Optional.of(phantomBalance(release, patch == backport))
                    : Optional.empty();
        }
        if (minor >= 22 && minor < 33) {
            return Optional.of(new Advice(
                    release + " has a known scoring fault (kubernetes/kubernetes#129138): such pods never change a"
                            + " node's balance of CPU and memory, so the best-balanced node keeps winning.",
                    "Kubernetes 1.33 fixes the scoring fault."));
        }
        return Optional.empty();
    }

    private static Advice phantomBalance(String release, boolean certain) {
        return new Advice(
                release + (certain ? " has" : " may have") + " a known scoring fault (kubernetes/kubernetes#105220):"
                        + " a node that such pods crowd scores as perfectly balanced, so it attracts more.",
                "Kubernetes 1.22.6 fixes that fault, and 1.33 a milder one that it left.");
    }

    /** -1 when the snapshot does not show it, or another version is being modelled. */
    private static int patchOf(KubeVersion modelled, @Nullable String serverVersion) {
        Matcher parts = PATCH.matcher(serverVersion == null ? "" : serverVersion);
        boolean known = parts.matches() && Integer.parseInt(parts.group(1)) == modelled.minor();
        return known ? Integer.parseInt(parts.group(2)) : -1;
    }
}
