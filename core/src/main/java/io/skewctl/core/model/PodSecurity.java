package io.skewctl.core.model;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How a pod fares under the Pod Security Standards, whatever its namespace enforces.
 *
 * @param failures in the order of their checks
 * @param whole false if the snapshot lacks its security settings, so that it may fail other checks too
 */
public record PodSecurity(List<Failure> failures, boolean whole) {
    /** The key under which a redacted pod spec has this, in place of its security settings. */
    public static final String LISTED = "skewctl.io/pod-security";

    public static final PodSecurity UNKNOWN = new PodSecurity(List.of(), false);

    /** {@code until} is the first minor version of the standards that lets the pod pass. */
    public record Failure(SecurityCheck check, int until) {
        public static final int ALWAYS = Integer.MAX_VALUE;
    }

    public boolean fails(SecurityCheck check) {
        return failures.stream().anyMatch(failure -> failure.check() == check);
    }

    /** The checks by which the level refuses the pod, in that minor version of the standards. */
    public List<SecurityCheck> violations(SecurityLevel level, int minor) {
        return failures.stream()
                .filter(failure -> minor < failure.until() && failure.check().isPartOf(level, minor))
                .map(Failure::check)
                .toList();
    }

    public PodSecurity without(Predicate<SecurityCheck> passed) {
        return new PodSecurity(
                failures.stream().filter(each -> !passed.test(each.check())).toList(), whole);
    }

    /** With the other's failures too. */
    public PodSecurity and(PodSecurity other) {
        return new PodSecurity(
                Stream.concat(failures.stream(), other.without(this::fails).failures.stream())
                        .sorted(Comparator.comparing(Failure::check))
                        .toList(),
                whole);
    }

    /** Without the omissions that the other does not have. */
    public PodSecurity filledInLike(PodSecurity other) {
        return without(check -> check.isOmission() && !other.fails(check));
    }

    public PodSecurity partial() {
        return new PodSecurity(failures, false);
    }
}
