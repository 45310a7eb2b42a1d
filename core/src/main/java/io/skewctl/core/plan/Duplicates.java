package io.skewctl.core.plan;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.model.Owner;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.policy.Intent;
import io.skewctl.core.policy.Scope;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/** More pods of one controller on a node than an even share of the nodes that suit them. */
final class Duplicates implements Concern {
    private final Draft draft;
    private final Intent.Duplicates intent;
    private final Map<Owner, Integer> shares = new HashMap<>();

    Duplicates(Draft draft, Intent.Duplicates intent) {
        this.draft = draft;
        this.intent = intent;
    }

    @Override
    public Scope scope() {
        return intent.scope();
    }

    @Override
    public List<Offence> offences() {
        return draft.placement.present().stream()
                .mapToObj(node -> draft.placement.movers(node).stream()
                        .filter(this::counts)
                        .sorted(Replica.BY_NAME.reversed())
                        .collect(Collectors.groupingBy(
                                pod -> requireNonNull(pod.pod().controller()), TreeMap::new, Collectors.toList()))
                        .values())
                .flatMap(Collection::stream)
                .filter(pods -> pods.size() > 1 && pods.size() > shareOf(pods.get(0)))
                .<Offence>map(pods -> new Surplus(pods, pods.get(0).node()))
                .toList();
    }

    @Override
    public IntPredicate tolerates(Replica pod) {
        return node -> !counts(pod) || siblingsOn(pod, node) < Math.max(shareOf(pod), siblingsOn(pod, pod.node()) - 1);
    }

    private boolean counts(Replica pod) {
        Owner controller = pod.pod().controller();
        return controller != null && !intent.excludedOwnerKinds().contains(controller.kind());
    }

    private int shareOf(Replica pod) {
        return shares.computeIfAbsent(pod.pod().controller(), unused -> {
            BitSet nodes = (BitSet) pod.shape().allowed().clone();
            nodes.and(pod.shape().tolerated());
            nodes.and(draft.placement.present());
            int targets = Math.max(1, nodes.cardinality());
            return (draft.guard.workloads().siblingsOf(pod.pod()).size() + targets - 1) / targets;
        });
    }

    private long siblingsOn(Replica pod, int node) {
        return draft.placement.residents(node).stream()
                .filter(other -> other.holdsNode()
                        && Objects.equals(other.pod().controller(), pod.pod().controller()))
                .count();
    }

    private final class Surplus implements Offence {
        private final List<Replica> pods;
        private final int node;

        Surplus(List<Replica> pods, int node) {
            this.pods = pods;
            this.node = node;
        }

        @Override
        public List<Replica> suspects() {
            return pods;
        }

        @Override
        public boolean persists() {
            return siblingsOn(pods.get(0), node) > shareOf(pods.get(0));
        }

        @Override
        public Optional<Move> moveOf(Replica pod) {
            String reason = draft.name(node) + " holds " + pods.size() + " of its replicas, where an even share is "
                    + shareOf(pod);
            return Optional.of(new Move(pod, landing -> siblingsOn(pod, landing) < shareOf(pod), reason, null));
        }
    }
}
