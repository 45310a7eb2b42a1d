package io.skewctl.core.packing;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A pod of a {@link Packing}. Its {@code volume} is its size over all resources, as one number. */
final class Piece {
    static final Comparator<Piece> LARGEST_FIRST =
            Comparator.comparingDouble((Piece piece) -> -piece.volume).thenComparingInt(piece -> piece.index);

    final int index;
    final Problem.Kind kind;
    final int home;
    final boolean pinned;
    final double volume;

    @Nullable
    Bin bin;

    Piece(int index, Problem.Item item, double volume) {
        this.index = index;
        kind = item.kind();
        home = item.home();
        pinned = item.pinned();
        this.volume = volume;
    }

    boolean isHome() {
        return bin != null && bin.index == home;
    }

    boolean mayUse(int slot) {
        return slot == home || kind.slots().get(slot);
    }
}
