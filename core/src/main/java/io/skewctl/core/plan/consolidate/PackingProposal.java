package io.skewctl.core.plan.consolidate;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.cost.Offer;
import io.skewctl.core.model.Node;
import io.skewctl.core.placement.NodeTable;
import io.skewctl.core.plan.consolidate.packing.Problem;
import io.skewctl.core.plan.consolidate.packing.Refitting;
import io.skewctl.core.plan.consolidate.packing.Solution;
import io.skewctl.core.plan.consolidate.packing.Solver;
import io.skewctl.core.plan.consolidate.packing.SpareRoom;
import io.skewctl.core.plan.drain.NodeChanges;
import io.skewctl.core.policy.SearchBudget;
import io.skewctl.core.report.Steer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the plain packing model suggests for one group, before any rehearsal. */
final class PackingProposal {
    /** kube-scheduler leaves a little room unused on every node. A large group is slow to simulate, so allow for that at once. */
    private static final double FRAGMENTATION = 0.03;

    /** The shares of room that a small group tries to leave free when new nodes prove too tight. */
    private static final List<Double> SPARE_ROOM = List.of(0.01, FRAGMENTATION, 0.08);

    final IndependentNodes group;
    /** Solutions in which kube-scheduler chooses where pods land, the most promising first. */
    final List<Solution> free = new ArrayList<>();
    /** Solutions in which each pod is steered to a chosen node. */
    final List<Solution> targeted = new ArrayList<>();
    /** The {@link #free} solutions with one more or one larger new node, the cheapest first. */
    final List<Solution> roomier = new ArrayList<>();

    /** The best solution with new nodes, changed to suit the way in which kube-scheduler fills them. The cheapest first. */
    final List<Solution> refitted = new ArrayList<>();

    private final Solver best;
    private final Map<Integer, List<NodeChanges.NewNode>> newNodes = new TreeMap<>();

    /** {@code afterRejection} is whether the verifier has rejected a draft. */
    PackingProposal(IndependentNodes group, Steer steer, SearchBudget budget, boolean afterRejection) {
        this.group = group;
        Problem problem = group.problem();
        boolean large = problem.nodes().size() > budget.largeGroup();
        Problem roomy = large ? problem.withHeadroom(Math.max(problem.headroom(), FRAGMENTATION)) : problem;
        Solver solver = new Solver(roomy, budget);
        free.add(solver.solution());
        if (!problem.offers().isEmpty()) {
            free.add(0, solver.replace().solution());
            refitted.addAll(Refitting.of(problem, free.get(0), budget));
            if (!large && problem.holdsPodsToZones()) {
                // kube-scheduler fills a small zone with pods that could go anywhere, and strands those that need it.
                free.add(1, new Solver(problem.withinZones(), budget).replace().solution());
            }
        }
        if (large) {
            // The model looks at few nodes for each pod here, so kube-scheduler may need fewer nodes than it does.
            free.add(Solver.byTotals(roomy));
            free.sort(Comparator.comparingDouble(Solution::cost));
        }
        if (steer == Steer.EXACT) {
            solver = new Solver(problem, budget);
            targeted.add(solver.solution());
            targeted.add(0, solver.repack().solution());
            targeted.add(0, solver.replace().solution());
            targeted.addAll(free);
        } else if (steer == Steer.SOURCES && !large) {
            Solution plain = free.get(free.size() - 1);
            Solution repacked = new Solver(problem, budget).anneal().solution();
            if (repacked.cost() < plain.cost() - Solution.EPSILON) {
                targeted.add(repacked);
            }
        }
        if (!large) {
            addSpareRoom(afterRejection);
        }
        best = solver;
    }

    /**
     * Adds variants with more free room. After a rejected draft, it also drops solutions that add nodes and leave under
     * 1% free. This applies to all groups at once, so that one more draft is enough.
     */
    private void addSpareRoom(boolean afterRejection) {
        for (Solution tight : List.copyOf(free)) {
            List<Optional<Solution>> variants = SPARE_ROOM.stream()
                    .map(share -> SpareRoom.withSpareRoom(group.problem(), tight, share))
                    .toList();
            if (afterRejection && variants.get(0).isPresent()) {
                free.remove(tight);
            }
            variants.stream().flatMap(Optional::stream).distinct().forEach(roomier::add);
        }
        roomier.sort(Comparator.comparingDouble(Solution::cost));
    }

    Stream<Solution> all() {
        return Stream.of(free, targeted, roomier, refitted).flatMap(List::stream);
    }

    /** Every node that may go, the best first. */
    List<Removal> removals() {
        Problem problem = group.problem();
        int[] pods = new int[problem.nodes().size()];
        problem.items().forEach(item -> pods[item.home()]++);
        return IntStream.range(0, pods.length)
                .filter(slot -> problem.host(slot).removable())
                .mapToObj(slot -> new Removal(
                        group.nodes().get(slot), pods[slot], problem.host(slot).cost()))
                .sorted(Removal.BEST_FIRST)
                .toList();
    }

    /** The best removals, as many as any solution makes without adding a node. */
    List<Removal> likelyRemovals() {
        return removals().stream()
                .limit(free.stream()
                        .filter(solution -> solution.added().isEmpty())
                        .mapToInt(solution -> solution.closed().size())
                        .max()
                        .orElse(0))
                .toList();
    }

    /** Whether new nodes promise to take over a tenth off the cost that deleting alone leaves. */
    boolean gainsMuchByAdding() {
        return lowestCost(true) < 0.9 * lowestCost(false);
    }

    private double lowestCost(boolean adding) {
        return all().filter(solution -> solution.added().isEmpty() != adding)
                .mapToDouble(Solution::cost)
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    }

    double expectedSaving() {
        double now =
                group.problem().nodes().stream().mapToDouble(Problem.Host::cost).sum();
        return now - all().mapToDouble(Solution::cost).min().orElse(now);
    }

    /** The largest total over the new nodes of one solution, since only one is carried out. */
    long mostAdded(ToLongFunction<Node> amount) {
        return all().mapToLong(solution -> solution.added().stream()
                        .mapToLong(offer ->
                                amount.applyAsLong(group.offers().get(offer).node()))
                        .sum())
                .max()
                .orElse(0);
    }

    /** How many nodes of each offer some solution adds. */
    private SortedMap<Integer, Long> needs() {
        SortedMap<Integer, Long> needs = new TreeMap<>();
        all().forEach(solution -> solution.added().stream()
                .collect(Collectors.groupingBy(offer -> offer, Collectors.counting()))
                .forEach((offer, count) -> needs.merge(offer, count, Math::max)));
        return needs;
    }

    /** Makes the nodes that it {@link #needs}. */
    List<Node> nameNewNodes(Supplier<String> names) {
        needs().forEach((index, count) -> {
            Offer offer = group.offers().get(index);
            newNodes.put(
                    index,
                    Stream.generate(() -> new NodeChanges.NewNode(
                                    offer.named(names.get()),
                                    offer,
                                    group.nodes().size() + index))
                            .limit(count)
                            .toList());
        });
        return newNodes.values().stream()
                .flatMap(List::stream)
                .map(NodeChanges.NewNode::node)
                .toList();
    }

    NodeChanges changes(Solution solution, boolean targets, NodeTable table) {
        Map<Integer, Iterator<NodeChanges.NewNode>> unused = new HashMap<>();
        newNodes.forEach((offer, nodes) -> unused.put(offer, nodes.iterator()));
        List<NodeChanges.NewNode> added = solution.added().stream()
                .map(offer -> requireNonNull(unused.get(offer)).next())
                .toList();
        List<Integer> nodes = group.nodes();
        return new NodeChanges(
                solution.closed().stream().map(nodes::get).toList(),
                added,
                solution.moves().stream()
                        .filter(move -> targets)
                        .map(move -> new NodeChanges.Target(
                                group.pods().get(move.item()),
                                nodes.get(
                                        group.problem().items().get(move.item()).home()),
                                move.to() < nodes.size()
                                        ? table.name(nodes.get(move.to()))
                                        : added.get(move.to() - nodes.size())
                                                .node()
                                                .name()))
                        .toList());
    }

    /** Which of these nodes could also be removed if nothing protected their pods. */
    List<Integer> closableIfFreed(List<Integer> nodes) {
        List<Integer> slots = nodes.stream()
                .map(node -> Collections.binarySearch(group.nodes(), node))
                .toList();
        return best.closableIfFreed(slots).stream().map(group.nodes()::get).toList();
    }
}
