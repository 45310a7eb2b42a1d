package io.skewctl.core.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.report.Plan;
import io.skewctl.core.scheduler.TieBreaker;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ReplaysTest {
    private static final Function<TieBreaker, Integer> ONE_OF_FIVE = ties -> ties.pick(5);
    private static final Function<TieBreaker, Integer> ONE_OF_MANY = ties -> ties.pick(1000);

    @Test
    void fewWaysAreAllPlayed() {
        Replays<Integer> replays = Replays.of(ONE_OF_FIVE, run -> 1, 100);

        assertThat(replays.runs()).containsExactly(0, 0, 1, 2, 3, 4);
        assertThat(replays.assurance()).isEqualTo(Plan.Assurance.PROVED);
    }

    @Test
    void aRunThatDecidesIsTheLastAndProvesNothingOfTheOthers() {
        Replays<Integer> replays = Replays.until(run -> run == 2, ONE_OF_FIVE, run -> 1, 100);

        assertThat(replays.runs()).containsExactly(0, 0, 1, 2);
        assertThat(replays.assurance()).isEqualTo(Plan.Assurance.REHEARSED);
    }

    @Test
    void stoppingEarlyChangesNoSeed() {
        var all = Replays.of(ONE_OF_MANY, run -> 1, 100).runs();
        int decisive = all.get(7);

        assertThat(all).hasSize(101);
        assertThat(Replays.until(run -> run == decisive, ONE_OF_MANY, run -> 1, 100)
                        .runs())
                .isEqualTo(all.subList(0, all.indexOf(decisive) + 1));
    }
}
