package io.skewctl.core.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.report.Plan;
import io.skewctl.core.scheduler.TieBreaker;
import org.junit.jupiter.api.Test;

class ReplaysTest {
    private static int oneOfFive(TieBreaker ties) {
        return ties.pick(5);
    }

    private static int oneOfMany(TieBreaker ties) {
        return ties.pick(1000);
    }

    @Test
    void fewWaysAreAllPlayed() {
        Replays<Integer> replays = Replays.of(ReplaysTest::oneOfFive, run -> 1, 100);

        assertThat(replays.runs()).containsExactly(0, 0, 1, 2, 3, 4);
        assertThat(replays.assurance()).isEqualTo(Plan.Assurance.PROVED);
    }

    @Test
    void aRunThatDecidesIsTheLastAndProvesNothingOfTheOthers() {
        Replays<Integer> replays = Replays.until(run -> run == 2, ReplaysTest::oneOfFive, run -> 1, 100);

        assertThat(replays.runs()).containsExactly(0, 0, 1, 2);
        assertThat(replays.assurance()).isEqualTo(Plan.Assurance.REHEARSED);
    }

    @Test
    void stoppingEarlyChangesNoSeed() {
        var all = Replays.of(ReplaysTest::oneOfMany, run -> 1, 100).runs();
        int decisive = all.get(7);

        assertThat(all).hasSize(101);
        assertThat(Replays.until(run -> run == decisive, ReplaysTest::oneOfMany, run -> 1, 100)
                        .runs())
                .isEqualTo(all.subList(0, all.indexOf(decisive) + 1));
    }
}
