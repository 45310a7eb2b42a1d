package io.skewctl.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.Skewctl;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A snapshot that loads also redacts, to a file that redacts to itself. */
public final class FuzzDump {
    private FuzzDump() {}

    public static void fuzzerTestOneInput(byte[] input) {
        List<String> redacted = new ArrayList<>();
        Fuzzing.tolerateRefusal(() -> redacted.add(redact(input)));
        redacted.forEach(list ->
                assertThat(redact(list.getBytes(StandardCharsets.UTF_8))).isEqualTo(list));
    }

    private static String redact(byte[] input) {
        return Skewctl.builder()
                .snapshot("dump", new ByteArrayInputStream(input))
                .redact();
    }
}
