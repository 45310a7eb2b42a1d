package io.skewctl.core.model;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A level of the Pod Security Standards. Each has the checks of those before it. */
public enum SecurityLevel {
    PRIVILEGED,
    BASELINE,
    RESTRICTED;

    public static final String LABEL_PREFIX = "pod-security.kubernetes.io/";
    public static final String ENFORCE = LABEL_PREFIX + "enforce";
    public static final String VERSION_SUFFIX = "-version";
    public static final Pattern VERSION = Pattern.compile("v1\\.(0|[1-9]\\d{0,8})");

    public static Optional<SecurityLevel> named(String name) {
        return Arrays.stream(values())
                .filter(level -> level.toString().equals(name))
                .findFirst();
    }

    /** By a namespace's labels. The API server takes an invalid level as the strictest. */
    public static SecurityLevel enforcedBy(Map<String, String> labels) {
        String name = labels.get(ENFORCE);
        return name == null ? PRIVILEGED : named(name).orElse(RESTRICTED);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
