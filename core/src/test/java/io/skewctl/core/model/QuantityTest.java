package io.skewctl.core.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantityTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # Decimal suffixes are powers of 1000.
            2000000n | 0.002
            3000u    | 0.003
            500m     | 0.5
            2        | 2
            2k       | 2000
            129M     | 129000000
            1.5G     | 1500000000
            2T       | 2000000000000
            2P       | 2000000000000000
            2E       | 2000000000000000000
            # Binary suffixes are powers of 1024.
            1Ki      | 1024
            123Mi    | 128974848
            1.5Gi    | 1610612736
            1Ti      | 1099511627776
            1Pi      | 1125899906842624
            1Ei      | 1152921504606846976
            0.1Ki    | 102.4
            # E is an exponent only if a number follows.
            129e6    | 129000000
            2E3      | 2000
            1.5e+2   | 150
            25e-2    | 0.25
            # Signs, and digits on one side of the point only.
            +1       | 1
            -1.5k    | -1500
            .5       | 0.5
            5.       | 5
            007      | 7
            0Gi      | 0
            # What is finer than a thousandth rounds away from zero.
            0.1m     | 0.001
            1n       | 0.001
            1.0001   | 1.001
            -0.1m    | -0.001
            # Nothing exceeds 2^63 - 1.
            8Ei      | 9223372036854775807
            -8Ei     | -9223372036854775807
            """)
    void parses(String text, BigDecimal value) {
        assertThat(Quantity.parse(text)).isEqualByComparingTo(value);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "", "1K", "1ki", "1mi", "1MB", "1GiB", "1g", "1 Gi", "1,5", "1.2.3", "1e", "1e1.5", "1e3Mi", "0x10",
                "--1"
            })
    void refuses(String text) {
        assertThatThrownBy(() -> Quantity.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("\"" + text + "\" is not a quantity");
    }

    @ParameterizedTest
    @CsvSource({
        "cpu, 1.5, 1500",
        "cpu, 250m, 250",
        "cpu, 100u, 1",
        "cpu, 8Ei, 9223372036854775807",
        "memory, 1Gi, 1073741824",
        "memory, 400m, 1",
        "memory, 1.1Ki, 1127",
        "nvidia.com/gpu, 2000m, 2"
    })
    void countsMillicoresOrWholeUnitsRoundedUp(String resource, String text, long amount) {
        assertThat(Quantity.amount(resource, Quantity.parse(text))).isEqualTo(amount);
    }
}
