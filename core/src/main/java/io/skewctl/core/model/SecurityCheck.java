package io.skewctl.core.model;

import static io.skewctl.core.model.SecurityLevel.BASELINE;
import static io.skewctl.core.model.SecurityLevel.RESTRICTED;

/** A way to fail the Pod Security Standards. Redacted snapshots hold the words, so those must not change. */
public enum SecurityCheck {
    HOST_NAMESPACES("hostNamespaces", BASELINE, 0, "hostNetwork, hostPID or hostIPC"),
    HOST_PATH("hostPath", BASELINE, 0, "a hostPath volume"),
    HOST_PORT("hostPort", BASELINE, 0, "a hostPort"),
    HOST_PROBE("hostProbe", BASELINE, 34, "a host in a probe or lifecycle handler"),
    HOST_PROCESS("hostProcess", BASELINE, 0, "hostProcess: true"),
    PRIVILEGED("privileged", BASELINE, 0, "privileged: true"),
    CAPABILITIES("capabilities", BASELINE, 0, "a capability outside the default set"),
    APP_ARMOR("appArmor", BASELINE, 0, "an unconfined AppArmor profile"),
    SE_LINUX("seLinux", BASELINE, 0, "a custom SELinux user, role or type"),
    PROC_MOUNT("procMount", BASELINE, 0, "an unmasked procMount"),
    SECCOMP("seccomp", BASELINE, 19, "an unconfined seccompProfile"),
    SECCOMP_ANNOTATION("seccompAnnotation", BASELINE, 0, "an unconfined seccomp annotation"),
    SYSCTLS("sysctls", BASELINE, 0, "a sysctl outside the safe set"),

    VOLUME_TYPE("volumeType", RESTRICTED, 0, "an inline volume of a restricted type, such as nfs"),
    ADDED_CAPABILITIES("addedCapabilities", RESTRICTED, 22, "a capability other than NET_BIND_SERVICE"),
    USER_NAMESPACE_PROC_MOUNT("userNamespaceProcMount", RESTRICTED, 35, "an unmasked procMount"),
    ESCALATION("escalation", RESTRICTED, 8, "allowPrivilegeEscalation: true"),
    ROOT_ALLOWED("rootAllowed", RESTRICTED, 0, "runAsNonRoot: false"),
    ROOT_USER("rootUser", RESTRICTED, 23, "runAsUser: 0"),

    ESCALATION_UNSET("escalationUnset", RESTRICTED, 8, "allowPrivilegeEscalation: false"),
    DROP_UNSET("dropUnset", RESTRICTED, 22, "capabilities.drop: [ALL]"),
    NON_ROOT_UNSET("nonRootUnset", RESTRICTED, 0, "runAsNonRoot: true"),
    SECCOMP_UNSET("seccompUnset", RESTRICTED, 19, "a seccompProfile");

    private final String word;
    private final SecurityLevel level;
    private final int since;
    private final String setting;

    SecurityCheck(String word, SecurityLevel level, int since, String setting) {
        this.word = word;
        this.level = level;
        this.since = since;
        this.setting = setting;
    }

    public String word() {
        return word;
    }

    /** Whether the level has this check in that minor version of the standards. */
    public boolean isPartOf(SecurityLevel enforced, int minor) {
        return enforced.compareTo(level) >= 0 && minor >= since;
    }

    /** Whether a pod fails it by leaving a field out. A webhook may fill that in, and a snapshot may have lost it. */
    public boolean isOmission() {
        return switch (this) {
            case ESCALATION_UNSET, DROP_UNSET, NON_ROOT_UNSET, SECCOMP_UNSET -> true;
            default -> false;
        };
    }

    /** What the pod has or, for an omission, lacks. */
    public String setting() {
        return setting;
    }
}
