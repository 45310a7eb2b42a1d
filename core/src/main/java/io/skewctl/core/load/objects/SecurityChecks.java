package io.skewctl.core.load.objects;

import static io.skewctl.core.model.PodSecurity.Failure.ALWAYS;

import io.skewctl.core.document.Value;
import io.skewctl.core.model.PodSecurity;
import io.skewctl.core.model.SecurityCheck;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the checks of the Pod Security Standards on one pod spec, for all their versions at once. */
final class SecurityChecks {
    static final String APP_ARMOR_PREFIX = "container.apparmor.security.beta.kubernetes.io/";
    static final String SECCOMP_PREFIX = "container.seccomp.security.alpha.kubernetes.io/";
    static final String POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod";
    static final List<String> PROBES = List.of("livenessProbe", "readinessProbe", "startupProbe");
    static final List<String> HANDLERS = List.of("postStart", "preStop");

    /** All but {@code hostPath}, which has a check of its own. */
    static final Set<String> RESTRICTED_VOLUMES = words("""
            awsElasticBlockStore azureDisk azureFile cephfs cinder fc flexVolume flocker gcePersistentDisk gitRepo
            glusterfs iscsi nfs photonPersistentDisk portworxVolume quobyte rbd scaleIO storageos vsphereVolume""");

    private static final Set<String> DEFAULT_CAPABILITIES = words("""
            AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID
            SYS_CHROOT""");

    // The minor versions from which such pods are spared some checks.
    private static final int WINDOWS = 25;
    private static final int USER_NAMESPACES = 35;
    private static final int SECCOMP_FIELDS = 19;

    /** For each failed check, the first version that lets the pod pass. */
    private final Map<SecurityCheck, Integer> failed = new EnumMap<>(SecurityCheck.class);

    private SecurityChecks() {}

    /** Unless the spec is {@code whole}, what it leaves out fails nothing. */
    static PodSecurity of(Value spec, Value annotations, boolean whole) {
        SecurityChecks checks = new SecurityChecks();
        checks.volumesAndAnnotations(spec, annotations);
        checks.pod(spec);
        List<PodSecurity.Failure> failures = new ArrayList<>();
        checks.failed.forEach((check, until) -> {
            if (whole || !check.isOmission()) {
                failures.add(new PodSecurity.Failure(check, until));
            }
        });
        return new PodSecurity(List.copyOf(failures), whole);
    }

    /** The part of the result that can differ between pods which are otherwise the same. */
    static Set<SecurityCheck> ofVolumesAndAnnotations(Value spec, Value annotations) {
        SecurityChecks checks = new SecurityChecks();
        checks.volumesAndAnnotations(spec, annotations);
        return checks.failed.isEmpty() ? Set.of() : checks.failed.keySet();
    }

    private void fail(SecurityCheck check, boolean fails) {
        fail(check, fails, ALWAYS);
    }

    private void fail(SecurityCheck check, boolean fails, int until) {
        if (fails && until > 0) {
            failed.merge(check, until, Math::max);
        }
    }

    private void volumesAndAnnotations(Value spec, Value annotations) {
        for (Value volume : spec.get("volumes").items()) {
            volume.forEach((type, source) -> {
                fail(SecurityCheck.HOST_PATH, source.isPresent() && type.equals("hostPath"));
                fail(SecurityCheck.VOLUME_TYPE, source.isPresent() && RESTRICTED_VOLUMES.contains(type));
            });
        }
        // The API server accepts no other profile that the standards forbid.
        annotations.forEach((key, profile) -> {
            if (profile.tree().equals("unconfined")) {
                fail(SecurityCheck.APP_ARMOR, key.startsWith(APP_ARMOR_PREFIX));
                fail(
                        SecurityCheck.SECCOMP_ANNOTATION,
                        key.equals(POD_SECCOMP) || key.startsWith(SECCOMP_PREFIX),
                        SECCOMP_FIELDS);
            }
        });
    }

    private void pod(Value spec) {
        int linuxOnly = spec.get("os").get("name").text("").equals("windows") ? WINDOWS : ALWAYS;
        int hostUsersOnly = spec.get("hostUsers").bool(true) ? ALWAYS : USER_NAMESPACES;
        Value shared = spec.get("securityContext");
        fail(
                SecurityCheck.HOST_NAMESPACES,
                spec.get("hostNetwork").bool(false)
                        || spec.get("hostPID").bool(false)
                        || spec.get("hostIPC").bool(false));
        for (Value sysctl : shared.get("sysctls").items()) {
            fail(SecurityCheck.SYSCTLS, true, sysctlSafeSince(sysctl.get("name").text("")));
        }
        podOrContainer(shared, hostUsersOnly);
        for (String list : List.of("initContainers", "containers")) {
            for (Value container : spec.get(list).items()) {
                Value own = container.get("securityContext");
                hostsAndPorts(container);
                podOrContainer(own, hostUsersOnly);
                container(own, linuxOnly, hostUsersOnly);
                fail(SecurityCheck.NON_ROOT_UNSET, bothLack("runAsNonRoot", own, shared), hostUsersOnly);
                fail(SecurityCheck.SECCOMP_UNSET, bothLack("seccompProfile", own, shared), linuxOnly);
            }
        }
    }

    private static boolean bothLack(String field, Value own, Value shared) {
        return own.get(field).isAbsent() && shared.get(field).isAbsent();
    }

    /** A pod's value fails even where each container has a better one. */
    private void podOrContainer(Value context, int hostUsersOnly) {
        if (context.isAbsent()) {
            return;
        }
        Value seLinux = context.get("seLinuxOptions");
        fail(SecurityCheck.SE_LINUX, isSet(seLinux.get("user")) || isSet(seLinux.get("role")));
        fail(SecurityCheck.SE_LINUX, true, seLinuxTypeSince(seLinux.get("type").text("")));
        fail(SecurityCheck.APP_ARMOR, isUnconfined(context.get("appArmorProfile")));
        fail(SecurityCheck.SECCOMP, isUnconfined(context.get("seccompProfile")));
        fail(
                SecurityCheck.HOST_PROCESS,
                context.get("windowsOptions").get("hostProcess").bool(false));
        fail(SecurityCheck.ROOT_ALLOWED, !context.get("runAsNonRoot").bool(true), hostUsersOnly);
        fail(SecurityCheck.ROOT_USER, context.get("runAsUser").text("").equals("0"), hostUsersOnly);
    }

    private void container(Value context, int linuxOnly, int hostUsersOnly) {
        Value escalation = context.get("allowPrivilegeEscalation");
        Value capabilities = context.get("capabilities");
        boolean unmasked = context.get("procMount").text("").equals("Unmasked");
        fail(SecurityCheck.PRIVILEGED, context.get("privileged").bool(false));
        fail(SecurityCheck.PROC_MOUNT, unmasked, hostUsersOnly);
        fail(SecurityCheck.USER_NAMESPACE_PROC_MOUNT, unmasked && hostUsersOnly != ALWAYS);
        fail(SecurityCheck.ESCALATION, escalation.bool(false), linuxOnly);
        fail(SecurityCheck.ESCALATION_UNSET, escalation.isAbsent(), linuxOnly);
        fail(SecurityCheck.DROP_UNSET, !capabilities.get("drop").strings().contains("ALL"), linuxOnly);
        for (String added : capabilities.get("add").strings()) {
            fail(
                    DEFAULT_CAPABILITIES.contains(added)
                            ? SecurityCheck.ADDED_CAPABILITIES
                            : SecurityCheck.CAPABILITIES,
                    !added.equals("NET_BIND_SERVICE"));
        }
    }

    private void hostsAndPorts(Value container) {
        for (Value port : container.get("ports").items()) {
            fail(SecurityCheck.HOST_PORT, port.get("hostPort").integer(0) != 0);
        }
        for (String probe : PROBES) {
            fail(SecurityCheck.HOST_PROBE, namesHost(container.get(probe)));
        }
        for (String handler : HANDLERS) {
            fail(SecurityCheck.HOST_PROBE, namesHost(container.get("lifecycle").get(handler)));
        }
    }

    private static boolean namesHost(Value handler) {
        return handler.isPresent()
                && (isSet(handler.get("httpGet").get("host"))
                        || isSet(handler.get("tcpSocket").get("host")));
    }

    private static boolean isUnconfined(Value profile) {
        return profile.get("type").text("").equals("Unconfined");
    }

    private static boolean isSet(Value text) {
        return text.textOrNull() != null;
    }

    private static int seLinuxTypeSince(String type) {
        return switch (type) {
            case "", "container_t", "container_init_t", "container_kvm_t" -> 0;
            case "container_engine_t" -> 31;
            default -> ALWAYS;
        };
    }

    private static int sysctlSafeSince(String name) {
        return switch (name) {
            case "kernel.shm_rmid_forced",
                    "net.ipv4.ip_local_port_range",
                    "net.ipv4.ip_unprivileged_port_start",
                    "net.ipv4.ping_group_range",
                    "net.ipv4.tcp_syncookies" -> 0;
            case "net.ipv4.ip_local_reserved_ports" -> 27;
            case "net.ipv4.tcp_fin_timeout",
                    "net.ipv4.tcp_keepalive_intvl",
                    "net.ipv4.tcp_keepalive_probes",
                    "net.ipv4.tcp_keepalive_time" -> 29;
            case "net.ipv4.tcp_rmem", "net.ipv4.tcp_wmem" -> 32;
            case "net.ipv4.tcp_notsent_lowat", "net.ipv4.tcp_slow_start_after_idle" -> 37;
            default -> ALWAYS;
        };
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+", -1));
    }
}
