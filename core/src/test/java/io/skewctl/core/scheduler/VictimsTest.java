package io.skewctl.core.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.scheduler.config.SchedulerConfigs;
import io.skewctl.core.testing.RandomClusters;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class VictimsTest {
    @Test
    void sumsAgreeWithTrials() {
        int withVictims = 0;
        for (int seed = 0; seed < 100; seed++) {
            Placement placement = new Placement(RandomClusters.of(seed).snapshot());
            Scheduler scheduler = new Scheduler(placement, SchedulerConfigs.defaults(KubeVersion.DEFAULT));
            Random random = new Random(seed);
            for (PodClass pod : List.copyOf(placement.index().podClasses())) {
                for (int node : placement.present().stream().toArray()) {
                    List<PlacedPod> removable = new ArrayList<>(placement.podsOn(node));
                    Collections.shuffle(removable, random);
                    removable.removeIf(unused -> random.nextInt(4) == 0);
                    Victims quick = new Victims(scheduler, pod);
                    Victims slow = new Victims(scheduler, pod, null);

                    List<PlacedPod> victims = slow.among(node, removable);
                    assertThat(quick.among(node, removable)).as("seed %d", seed).isEqualTo(victims);
                    assertThat(quick.fitsWithout(node, removable))
                            .as("seed %d", seed)
                            .isEqualTo(slow.fitsWithout(node, removable));
                    withVictims += scheduler.needsOnlyRoom(pod) && !victims.isEmpty() ? 1 : 0;
                }
            }
        }
        assertThat(withVictims).isGreaterThan(20);
    }
}
