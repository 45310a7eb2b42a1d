package io.skewctl.core.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MixedComparisonTest {
    /** In these, kube-scheduler cannot fill the nodes of the tightest packing, because their shapes differ. */
    @ParameterizedTest
    @ValueSource(ints = {1, 5, 13})
    void thePlanIsNoDearerThanAScaleDown(int seed) throws IOException {
        MixedComparison.Result result =
                MixedComparison.compare(seed, Files.readString(Path.of("src/test/resources/autoscalers/catalog.csv")));

        assertThat(result.planned()).isBetween(result.bound(), result.scaledDown());
    }
}
