package io.skewctl.core.simulation;

import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.scheduler.FilterDependencies;
import io.skewctl.core.scheduler.Preemption;
import io.skewctl.core.scheduler.Scheduler;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** One waiting pod of each class that some node could take. Most wait only for room, and are passed over together. */
final class Contenders {
    private final List<Contender> all;

    /** Those that may preempt, or whose filters look at more than free resources. */
    private final List<Contender> alwaysChecked;

    private final IntPredicate hasRoomForAnotherPod;

    /** A waiting pod, with what tells quickly that a change is nothing to it. */
    record Contender(PlacedPod pod, FilterDependencies dependencies, IntPredicate hasRoom) {}

    Contenders(List<Contender> all, Scheduler scheduler, Preemption preemption) {
        this.all = all;
        Predicate<Contender> needsOnlyRoom =
                contender -> contender.dependencies().isEmpty()
                        && !preemption.isOpenTo(contender.pod().podClass());
        alwaysChecked = all.stream().filter(needsOnlyRoom.negate()).toList();
        hasRoomForAnotherPod = scheduler.roomForAny(all.stream()
                .filter(needsOnlyRoom)
                .map(contender -> contender.pod().podClass())
                .toList());
    }

    /** In the order of kube-scheduler's queue. */
    List<Contender> all() {
        return all;
    }

    /** In the same order, at least those that a change {@code affects}, or that could use one of the {@code opened} nodes. */
    List<Contender> concernedBy(Predicate<FilterDependencies> affects, BitSet opened) {
        boolean any = affects.test(FilterDependencies.NONE);
        for (int node = opened.nextSetBit(0); node >= 0 && !any; node = opened.nextSetBit(node + 1)) {
            any = hasRoomForAnotherPod.test(node);
        }
        return any ? all : alwaysChecked;
    }
}
