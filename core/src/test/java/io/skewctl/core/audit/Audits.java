package io.skewctl.core.audit;

import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Audit;
import io.skewctl.core.testing.ClusterBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Audits a built cluster under a policy of one profile. */
final class Audits {
    private Audits() {}

    /** {@code plugin} is a name, and {@code args}, {@code evictor} and {@code top} are the insides of YAML maps. */
    static String policy(String plugin, String args, String evictor, String top) {
        String point = plugin.matches(".*(Utilization|Duplicates|SpreadConstraint)") ? "balance" : "deschedule";
        return "{kind: DeschedulerPolicy, profiles: [{pluginConfig: [{name: DefaultEvictor, args: {" + evictor
                + "}}, {name: " + plugin + ", args: {" + args + "}}], plugins: {" + point + ": {enabled: [" + plugin
                + "]}}}], " + top + "}";
    }

    static Audit audit(Path directory, ClusterBuilder cluster, @Nullable String policy) throws IOException {
        return Skewctl.builder()
                .snapshot(Files.writeString(directory.resolve("cluster.json"), cluster.json()))
                .policy(policy == null ? null : Files.writeString(directory.resolve("policy.yaml"), "---\n" + policy))
                .now(Instant.parse(ClusterBuilder.CREATED).plusSeconds(7200))
                .load()
                .audit(false);
    }

    /** The first run, as {@code name verdict}. */
    static List<String> verdicts(Audit audit) {
        return audit.evictions().stream()
                .map(each -> each.pod().substring(each.pod().indexOf('/') + 1) + " " + each.verdict())
                .toList();
    }
}
