package io.skewctl.core.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A minor release of Kubernetes 1. */
public record KubeVersion(int minor) {
    public static final KubeVersion DEFAULT = new KubeVersion(34);
    private static final Pattern FORM = Pattern.compile("[vV]?1\\.(\\d{1,3})(?:[.+-].*)?");

    /** Reads {@code 1.34}, {@code v1.34.3} or {@code v1.34.3-eks-4096722}. */
    public static Optional<KubeVersion> parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        return parts.matches() ? Optional.of(new KubeVersion(Integer.parseInt(parts.group(1)))) : Optional.empty();
    }

    public boolean atLeast(int other) {
        return minor >= other;
    }

    @Override
    public String toString() {
        return "1." + minor;
    }
}
