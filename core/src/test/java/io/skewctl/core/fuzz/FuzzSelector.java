package io.skewctl.core.fuzz;

import io.skewctl.core.document.Documents;
import io.skewctl.core.document.Value;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Selectors in kubectl's syntax, as a policy holds them. */
public final class FuzzSelector {
    private FuzzSelector() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Object policy = Map.of("scope", Map.of("podSelector", new String(input, StandardCharsets.UTF_8)));
        FuzzPolicy.fuzzerTestOneInput(Documents.toJson(Value.of("", 0, policy)).getBytes(StandardCharsets.UTF_8));
    }
}
