package io.skewctl.core.policy;

import io.skewctl.core.policy.descheduler.DeschedulerPolicy;
import io.skewctl.core.policy.descheduler.DeschedulerPolicyReader;
import io.skewctl.core.policy.descheduler.Translation;
import java.nio.file.Path;

/** Reads the file behind {@code --policy}. */
public final class Policies {
    private Policies() {}

    /**
     * Reads skewctl's own policy, or translates a DeschedulerPolicy.
     *
     * @throws InputException if the file holds neither, or an invalid one
     */
    public static Policy read(Path file) {
        Setting policy = ConfigFile.read(file)
                .single(
                        "a skewctl Policy or a DeschedulerPolicy",
                        document -> PolicyReader.recognises(document) || DeschedulerPolicyReader.recognises(document));
        return DeschedulerPolicyReader.recognises(policy)
                ? Translation.of(DeschedulerPolicyReader.read(policy, file.toString()))
                : PolicyReader.read(policy);
    }

    /**
     * Reads a DeschedulerPolicy as the descheduler would run it.
     *
     * @throws InputException if the file holds none, or an invalid one
     */
    public static DeschedulerPolicy readDescheduler(Path file) {
        Setting policy = ConfigFile.read(file).single("a DeschedulerPolicy", DeschedulerPolicyReader::recognises);
        return DeschedulerPolicyReader.read(policy, file.toString());
    }
}
