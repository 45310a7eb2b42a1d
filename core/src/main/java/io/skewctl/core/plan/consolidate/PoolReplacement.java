package io.skewctl.core.plan.consolidate;

import io.skewctl.core.cost.Market;
import io.skewctl.core.cost.Offer;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Resources;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.plan.draft.Blockers;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.plan.drain.NodeChanges;
import io.skewctl.core.plan.drain.NodeDrainer;
import io.skewctl.core.policy.Scope;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.rehearsal.ResolvedStep;
import io.skewctl.core.report.Costs;
import io.skewctl.core.verify.Prover;
import io.skewctl.core.verify.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds a cheap set of new nodes that takes the pods of the nodes that go. Each set is rehearsed on a draft of its own. */
public final class PoolReplacement {
    /** What keeps the nodes that stay. */
    public final Blockers blockers = new Blockers();

    private final Market market;
    private final Function<List<Node>, Draft> drafts;
    private final Map<List<Offer>, Boolean> tried = new HashMap<>();
    private final Draft today;
    private final List<Integer> nodes;
    private List<Offer> chosen = List.of();

    /** {@code drafts} makes one that has the given nodes as spares. */
    public PoolReplacement(Market market, List<String> names, Function<List<Node>, Draft> drafts) {
        this.market = market;
        this.drafts = drafts;
        today = drafts.apply(List.of());
        nodes = new ArrayList<>();
        for (String name : names) {
            int node = today.placement().nodes().numberOf(name);
            today.keeps(node).ifPresent(obstacle -> blockers.add(name, null, obstacle));
            Removability.protectedPods(today, node, Scope.ALL)
                    .forEach(kept -> blockers.add(name, kept.pod(), kept.obstacle()));
            if (!blockers.hasNode(name)) {
                nodes.add(node);
            }
        }
    }

    /** A draft with the steps. A node that even plenty of new ones cannot replace stays. */
    public Draft run(Safety safety) {
        while (!nodes.isEmpty()) {
            List<Offer> plenty =
                    types().stream().flatMap(type -> plentyOf(type).stream()).toList();
            List<NodeDrainer.Failure> failures = replace(draftWith(plenty), plenty);
            if (failures.isEmpty()) {
                chosen = Stream.concat(
                                types().stream().flatMap(type -> fewest(plentyOf(type)).stream()), Stream.of(plenty))
                        .min(Comparator.comparingDouble(this::costOf))
                        .map(this::trimmed)
                        .orElseThrow();
                break;
            }
            Integer stays = failures.get(0).node();
            failures.stream()
                    .filter(failure -> failure.node() == stays)
                    .forEach(failure -> blockers.add(today.name(stays), failure.pod(), failure.obstacle()));
            nodes.remove(stays);
        }
        return keeping(safety, blockers);
    }

    /** Adds nodes to the chosen ones until the result is safe. If it never is, no node goes, and {@code why} says so. */
    public Draft keeping(Safety safety, Blockers why) {
        if (nodes.isEmpty()) {
            return today;
        }
        List<Offer> more = new ArrayList<>(plentyOf(chosen.isEmpty() ? types().get(0) : typeOf(chosen.get(0))));
        chosen.forEach(more::remove);
        List<Offer> set = new ArrayList<>(chosen);
        while (true) {
            Draft draft = draftWith(set);
            Optional<Obstacle> objection = replace(draft, set).stream()
                    .findFirst()
                    .map(NodeDrainer.Failure::obstacle)
                    .or(() -> safety.objectionTo(draft));
            if (objection.isEmpty()) {
                return draft;
            }
            if (more.isEmpty()) {
                nodes.forEach(node -> why.add(today.name(node), null, objection.get()));
                return today;
            }
            List<Offer> next = more.subList(0, Math.min(more.size(), 1 + set.size() / 10));
            set.addAll(next);
            next.clear();
        }
    }

    /** Of a draft that {@link #run} gave. It has no lower bound, since the user chose the nodes and the types. */
    public CostReview review(Draft draft) {
        NavigableSet<String> doubts = new TreeSet<>();
        chosen.forEach(offer -> doubts.addAll(offer.doubts()));
        imagesToCheck().ifPresent(doubts::add);
        return new CostReview(
                draft.placement(),
                market.prices(),
                0,
                List.of(),
                new Costs.DeletionOnly(0, 0, 0, 0),
                List.of(),
                Map.of(),
                doubts);
    }

    /** DaemonSets count too, since their pods must start on the new nodes. */
    private Optional<String> imagesToCheck() {
        NavigableSet<String> architectures = new TreeSet<>();
        NavigableSet<String> images = new TreeSet<>();
        Placement placement = today.placement();
        for (int node = 0; node < placement.snapshot().nodes().size(); node++) {
            Node old = placement.nodes().get(node);
            List<String> others = (chosen.isEmpty() ? market.offers() : chosen)
                    .stream()
                            .map(offer -> offer.node().arch())
                            .filter(arch -> arch != null && old.arch() != null && !arch.equals(old.arch()))
                            .toList();
            if (!others.isEmpty() && (nodes.contains(node) || blockers.hasNode(old.name()))) {
                architectures.addAll(others);
                placement
                        .podsOn(node)
                        .forEach(pod ->
                                pod.pod().spec().demand().allContainers().forEach(each -> images.add(each.image())));
            }
        }
        images.remove("");
        return images.isEmpty()
                ? Optional.empty()
                : Optional.of("Check that these images are built for " + String.join(" and ", architectures) + ": "
                        + String.join(", ", images) + ".");
    }

    private static String typeOf(Offer offer) {
        return String.valueOf(offer.node().instanceType());
    }

    private List<String> types() {
        return market.offers().stream().map(PoolReplacement::typeOf).distinct().toList();
    }

    /** Twice the room that goes, and a node for each that goes, taking the zones in turn. */
    private List<Offer> plentyOf(String type) {
        List<Offer> lines = market.offers().stream()
                .filter(offer -> typeOf(offer).equals(type))
                .toList();
        Resources each = lines.get(0).node().allocatable();
        double count = nodes.stream()
                .map(node -> today.placement().nodes().get(node).allocatable())
                .mapToDouble(old -> Math.max(
                        1,
                        2
                                * Math.max(
                                        (double) old.cpu() / Math.max(1, each.cpu()),
                                        (double) old.memory() / Math.max(1, each.memory()))))
                .sum();
        return IntStream.range(0, (int) Math.min(SearchBudget.NODES_OF_A_CLUSTER, Math.ceil(count) + lines.size()))
                .mapToObj(i -> lines.get(i % lines.size()))
                .toList();
    }

    /** The shortest start of the list that works, by halving. */
    private Optional<List<Offer>> fewest(List<Offer> plenty) {
        if (!works(plenty)) {
            return Optional.empty();
        }
        int tooFew = -1;
        int enough = plenty.size();
        while (enough - tooFew > 1) {
            int middle = (tooFew + enough) / 2;
            if (works(plenty.subList(0, middle))) {
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return Optional.of(plenty.subList(0, enough));
    }

    /** Leaves out a node, or takes a cheaper type in its zone, for as long as that works. */
    private List<Offer> trimmed(List<Offer> start) {
        List<Offer> set = start;
        while (true) {
            Optional<List<Offer>> cheaper = cheaperThan(set).filter(this::works).findFirst();
            if (cheaper.isEmpty()) {
                return set;
            }
            set = cheaper.get();
        }
    }

    private Stream<List<Offer>> cheaperThan(List<Offer> set) {
        List<List<Offer>> sets = new ArrayList<>();
        for (Offer dear : set.stream().distinct().toList()) {
            List<Offer> rest = new ArrayList<>(set);
            rest.remove(rest.lastIndexOf(dear));
            sets.add(rest);
            market.offers().stream()
                    .filter(other -> other.peer().equals(dear.peer()) && costOf(List.of(other)) < costOf(List.of(dear)))
                    .forEach(other -> sets.add(
                            Stream.concat(rest.stream(), Stream.of(other)).toList()));
        }
        return sets.stream().sorted(Comparator.comparingDouble(this::costOf));
    }

    private double costOf(List<Offer> set) {
        return CostReview.round(set.stream()
                .mapToDouble(offer -> market.prices().of(offer.node()).hourly())
                .sum());
    }

    /** A set that works only if ties fall well does not. */
    private boolean works(List<Offer> set) {
        return tried.computeIfAbsent(set, unused -> {
            Draft draft = draftWith(set);
            int mark = draft.placement().mark();
            if (!replace(draft, set).isEmpty()) {
                return false;
            }
            List<ResolvedStep> steps = List.copyOf(draft.resolvedSteps());
            draft.placement().rollBack(mark);
            return !(Prover.duringSearch(
                                    draft.rehearsal(), steps, draft.policy().budget(), /* thorough= */ false)
                            .prove()
                    instanceof Verdict.Breaks);
        });
    }

    private List<NodeChanges.NewNode> named(List<Offer> set) {
        Iterator<String> names = Stream.iterate(1, n -> n + 1)
                .map(n -> "new-" + n)
                .filter(name -> today.placement().nodes().numberOf(name) < 0)
                .iterator();
        List<NodeChanges.NewNode> added = new ArrayList<>();
        set.forEach(offer -> added.add(new NodeChanges.NewNode(
                offer.named(names.next()), offer, market.offers().indexOf(offer))));
        return added;
    }

    private Draft draftWith(List<Offer> set) {
        return drafts.apply(named(set).stream().map(NodeChanges.NewNode::node).toList());
    }

    private List<NodeDrainer.Failure> replace(Draft draft, List<Offer> set) {
        return NodeDrainer.inAnyOrder(draft, new NodeChanges(List.copyOf(nodes), named(set), List.of()), true);
    }
}
