package io.skewctl.core.plan;

import static java.util.Objects.requireNonNull;

import io.skewctl.core.autoscaler.Supply;
import io.skewctl.core.concurrent.Background;
import io.skewctl.core.cost.Prices;
import io.skewctl.core.cost.catalog.CatalogExcerpt;
import io.skewctl.core.measure.NodeRequests;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.plan.consolidate.CostReview;
import io.skewctl.core.plan.draft.Draft;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.rehearsal.ResolvedStep;
import io.skewctl.core.report.Effects;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.MadeWith;
import io.skewctl.core.report.NodeUsage;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Risk;
import io.skewctl.core.report.Step;
import io.skewctl.core.report.Unlock;
import io.skewctl.core.verify.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a verified draft into a plan: its summary, its warnings, and what it would lead to. */
final class PlanReport {
    private final Planner planner;
    private final Snapshot snapshot;
    private final Planner.Attempt attempt;
    private final List<Step> steps;
    private final Verdict.Holds holds;
    private final Draft draft;
    private final Snapshot result;
    private final @Nullable CostReview review;

    PlanReport(Planner planner, Planner.Verified verified) {
        this.planner = planner;
        snapshot = planner.snapshot;
        attempt = verified.attempt();
        steps = verified.steps();
        holds = verified.holds();
        draft = attempt.draft();
        review = attempt.costs() == null ? null : attempt.costs().review();
        result = steps.isEmpty() ? snapshot : draft.rehearsal().cluster().toSnapshot();
    }

    /** Rolls the draft back, so it may be asked only once. */
    Plan write(
            MadeWith madeWith,
            @Nullable Unlocks unlocks,
            Function<Snapshot, Effects> compare,
            Function<List<String>, Header> header) {
        Policy policy = planner.policy;
        Placement placement = draft.placement();
        List<String> leftCordoned = planner.leftCordoned(attempt.blockers());
        List<NodeUsage> after = NodeRequests.of(placement);
        List<String> ofResult = ResultWarnings.of(draft, leftCordoned);
        Supplier<List<Unlock>> unlocked = unlocks == null
                ? List::of
                : Background.start(() -> unlocks.find(review == null ? null : review.before));
        Optional<Risks> finder = Optional.ofNullable(planner.setbacks)
                .filter(unused -> removesNodes())
                .map(setbacks ->
                        new Risks(snapshot, Prices.of(snapshot, planner.catalog, policy.consolidation()), setbacks));
        Supplier<List<Risk>> rehearsed = finder.isEmpty() || planner.isLarge()
                ? List::of
                : Background.start(() -> finder.get().rehearsed(result, requireNonNull(attempt.costs())));
        Effects effects = steps.isEmpty() ? Effects.NONE : compare.apply(result);
        Optional<NodesThatReturn> returning = removesNodes()
                ? NodesThatReturn.of(
                        snapshot, result, planner.config, new Supply(snapshot, planner.catalog, policy.consolidation()))
                : Optional.empty();
        double saving = review == null ? 0 : review.before - review.after;
        double net = CostReview.round(Math.max(
                saving < 0 ? Double.NEGATIVE_INFINITY : 0,
                saving - returning.map(NodesThatReturn::hourlyCost).orElse(0.0)));
        Plan.Summary summary = summary(
                review == null ? null : returning.isEmpty() ? review.after : CostReview.round(review.before - net));
        List<ResolvedStep> resolvedSteps = List.copyOf(draft.resolvedSteps());
        placement.rollBack(0);

        List<String> warnings = new ArrayList<>(PlanWarnings.of(draft, resolvedSteps, summary));
        returning.ifPresent(nodes -> warnings.add(nodes.warning(saving)));
        warnings.addAll(ofResult);
        new GroupMinimums(snapshot).unknownTo(steps).ifPresent(warnings::add);
        if (unlocks != null && review != null && !planner.isDrain()) {
            planner.gainOfLowerMinimums(steps, review.after).ifPresent(warnings::add);
        }
        warnings.addAll(review == null ? List.of() : review.warnings);
        List<NodeUsage> before = NodeRequests.of(placement);
        boolean estimates = finder.isPresent() && planner.isLarge();
        if (estimates) {
            warnings.add(Risks.tooLarge(policy.budget().podsForUnlocks()));
        }
        return new Plan(
                header.apply(warnings),
                policy.goals().stream().sorted().toList(),
                leftCordoned,
                policy.steer(),
                madeWith.withCatalog(catalogExcerpt()),
                steps,
                attempt.blockers().list(snapshot),
                unlocked.get(),
                estimates ? finder.get().estimated(before, after, result) : rehearsed.get(),
                effects,
                summary,
                review == null
                        ? null
                        : returning.isEmpty() ? review.costs : review.costs.withSaving(net, CostReview.monthly(net)),
                before,
                after);
    }

    /** For planning again, which adds no other type. */
    private @Nullable Map<String, Object> catalogExcerpt() {
        if (steps.stream().noneMatch(step -> step instanceof Step.Remove || step instanceof Step.Provision)) {
            return null;
        }
        return CatalogExcerpt.write(
                planner.catalog,
                Stream.concat(
                                snapshot.nodes().stream().flatMap(node -> Stream.ofNullable(node.instanceType())),
                                Step.only(Step.Provision.class, steps).stream().map(Step.Provision::instanceType))
                        .toList());
    }

    private boolean removesNodes() {
        return review != null && !Step.only(Step.Remove.class, steps).isEmpty();
    }

    private Plan.Summary summary(@Nullable Double hourlyCostAfter) {
        return new Plan.Summary(
                draft.evictions(),
                steps.isEmpty() ? 0 : steps.get(steps.size() - 1).wave(),
                snapshot.nodes().size(),
                draft.placement().present().cardinality(),
                draft.mostCordoned(),
                holds.assurance(),
                holds.replays(),
                attempt.cutShort() && (planner.isLarge() || planner.isDrain() || planner.leavesMoreToDo(draft)),
                draft.placement().originals().stream()
                        .filter(pod -> pod.pod().isWaiting() && pod.node() != PlacedPod.NOWHERE)
                        .map(pod -> pod.pod().id())
                        .toList(),
                review == null ? null : review.before,
                hourlyCostAfter,
                review == null || planner.isDrain() ? null : review.lowerBound);
    }
}
