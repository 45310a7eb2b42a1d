package io.skewctl.core.policy;

import io.skewctl.core.model.ClusterSettings;
import io.skewctl.core.policy.descheduler.DeschedulerPolicy;
import io.skewctl.core.policy.descheduler.DeschedulerPolicyReader;
import io.skewctl.core.policy.descheduler.Translation;
import io.skewctl.core.report.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the file behind {@code --policy}. */
public final class Policies {
    /**
     * A policy as it was given.
     *
     * @param file null if none was
     * @param descheduler what the policy was translated from, if it was
     */
    public record Loaded(
            @Nullable Path file, Policy policy, @Nullable DeschedulerPolicy descheduler) {
        public static final Loaded NONE = new Loaded(null, Policy.DEFAULT, null);

        /** The descheduler's policy that was given, or else the snapshot's. */
        public DeschedulerPolicy toAudit(ClusterSettings settings) {
            if (file != null && descheduler == null) {
                throw new InputException(
                        file
                                + ": this is a skewctl policy, but audit needs the descheduler's: a DeschedulerPolicy, Helm values with one, or a KubeDescheduler");
            }
            return descheduler != null ? descheduler : inSnapshot(settings);
        }
    }

    private Policies() {}

    /**
     * Reads skewctl's own policy, or translates a DeschedulerPolicy.
     *
     * @throws InputException if the file holds neither, or an invalid one
     */
    public static Policy read(Path file) {
        return load(file).policy();
    }

    /** The same, keeping a DeschedulerPolicy as the descheduler would run it. */
    public static Loaded load(Path file) {
        Setting policy = ConfigFile.read(file)
                .single(
                        "a skewctl Policy or a DeschedulerPolicy",
                        document -> PolicyReader.recognises(document) || DeschedulerPolicyReader.recognises(document));
        if (!DeschedulerPolicyReader.recognises(policy)) {
            return new Loaded(file, PolicyReader.read(policy), null);
        }
        DeschedulerPolicy descheduler = DeschedulerPolicyReader.read(policy, file.toString());
        return new Loaded(file, Translation.of(descheduler), descheduler);
    }

    /**
     * The descheduler's policy that a snapshot holds. A ConfigMap beats the KubeDescheduler that it was rendered from.
     *
     * @throws InputException if there is none, or more than one
     */
    private static DeschedulerPolicy inSnapshot(ClusterSettings settings) {
        List<ClusterSettings.Embedded> all = settings.deschedulerPolicies();
        List<ClusterSettings.Embedded> rendered = all.stream()
                .filter(each -> each.origin().startsWith("ConfigMap "))
                .toList();
        List<ClusterSettings.Embedded> found = rendered.isEmpty() ? all : rendered;
        if (found.isEmpty()) {
            throw new InputException(
                    "the snapshot holds no DeschedulerPolicy and no KubeDescheduler; name one with --policy FILE");
        }
        if (found.stream().map(ClusterSettings.Embedded::text).distinct().count() > 1) {
            throw new InputException("the snapshot holds several descheduler policies ("
                    + found.stream().map(ClusterSettings.Embedded::origin).collect(Collectors.joining(", "))
                    + "); name one with --policy FILE");
        }
        String origin = found.get(0).origin();
        return DeschedulerPolicyReader.read(
                ConfigFile.parse(origin, found.get(0).text())
                        .single("a DeschedulerPolicy", DeschedulerPolicyReader::recognises),
                origin);
    }
}
