package io.skewctl.core.load.objects;

import static io.skewctl.core.load.objects.Fields.annotations;
import static io.skewctl.core.load.objects.Fields.keep;
import static io.skewctl.core.load.objects.Fields.metadata;
import static io.skewctl.core.load.objects.Fields.spec;
import static io.skewctl.core.model.PodSecurity.LISTED;

import io.skewctl.core.document.Projection;
import io.skewctl.core.document.Value;
import io.skewctl.core.model.PodSecurity;
import io.skewctl.core.model.PodSecurity.Failure;
import io.skewctl.core.model.SecurityCheck;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * What is read of a pod for its {@link SecurityChecks}. None of it is written. A spec that has been cut down to the
 * {@link Fields} lists the checks that it fails instead, in words such as {@code privileged}, or {@code sysctls<1.29} if
 * later versions pass.
 */
public final class SecurityFields {
    /** In the list, says that the security settings were lost before it was made. */
    private static final String PARTIAL = "partial";

    private static final String UNTIL = "<1.";

    /** The API server gives every pod and template this field, and whatever cuts a snapshot down drops it. */
    private static final String SIGN_OF_WHOLE = "dnsPolicy";

    private static final Projection CONTEXT = keep("runAsNonRoot", "runAsUser")
            .with("appArmorProfile", keep("type"))
            .with("seccompProfile", keep("type"))
            .with("seLinuxOptions", keep("user", "role", "type"))
            .with("windowsOptions", keep("hostProcess"));

    private static final Projection HANDLER = each(List.of("httpGet", "tcpSocket"), keep("host"));

    private static final Projection CONTAINER = each(SecurityChecks.PROBES, HANDLER)
            .with("lifecycle", each(SecurityChecks.HANDLERS, HANDLER))
            .with(
                    "securityContext",
                    CONTEXT.and(keep("privileged", "allowPrivilegeEscalation", "capabilities", "procMount")));

    /** Besides its {@link Fields}. A template needs none, since all of it is read. */
    static final Projection POD = spec(keep("hostPID", "hostIPC", SIGN_OF_WHOLE)
                    .with("securityContext", CONTEXT)
                    .with("containers", CONTAINER)
                    .with("initContainers", CONTAINER)
                    .with("volumes", each(SecurityChecks.RESTRICTED_VOLUMES, keep())))
            .and(annotations(SecurityChecks.POD_SECCOMP))
            .and(metadata(keep().with(
                            "annotations",
                            Projection.keysStartingWith(
                                    SecurityChecks.APP_ARMOR_PREFIX, SecurityChecks.SECCOMP_PREFIX))));

    private SecurityFields() {}

    private static Projection each(Collection<String> keys, Projection part) {
        return keys.stream().map(key -> keep().with(key, part)).reduce(keep(), Projection::and);
    }

    /** Of the spec of a pod or template in a snapshot, or of one that has its list. */
    static PodSecurity read(Value spec, Value annotations) {
        Value listed = spec.get(LISTED);
        return listed.isPresent() ? parse(listed.strings()) : SecurityChecks.of(spec, annotations, isWhole(spec));
    }

    private static boolean isWhole(Value spec) {
        return spec.get(SIGN_OF_WHOLE).isPresent()
                || spec.get("containers").items().stream()
                        .anyMatch(container -> container.get("securityContext").isPresent());
    }

    /** {@code slim} with the list of {@code source}, the object of a snapshot from which it was cut. */
    public static Value note(Kind kind, Value slim, Value source) {
        Value pod = podOf(kind, source);
        return !hasPodSpec(kind, pod) || pod.get("spec").get(LISTED).isPresent()
                ? slim
                : withList(kind, slim, read(pod.get("spec"), Metadata.annotations(pod)));
    }

    /**
     * The same for a manifest, which is always whole. It has a list if it was merged into a redacted workload whose
     * security settings are partly another's.
     */
    public static Value noteOfManifest(Kind kind, Value slim, Value manifest) {
        Value pod = podOf(kind, manifest);
        if (!hasPodSpec(kind, pod)) {
            return slim;
        }
        PodSecurity own = SecurityChecks.of(pod.get("spec"), Metadata.annotations(pod), true);
        Value listed = pod.get("spec").get(LISTED);
        return withList(kind, slim, listed.isAbsent() ? own : own.filledInLike(parse(listed.strings())));
    }

    private static Value podOf(Kind kind, Value object) {
        return kind.isController() ? object.get("spec").get("template") : object;
    }

    private static boolean hasPodSpec(Kind kind, Value pod) {
        return (kind == Kind.POD || kind.isController()) && pod.get("spec").isObject();
    }

    private static Value withList(Kind kind, Value slim, PodSecurity security) {
        return security.equals(PodSecurity.UNKNOWN)
                ? slim
                : slim.with(
                        kind == Kind.POD ? List.of("spec", LISTED) : List.of("spec", "template", "spec", LISTED),
                        words(security));
    }

    public static List<String> words(PodSecurity security) {
        List<String> words = new ArrayList<>(security.whole() ? List.of() : List.of(PARTIAL));
        for (Failure failure : security.failures()) {
            String word = failure.check().word();
            words.add(failure.until() == Failure.ALWAYS ? word : word + UNTIL + failure.until());
        }
        return words;
    }

    /** A word that it does not know, as from a later release, leaves the result partial. */
    private static PodSecurity parse(List<String> words) {
        List<Failure> failures = new ArrayList<>();
        for (SecurityCheck check : SecurityCheck.values()) {
            for (String word : words) {
                if (word.startsWith(check.word())) {
                    String rest = word.substring(check.word().length());
                    if (rest.isEmpty()) {
                        failures.add(new Failure(check, Failure.ALWAYS));
                    } else if (rest.startsWith(UNTIL) && rest.matches("<1\\.\\d{1,3}")) {
                        failures.add(new Failure(check, Integer.parseInt(rest.substring(UNTIL.length()))));
                    }
                }
            }
        }
        return new PodSecurity(List.copyOf(failures), failures.size() == words.size());
    }
}
