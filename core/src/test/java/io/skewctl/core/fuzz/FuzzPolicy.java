package io.skewctl.core.fuzz;

import io.skewctl.core.policy.file.PolicyFile;
import java.io.IOException;

/** skewctl's policies and the descheduler's. */
public final class FuzzPolicy {
    private FuzzPolicy() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Fuzzing.readAsFile(input, PolicyFile::read);
    }
}
