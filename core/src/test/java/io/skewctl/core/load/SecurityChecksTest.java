package io.skewctl.core.load;

import static io.skewctl.core.load.Inputs.load;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.skewctl.core.load.write.SnapshotWriter;
import io.skewctl.core.model.PodSecurity;
import io.skewctl.core.model.SecurityCheck;
import io.skewctl.core.model.SecurityLevel;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.testing.ClusterBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecurityChecksTest {
    private final ClusterBuilder cluster = new ClusterBuilder().node("n1");

    private static SnapshotLoader add(SnapshotLoader loader, String text) {
        return loader.add("dump", new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    /** As it is read, redacted and saved. */
    private List<Snapshot> copies() {
        String redacted = SnapshotLoader.redact(loader -> add(loader, cluster.json()));
        SnapshotLoader loader = add(new SnapshotLoader(), cluster.json());
        Snapshot original = loader.finish();
        String saved = SnapshotWriter.write(original, loader.objects());

        assertThat(redacted + saved).doesNotContain("SEKRET");
        assertThat(SnapshotLoader.redact(again -> add(again, redacted))).isEqualTo(redacted);
        return List.of(original, load(redacted), load(saved));
    }

    /** For each pod and level, the file has the first and last {@code enforce-version} that kube-apiserver 1.34 refused. */
    @Test
    void refusesThePodsThatTheApiServerDid() throws IOException {
        JsonNode recorded;
        try (InputStream in = requireNonNull(getClass().getResourceAsStream("/admission/pod-security.json"))) {
            recorded = new ObjectMapper().readTree(in);
        }
        assertThat(recorded).hasSizeGreaterThan(80);
        for (int i = 0; i < recorded.size(); i++) {
            JsonNode row = recorded.get(i);
            ObjectNode spec = row.get("spec").deepCopy();
            cluster.object(
                    "{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: '%d', annotations: %s}, spec: %s}"
                            .formatted(i, row.get("annotations"), spec.put("dnsPolicy", "ClusterFirst")));
        }
        for (Snapshot copy : copies()) {
            assertThat(copy.pods()).hasSize(recorded.size()).allSatisfy(pod -> {
                JsonNode row = recorded.get(Integer.parseInt(pod.name()));
                for (SecurityLevel level : List.of(SecurityLevel.BASELINE, SecurityLevel.RESTRICTED)) {
                    JsonNode range = row.get(level.toString());
                    assertThat(IntStream.rangeClosed(0, 34)
                                    .filter(minor -> !pod.spec()
                                            .security()
                                            .violations(level, minor)
                                            .isEmpty()))
                            .as("%s %s", level, row)
                            .isEqualTo(IntStream.rangeClosed(
                                            range.path(0).asInt(0),
                                            range.path(1).asInt(-1))
                                    .boxed()
                                    .toList());
                }
            });
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        hostUsers: false | procMount: Unmasked | BASELINE | 35 | PROC_MOUNT | false
        hostUsers: false | procMount: Unmasked | RESTRICTED | 35 | USER_NAMESPACE_PROC_MOUNT | true
        hostUsers: false | runAsUser: 0 | RESTRICTED | 35 | ROOT_USER | false
        hostUsers: false | runAsUser: 1 | RESTRICTED | 35 | NON_ROOT_UNSET | false
        hostUsers: true  | runAsUser: 0 | RESTRICTED | 35 | ROOT_USER | true
        securityContext: {sysctls: [{name: net.ipv4.tcp_notsent_lowat}]} | runAsUser: 1 | BASELINE | 36 | SYSCTLS | true
        securityContext: {sysctls: [{name: net.ipv4.tcp_notsent_lowat}]} | runAsUser: 1 | BASELINE | 37 | SYSCTLS | false
        """)
    void laterVersionsAllowMore(
            String spec, String context, SecurityLevel level, int minor, SecurityCheck check, boolean refused) {
        cluster.barePods(
                "shop/p",
                p -> p.spec(spec)
                        .container("securityContext: {" + context + "}")
                        .on("n1"));

        assertThat(copies())
                .allMatch(copy -> copy.pods()
                                .get(0)
                                .spec()
                                .security()
                                .violations(level, minor)
                                .contains(check)
                        == refused);
    }

    @ParameterizedTest
    @CsvSource({"shop/web", "kube-system/cluster-autoscaler"})
    void onlyTheFailedChecksAreWritten(String id) {
        cluster.deployment(
                id,
                p -> p.on("n1")
                        .annotation("container.apparmor.security.beta.kubernetes.io/SEKRET", "localhost/SEKRET")
                        .spec("volumes: [{name: v, nfs: {server: SEKRET}}]")
                        .container("securityContext: {seLinuxOptions: {user: SEKRET}, capabilities: {add: [SEKRET]}}")
                        .container("livenessProbe: {httpGet: {host: SEKRET}}"));

        for (Snapshot copy : copies()) {
            PodSecurity security = copy.pods().get(0).spec().security();
            assertThat(security.violations(SecurityLevel.BASELINE, 34))
                    .containsExactly(SecurityCheck.HOST_PROBE, SecurityCheck.CAPABILITIES, SecurityCheck.SE_LINUX);
            assertThat(copy.controllers().values())
                    .hasSize(2)
                    .allMatch(each ->
                            requireNonNull(each.template()).spec().security().equals(security));
        }
    }

    @Test
    void aSpecThatWasCutDownFailsOnlyByWhatItStillShows() {
        cluster.barePods(
                "shop/p",
                p -> p.spec("{securityContext: {}, hostNetwork: true}").on("n1"));

        for (Snapshot copy : copies()) {
            PodSecurity security = copy.pods().get(0).spec().security();
            assertThat(security.whole()).isFalse();
            assertThat(security.violations(SecurityLevel.RESTRICTED, 34))
                    .containsExactly(SecurityCheck.HOST_NAMESPACES);
        }
    }
}
