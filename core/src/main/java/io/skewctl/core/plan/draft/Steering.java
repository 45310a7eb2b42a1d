package io.skewctl.core.plan.draft;

import io.skewctl.core.cluster.Cluster;
import io.skewctl.core.disruption.RequiredAffinity;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.rehearsal.LandingForecast;
import io.skewctl.core.rehearsal.UnfitNodes;
import io.skewctl.core.report.Steer;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;

/**
 * Gets a replacement to land on an acceptable node, with the cordons that {@code --steer} allows. Cordons stay on for the
 * evictions that follow, until one is in the way or the caller lifts them.
 */
public final class Steering {
    private static final String NO_HELP = "its replacement would fit on no node that helps";

    private static final Set<Code> NO_ROOM = Set.of(Code.FILTER, Code.NO_BETTER_NODE, Code.NO_OTHER_NODE);

    private final Draft draft;
    private final UnfitNodes unfitNodes;
    private final Placement placement;
    private final BitSet draining;
    /** With fixed targets, the nodes that lose a pod sooner or later; otherwise none. */
    private final BitSet sources;

    private final RequiredAffinity affinity;

    public Steering(Draft draft) {
        this(draft, new BitSet(), new BitSet());
    }

    /** The cordons of the {@code draining} nodes are never lifted. With fixed targets, which leave {@code sources}, every other feasible node is
     * cordoned when kube-scheduler would score only a sample. */
    public Steering(Draft draft, BitSet draining, BitSet sources) {
        this.sources = sources;
        this.draft = draft;
        placement = draft.placement();
        unfitNodes = draft.rehearsal().unfitNodes();
        this.draining = draining;
        affinity = new RequiredAffinity(placement, draining);
    }

    /** Adds the eviction to the draft if it keeps every promise, and else leaves the draft as it was. */
    public Optional<Obstacle> carryOut(Move move) {
        return affinity.domainToStayIn(move.pod())
                .map(domain -> within(move, domain.nodes()::get, domain.obstacle(), this::tryAndExplain))
                .orElseGet(() -> tryAndExplain(move));
    }

    /** The same, if it can land only on these nodes. */
    public Optional<Obstacle> carryOut(Move move, IntPredicate nodes, Obstacle otherwise) {
        return within(move, nodes, otherwise, this::carryOut);
    }

    /** Reports the restriction as the obstacle only if the pod could move without it. */
    private Optional<Obstacle> within(
            Move move, IntPredicate nodes, Obstacle otherwise, Function<Move, Optional<Obstacle>> attempt) {
        return attempt.apply(move.onlyWhere(move.harmless().and(nodes)))
                .map(unused -> draft.suppose(() -> attempt.apply(move)).orElse(otherwise));
    }

    private Optional<Obstacle> tryAndExplain(Move move) {
        return tryCordons(move)
                .map(obstacle ->
                        NO_ROOM.contains(obstacle.code()) ? onlyRoom(move).orElse(obstacle) : obstacle);
    }

    /** Why the replacement must stay off a node that has room for it, which says more than that the others have none. */
    private Optional<Obstacle> onlyRoom(Move move) {
        BitSet unfit = unfitNodes.of(move.pod());
        unfit.andNot(draining);
        unfit.clear(move.pod().node());
        if (unfit.isEmpty()) {
            return Optional.empty();
        }
        return draft.suppose(() -> {
            unfit.stream().forEach(node -> placement.setCordoned(node, false));
            PodClass replacement = draft.rehearsal().cluster().replacementOf(move.pod());
            unfit.and(draft.rehearsal().scheduler().filter(replacement).nodes());
            return unfit.stream()
                    .filter(move.helps().and(move.harmless()))
                    .mapToObj(node -> unfitNodes.obstacle(move.pod(), node))
                    .min(Comparator.comparing(obstacle -> obstacle.allow() == null));
        });
    }

    private Optional<Obstacle> tryCordons(Move move) {
        Optional<Obstacle> limit = draft.evictionLimits()
                .onEvicting(move.pod().node(), move.pod().pod().namespace());
        if (limit.isPresent()) {
            return limit;
        }
        // If earlier pods may have landed elsewhere, also cordon the nodes that could then win.
        boolean cautious = draft.isUncertain() && draft.policy().steer() != Steer.NONE;
        Optional<Obstacle> obstacle = draft.attempt(() -> steer(move, cautious));
        if (obstacle.isEmpty()
                || !(hasSpareCordons() || (cautious && !draining.get(move.pod().node())))) {
            return obstacle;
        }
        // Try again without the cordons that may be in the way, unless that would be the same attempt.
        boolean atLimit = obstacle.get().code() == Code.LIMIT;
        IntPredicate inTheWay = node -> !draining.get(node) && (atLimit || isAcceptable(move, node));
        boolean wouldDiffer = placement.cordoned().stream().anyMatch(inTheWay)
                || (cautious && !atLimit && !precautions(move.pod()).isEmpty());
        return wouldDiffer
                ? draft.attempt(() -> draft.uncordonAll(inTheWay).or(() -> steer(move, cautious && atLimit)))
                : obstacle;
    }

    private boolean hasSpareCordons() {
        BitSet spare = (BitSet) placement.cordoned().clone();
        spare.andNot(draining);
        return !spare.isEmpty();
    }

    private Optional<Obstacle> steer(Move move, boolean cautious) {
        PlacedPod pod = move.pod();
        if (!draft.wave().admits(pod.pod())) {
            draft.nextWave();
        }
        BitSet unwanted = cautious && Cluster.isRecreated(pod.pod()) ? precautions(pod) : new BitSet();
        while (true) {
            for (int node = unwanted.nextSetBit(0); node >= 0; node = unwanted.nextSetBit(node + 1)) {
                Optional<Obstacle> obstacle = draft.cordon(node);
                if (obstacle.isPresent()) {
                    return obstacle;
                }
            }
            LandingForecast forecast = draft.forecast(pod);
            if (forecast.obstacle().isPresent()) {
                return forecast.obstacle();
            }
            unwanted = unwanted(move, forecast);
            if (unwanted.isEmpty()) {
                int from = pod.node();
                return draft.evict(move, forecast).or(() -> safeToStop(from));
            }
            OptionalInt unavoidable =
                    unwanted.stream().filter(node -> !mayCordon(pod, node)).findFirst();
            Optional<Obstacle> refusal =
                    forecast.fitsAny(node -> isAcceptable(move, node)) ? Optional.empty() : refusalByAcceptable(move);
            if (unavoidable.isPresent() || refusal.isPresent()) {
                return refusal.or(() -> Optional.of(outscoredBy(pod, unavoidable.getAsInt())));
            }
        }
    }

    /** The pod's own node, and those that it must stay off. */
    private BitSet precautions(PlacedPod pod) {
        BitSet nodes = offLimits(pod);
        nodes.set(pod.node());
        for (int node = nodes.nextSetBit(0); node >= 0; node = nodes.nextSetBit(node + 1)) {
            nodes.set(node, mayCordon(pod, node));
        }
        if (!nodes.isEmpty()) {
            nodes.and(draft.rehearsal()
                    .scheduler()
                    .filter(draft.rehearsal().cluster().replacementOf(pod))
                    .suitable());
        }
        return nodes;
    }

    /** The nodes that the pod could not run on, or would be misplaced on. */
    private BitSet offLimits(PlacedPod pod) {
        BitSet nodes = unfitNodes.of(pod);
        if (!isDrain()) {
            nodes.or(draft.roles().misplacing(pod.podClass()));
        }
        return nodes;
    }

    /** The nodes that must not win but could. For the source and reserved nodes that includes sampling. */
    private BitSet unwanted(Move move, LandingForecast forecast) {
        BitSet unwanted = new BitSet();
        BitSet forbidden = offLimits(move.pod());
        forbidden.set(move.pod().node());
        if (draft.policy().steer() == Steer.NONE) {
            forbidden.or(draining);
        }
        for (int node = forbidden.nextSetBit(0); node >= 0; node = forbidden.nextSetBit(node + 1)) {
            unwanted.set(node, forecast.couldLandOn(node));
        }
        if (unwanted.isEmpty()) {
            // Thousands may tie, and none of them is forbidden.
            for (int node : forecast.candidates()) {
                if (!serves(move, node)) {
                    unwanted.set(node);
                }
            }
        }
        if (draft.policy().steer() == Steer.EXACT
                && (!unwanted.isEmpty() || (!sources.isEmpty() && forecast.isSampled()))) {
            unwanted.or(forecast.rivals(node -> isAcceptable(move, node)));
        }
        return unwanted;
    }

    /** A drain has no goal to undo: it must happen wherever the pods go, and the plan warns. */
    private boolean isDrain() {
        return draft.policy().goals().isEmpty();
    }

    private boolean isAcceptable(Move move, int node) {
        return node != move.pod().node()
                && (isDrain() || !draft.roles().wouldMisplace(move.pod().podClass(), node))
                && !unfitNodes.includes(move.pod(), node)
                && serves(move, node);
    }

    private boolean serves(Move move, int node) {
        return !draining.get(node) && move.helps().test(node) && move.harmless().test(node);
    }

    private boolean mayCordon(PlacedPod pod, int node) {
        if (!placement.present().get(node)
                || placement.cordoned().get(node)
                || placement.nodes().get(node).unschedulable()
                || !draft.rehearsal().scheduler().obeysCordons(pod.podClass())) {
            return false;
        }
        return switch (draft.policy().steer()) {
            case NONE -> false;
            case SOURCES ->
                node == pod.node()
                        || sources.get(node)
                        || draft.evictionLimits().hasEvictedFrom(node)
                        || unfitNodes.includes(pod, node)
                        || (!isDrain() && draft.roles().wouldMisplace(pod.podClass(), node));
            case EXACT -> true;
        };
    }

    /** Why no acceptable node would take the replacement, in which case no cordon can help. */
    private Optional<Obstacle> refusalByAcceptable(Move move) {
        PlacedPod pod = move.pod();
        BitSet acceptable = others(pod, node -> isAcceptable(move, node));
        if (!acceptable.isEmpty()) {
            return draft.refusal(pod, acceptable, NO_HELP);
        }
        // A filter is the more useful thing to name, where one would have refused anyway.
        return draft.refusal(pod, others(pod, move.helps()), NO_HELP)
                .or(() -> draft.refusal(pod, others(pod, node -> true), "its replacement would fit on no other node"))
                .or(() -> Optional.of(
                        new Obstacle(Code.NO_BETTER_NODE, "any node that could take it would be no better a place")));
    }

    private BitSet others(PlacedPod pod, IntPredicate test) {
        BitSet nodes = new BitSet();
        placement.present().stream()
                .filter(node -> node != pod.node() && test.test(node))
                .forEach(nodes::set);
        return nodes;
    }

    private Obstacle outscoredBy(PlacedPod pod, int node) {
        String why = draft.rehearsal().scheduler().obeysCordons(pod.podClass()) ? "" : ", and it tolerates a cordon";
        if (node == pod.node()) {
            return new Obstacle(Code.WOULD_RETURN, "its replacement could come straight back" + why);
        }
        if (unfitNodes.includes(pod, node)) {
            return unfitNodes.obstacle(pod, node);
        }
        String harm =
                draft.roles().wouldMisplace(pod.podClass(), node) ? "where it does not belong" : "which would not help";
        return new Obstacle(Code.NO_GAIN, "its replacement could land on " + draft.name(node) + ", " + harm + why);
    }

    /** An operator may lift the cordons after any wave, and the room left behind must not start a preemption. */
    private Optional<Obstacle> safeToStop(int source) {
        return placement.cordoned().get(source) && draft.rehearsal().pending().compete()
                ? draft.suppose(() -> draft.uncordon(source))
                : Optional.empty();
    }
}
