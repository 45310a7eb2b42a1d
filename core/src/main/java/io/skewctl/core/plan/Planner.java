package io.skewctl.core.plan;

import io.skewctl.core.config.NodeSelection;
import io.skewctl.core.cost.Market;
import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.plan.consolidate.Consolidator;
import io.skewctl.core.plan.consolidate.Safety;
import io.skewctl.core.plan.consolidate.packing.Problem;
import io.skewctl.core.plan.draft.Blockers;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.plan.goal.BalanceGoal;
import io.skewctl.core.plan.goal.ConsolidateGoal;
import io.skewctl.core.plan.goal.DrainGoal;
import io.skewctl.core.plan.goal.PendingGoal;
import io.skewctl.core.plan.goal.PlanGoal;
import io.skewctl.core.plan.goal.ReplaceGoal;
import io.skewctl.core.plan.goal.RolesGoal;
import io.skewctl.core.plan.rebalance.PodMover;
import io.skewctl.core.plan.rebalance.Rebalancer;
import io.skewctl.core.policy.Limits;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.rehearsal.ResolvedStep;
import io.skewctl.core.report.Allow;
import io.skewctl.core.report.Blocked;
import io.skewctl.core.report.Effects;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.MadeWith;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Step;
import io.skewctl.core.report.Survival;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import io.skewctl.core.verify.Verdict;
import io.skewctl.core.verify.Verifier;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Drafts a plan, has it verified, and drafts again without whatever the verifier found unsafe. */
public final class Planner {

    /** Balance comes last: a pod that it had moved could not move again to empty a node. */
    private static final List<Goal> ORDER = List.of(Goal.ROLES, Goal.PENDING, Goal.CONSOLIDATE, Goal.BALANCE);

    final Snapshot snapshot;
    final SchedulerConfig config;
    final Policy policy;
    final Catalog catalog;
    private final List<String> drain;
    private final List<String> replaceWith;
    final @Nullable Setbacks setbacks;
    private final Map<String, Obstacle> ruledOut = new HashMap<>();
    private final Map<String, Obstacle> unapproved = new HashMap<>();
    private boolean inGroups;

    record Attempt(
            Draft draft,
            List<PodMover> movers,
            Blockers blockers,
            boolean cutShort,
            PlanGoal.@Nullable CostAccount costs) {}

    record Verified(Attempt attempt, List<Step> steps, Verdict.Holds holds) {}

    /** {@code drain} names nodes to empty, in place of the policy's goals. */
    public Planner(Snapshot snapshot, SchedulerConfig config, Policy policy, Catalog catalog, List<String> drain) {
        this(snapshot, config, policy, catalog, drain, List.of(), null);
    }

    /**
     * With instance types in {@code replaceWith}, the drained nodes go and new ones come. With no {@code setbacks}, the loss of a
     * node or a zone is judged by totals, and the plan has no risks.
     */
    public Planner(
            Snapshot snapshot,
            SchedulerConfig config,
            Policy policy,
            Catalog catalog,
            List<String> drain,
            List<String> replaceWith,
            @Nullable Setbacks setbacks) {
        this.replaceWith = replaceWith;
        this.setbacks = setbacks;
        this.drain = drain.isEmpty()
                ? drain
                : NodeSelection.of("--drain", String.join(",", drain), snapshot.nodes()).stream()
                        .map(Node::name)
                        .toList();
        this.catalog = catalog;
        this.snapshot = snapshot;
        this.config = config;
        this.policy = policy;
    }

    /** A plan without unlocks and effects. {@code header} makes its header from the plan's warnings. */
    public Plan plan(MadeWith madeWith, Function<List<String>, Header> header) {
        return new PlanReport(this, search(/* reviewsCosts= */ true))
                .write(madeWith, null, result -> Effects.NONE, header);
    }

    /** A plan that also says what more of {@code --allow} would gain, and the {@code effects} of its result. */
    public Plan planInFull(
            MadeWith madeWith, Function<Snapshot, Effects> effects, Function<List<String>, Header> header) {
        Verified verified = search(/* reviewsCosts= */ true);
        Unlocks unlocks = new Unlocks(this, madeWith.allow(), outcomeOf(verified.attempt()));
        return new PlanReport(this, verified).write(madeWith, unlocks, effects, header);
    }

    /** Finds only the steps and the blockers, and skips the review of costs. */
    public <T> T rehearse(BiFunction<List<Step>, List<Blocked>, T> result) {
        Verified verified = search(/* reviewsCosts= */ false);
        return result.apply(verified.steps(), verified.attempt().blockers().list(snapshot));
    }

    /** Leaves these pods and nodes alone, as do the plans that it makes to compare with. */
    Planner rulingOut(Map<String, Obstacle> names) {
        unapproved.putAll(names);
        ruledOut.putAll(names);
        return this;
    }

    /** As in {@link Draft#emptiesInGroups}. */
    Planner inGroups(boolean wanted) {
        inGroups = wanted;
        return this;
    }

    /** A plan without unlocks. {@code header} makes its header from the steps, the blockers and the plan's warnings. */
    Plan planAgain(
            MadeWith madeWith,
            Function<Snapshot, Effects> effects,
            BiFunction<List<Step>, List<Blocked>, Function<List<String>, Header>> header) {
        Verified verified = search(/* reviewsCosts= */ true);
        return new PlanReport(this, verified)
                .write(
                        madeWith,
                        null,
                        effects,
                        header.apply(
                                verified.steps(), verified.attempt().blockers().list(snapshot)));
    }

    boolean isLarge() {
        return snapshot.pods().size() > policy.budget().podsForUnlocks();
    }

    private boolean removesNodes() {
        return !replaceWith.isEmpty() || policy.goals().contains(Goal.CONSOLIDATE);
    }

    boolean isDrain() {
        return !drain.isEmpty();
    }

    Planner allowing(Set<Allow> words) {
        return new Planner(snapshot, config, policy.allowing(words), catalog, drain, replaceWith, setbacks);
    }

    Unlocks.Outcome outcome() {
        return outcomeOf(search(/* reviewsCosts= */ false).attempt());
    }

    /** The groups' packing problems, as the snapshot has them. */
    List<Problem> problems() {
        Market market = Market.of(snapshot, catalog, policy.consolidation());
        return Consolidator.problems(
                new Draft(snapshot, config, policy, Map.of(), market.templateNodes(), removesNodes()), market);
    }

    private Unlocks.Outcome outcomeOf(Attempt attempt) {
        Draft draft = attempt.draft();
        return new Unlocks.Outcome(
                draft.evictions(),
                draft.placement().present().cardinality(),
                attempt.costs() == null ? null : attempt.costs().hourlyCost(),
                drained(attempt.blockers()),
                attempt.movers().stream().mapToInt(PodMover::violationCount).sum(),
                attempt.blockers().list(snapshot));
    }

    private Verified search(boolean reviewsCosts) {
        Policy current = policy;
        List<PlanGoal> goals = goals(reviewsCosts);
        PlanGoal.NodeResult nodes = changeNodes(goals, current);
        int drafts = 1;
        while (true) {
            Attempt attempt = movePods(goals, nodes);
            List<Step> steps = attempt.draft().resolvedSteps().stream()
                    .map(ResolvedStep::step)
                    .toList();
            Verdict verdict =
                    Verifier.verify(snapshot, config, policy, steps, Set.copyOf(leftCordoned(attempt.blockers())));
            if (verdict instanceof Verdict.Holds holds) {
                return new Verified(attempt, steps, holds);
            }
            if (!(verdict instanceof Verdict.Breaks breaks)) {
                throw new IllegalStateException("the verifier rejected the plan: " + verdict);
            }
            if (breaks.onExpectedPath()) {
                throw new IllegalStateException(
                        "the verifier rejected " + steps.get(breaks.index()) + ": " + breaks.obstacle());
            }
            Optional<PlanGoal.NodeResult> mended = goals.stream()
                    .flatMap(goal -> goal.changeNodesWithout(breaks.index(), breaks.obstacle()).stream())
                    .findFirst();
            if (mended.isPresent()) {
                nodes = mended.get();
                continue;
            }
            ruleOut(steps.subList(0, breaks.index() + 1), breaks.obstacle());
            if (drafts++ >= policy.budget().drafts()) {
                // Keep the steps before the first one that failed. The plan shrinks each time, so this ends.
                int safe = Step.only(Step.Evict.class, steps.subList(0, breaks.index()))
                        .size();
                int all = Step.only(Step.Evict.class, steps).size();
                current = current.withLimits(current.limits().withMaxEvictions(Math.min(safe, all / 2)));
            }
            nodes = changeNodes(goals, current);
        }
    }

    List<String> leftCordoned(Blockers blockers) {
        return replaceWith.isEmpty() ? drained(blockers) : List.of();
    }

    private List<String> drained(Blockers blockers) {
        return drain.stream().filter(node -> !blockers.hasNode(node)).toList();
    }

    private List<PlanGoal> goals(boolean reviewsCosts) {
        if (!replaceWith.isEmpty()) {
            List<Node> old = snapshot.nodes().stream()
                    .filter(node -> drain.contains(node.name()))
                    .toList();
            Market market = Market.inPlaceOf(old, replaceWith, snapshot, catalog, policy.consolidation());
            return List.of(new ReplaceGoal(drain, market, safety()));
        }
        if (isDrain()) {
            return List.of(new DrainGoal(drain));
        }
        return policy.goals().stream()
                .sorted(Comparator.comparingInt(ORDER::indexOf))
                .<PlanGoal>map(goal -> switch (goal) {
                    case ROLES -> new RolesGoal();
                    case PENDING -> new PendingGoal();
                    case BALANCE -> new BalanceGoal();
                    case CONSOLIDATE ->
                        new ConsolidateGoal(
                                Market.of(snapshot, catalog, policy.consolidation()), safety(), reviewsCosts);
                })
                .toList();
    }

    private Safety safety() {
        Set<Survival> words = policy.consolidation().reserve().survive();
        return setbacks == null ? new Safety(words, null) : setbacks.safety(words, isLarge() && !isDrain());
    }

    private PlanGoal.NodeResult changeNodes(List<PlanGoal> goals, Policy current) {
        return IntStream.range(0, goals.size())
                .mapToObj(i -> goals.get(i).changeNodes(draftsAfter(goals.subList(0, i), current)))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseGet(() -> new PlanGoal.NodeResult(
                        draftsAfter(List.of(), current).afterEarlierGoals(List.of()), new Blockers(), false, null));
    }

    private static Attempt movePods(List<PlanGoal> goals, PlanGoal.NodeResult nodes) {
        List<PodMover> movers = moversOf(goals, nodes.draft());
        Blockers unmoved = Rebalancer.run(nodes.draft(), movers);
        nodes.blockers().addAll(unmoved);
        return new Attempt(
                nodes.draft(), movers, nodes.blockers(), nodes.cutShort() || unmoved.cutsShort(), nodes.costs());
    }

    private PlanGoal.Drafts draftsAfter(List<PlanGoal> earlier, Policy current) {
        return new PlanGoal.Drafts() {
            @Override
            public Draft afterEarlierGoals(List<Node> spareNodes) {
                Draft draft = new Draft(snapshot, config, current, ruledOut, spareNodes, removesNodes());
                draft.emptyInGroups(inGroups);
                Rebalancer.run(draft, moversOf(earlier, draft));
                return draft;
            }

            @Override
            public Draft blank(List<Node> spareNodes) {
                return new Draft(snapshot, config, current, Map.of(), spareNodes, removesNodes());
            }
        };
    }

    private static List<PodMover> moversOf(List<PlanGoal> goals, Draft draft) {
        return goals.stream().flatMap(goal -> goal.movers(draft).stream()).toList();
    }

    /** Forbids the cause of the last step's failure: the node of a removal, or else the last evicted pod. */
    private void ruleOut(List<Step> steps, Obstacle obstacle) {
        Step broken = steps.get(steps.size() - 1);
        List<Step.Evict> evictions = Step.only(Step.Evict.class, steps);
        String culprit = broken instanceof Step.Remove || evictions.isEmpty()
                ? broken.node()
                : evictions.get(evictions.size() - 1).pod();
        Obstacle uncertain = Blockers.uncertain(obstacle);
        if (ruledOut.put(culprit, uncertain) != null) {
            // The pod was already forbidden, so its node was cordoned for other pods. Forbid the node too.
            ruledOut.put(broken.node(), uncertain);
        }
    }

    /** Whether a second plan, made on the predicted result without limits, would have any step. */
    boolean leavesMoreToDo(Draft draft) {
        return !new Planner(
                        draft.rehearsal().cluster().toSnapshot(),
                        config,
                        policy.withLimits(Limits.NONE),
                        catalog,
                        drain,
                        replaceWith,
                        setbacks)
                .rulingOut(unapproved)
                .search(/* reviewsCosts= */ false)
                .steps()
                .isEmpty();
    }

    /** It takes a second plan, which a large cluster has no time for. */
    Optional<String> gainOfLowerMinimums(List<Step> steps, double hourlyCost) {
        GroupMinimums minimums = new GroupMinimums(snapshot);
        if (isLarge() || !minimums.areReachedBy(steps)) {
            return Optional.empty();
        }
        Verified lower = new Planner(minimums.lifted(), config, policy, catalog, drain, replaceWith, setbacks)
                .search(/* reviewsCosts= */ false);
        var costs = lower.attempt().costs();
        return costs == null ? Optional.empty() : minimums.gainOf(lower.steps(), hourlyCost - costs.hourlyCost());
    }
}
