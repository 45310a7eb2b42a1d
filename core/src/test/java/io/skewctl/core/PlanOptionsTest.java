package io.skewctl.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewctl.core.policy.Policy;
import io.skewctl.core.report.InputException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class PlanOptionsTest {

    @Test
    void refusesWhatIsOutOfRange() {
        refused(options -> options.headroom(150.0), "headroom must be from 0 to 100 percent, not 150.0");
        refused(options -> options.headroom(Double.NaN), "headroom must be from 0 to 100 percent, not NaN");
        refused(options -> options.maxEvictions(-1), "maxEvictions must be a number, 0 or more, not -1");
        refused(options -> options.maxCordoned(-1), "maxCordoned must be a number, 0 or more, not -1");
        refused(options -> options.minSavings(-0.5), "minSavings must be a number, 0 or more, not -0.5");
        refused(options -> options.minSavings(Double.NaN), "minSavings must be a number, 0 or more, not NaN");
    }

    @Test
    void takesTheEndsOfEachRange() {
        Policy policy = new PlanOptions()
                .headroom(100.0)
                .minSavings(0.0)
                .maxEvictions(0)
                .applyTo(Policy.DEFAULT);

        assertThat(policy.consolidation().headroomPercent()).isEqualTo(100);
        assertThat(policy.limits().maxEvictions()).isZero();
    }

    private static void refused(Consumer<PlanOptions> setter, String message) {
        assertThatThrownBy(() -> setter.accept(new PlanOptions()))
                .isInstanceOf(InputException.class)
                .hasMessage(message);
    }
}
