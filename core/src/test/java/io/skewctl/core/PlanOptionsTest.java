package io.skewctl.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewctl.core.policy.Policy;
import io.skewctl.core.report.InputException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class PlanOptionsTest {

    @Test
    void refusesWhatIsNoNumber() {
        refused(options -> options.headroom(Double.NaN), "headroom must be a number, not NaN");
        refused(options -> options.minSavings(Double.NaN), "minSavings must be a number, not NaN");
    }

    @Test
    void whatIsOutOfRangeCountsAsTheNearerEnd() {
        Policy policy = new PlanOptions()
                .headroom(150.0)
                .minSavings(-0.5)
                .maxEvictions(-1)
                .maxCordoned(-1)
                .applyTo(Policy.DEFAULT);

        assertThat(policy.consolidation().headroomPercent()).isEqualTo(100);
        assertThat(policy.consolidation().minSavings()).isZero();
        assertThat(policy.limits().maxEvictions()).isZero();
        assertThat(policy.limits().maxCordoned()).isZero();
    }

    private static void refused(Consumer<PlanOptions> setter, String message) {
        assertThatThrownBy(() -> setter.accept(new PlanOptions()))
                .isInstanceOf(InputException.class)
                .hasMessage(message);
    }
}
