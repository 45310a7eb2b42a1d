package io.skewctl.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.model.Quantity;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;

/** A quantity that parses means the same when it is written out as a plain number. */
public final class FuzzQuantity {
    private FuzzQuantity() {}

    public static void fuzzerTestOneInput(byte[] input) {
        BigDecimal value;
        try {
            value = Quantity.parse(new String(input, StandardCharsets.UTF_8));
        } catch (IllegalArgumentException refused) {
            return;
        }
        assertThat(Quantity.parse(value.toPlainString())).isEqualTo(value);
        assertThat(Quantity.amount("cpu", value.abs())).isNotNegative();
    }
}
