package io.skewctl.core.packing;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a packing into moves that can be made one after another, each pod moving once. */
final class MoveOrder {
    private MoveOrder() {}

    /** Empty if pods on nodes that stay wait for each other's room in a circle. */
    static Optional<Solution> of(Packing packing) {
        int existing = packing.problem.nodes().size();
        List<Bin> added = packing.openBins().stream().filter(packing::isNew).toList();
        Map<Boolean, List<Piece>> moving = packing.pieces.stream()
                .filter(piece -> !piece.isHome())
                .collect(Collectors.partitioningBy(piece -> packing.isOpen(packing.bins.get(piece.home))));
        // The pods of nodes that go come last, when everything else is in place.
        Optional<List<Piece>> order = amongNodesThatStay(packing, requireNonNull(moving.get(true)));
        Map<Bin, Integer> numbers = new HashMap<>();
        added.forEach(bin -> numbers.put(bin, existing + numbers.size()));
        return order.map(first -> new Solution(
                packing.closed().stream().filter(index -> index < existing).toList(),
                added.stream().map(bin -> bin.slot - existing).toList(),
                Stream.concat(first.stream(), requireNonNull(moving.get(false)).stream())
                        .map(piece -> new Solution.Transfer(
                                piece.index, numbers.getOrDefault(piece.bin, requireNonNull(piece.bin).index)))
                        .toList(),
                packing.cost()));
    }

    private static Optional<List<Piece>> amongNodesThatStay(Packing packing, List<Piece> pieces) {
        Map<Integer, Bin> asTheyAre = new HashMap<>();
        IntFunction<Bin> binAt = index -> asTheyAre.computeIfAbsent(index, unused -> {
            Bin bin = new Bin(index, index, packing.bins.get(index).host);
            packing.bins.get(index).natives.forEach(bin::add);
            return bin;
        });
        List<Piece> order = new ArrayList<>();
        List<Piece> waiting = pieces;
        while (!waiting.isEmpty()) {
            List<Piece> stuck = new ArrayList<>();
            for (Piece piece : waiting) {
                Bin target = binAt.apply(requireNonNull(piece.bin).index);
                if (target.hasRoomFor(piece.kind)) {
                    binAt.apply(piece.home).remove(piece);
                    target.add(piece);
                    order.add(piece);
                } else {
                    stuck.add(piece);
                }
            }
            if (stuck.size() == waiting.size()) {
                return Optional.empty();
            }
            waiting = stuck;
        }
        return Optional.of(order);
    }
}
