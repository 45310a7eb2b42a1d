package io.skewctl.core;

import io.skewctl.core.audit.Auditor;
import io.skewctl.core.audit.Comparisons;
import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.disruption.PriorityFloor;
import io.skewctl.core.load.coverage.Verdict;
import io.skewctl.core.plan.Approval;
import io.skewctl.core.plan.Planner;
import io.skewctl.core.plan.Replanner;
import io.skewctl.core.plan.Setbacks;
import io.skewctl.core.policy.PastEvictions;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.policy.Protections;
import io.skewctl.core.policy.ProtectionsSection;
import io.skewctl.core.policy.descheduler.DeschedulerPolicy;
import io.skewctl.core.policy.descheduler.Translation;
import io.skewctl.core.report.Allow;
import io.skewctl.core.report.Audit;
import io.skewctl.core.report.Costs;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.MadeWith;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Verification;
import io.skewctl.core.scheduler.config.SchedulerConfig;
import io.skewctl.core.scheduler.config.SchedulerConfigs;
import io.skewctl.core.verify.SavedPlan;
import io.skewctl.core.verify.Verifier;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The commands that make or replay evictions: plan, verify and audit. */
record EvictionCommands(LoadedCluster cluster) {
    Plan plan(PlanOptions options) {
        Policy applied = options.applyTo(cluster.policy());
        cluster.requireWholeCluster("plan", evictionsUnder(applied), options.allowsPartial());
        return new Planner(
                        cluster.snapshot(),
                        cluster.config(),
                        applied.allowing(options.allow()),
                        cluster.catalog(),
                        options.drain(),
                        options.replaceWith(),
                        new Setbacks(cluster.state(), applied, cluster.catalog()))
                .planInFull(
                        madeWith(applied, options.allow()),
                        new FindingCommands(cluster)::effectsOf,
                        cluster.headerWithWarnings("Plan"));
    }

    Plan replan(Path plan, PastEvictions evicted, boolean allowPartial) {
        Approval approval = Approval.read(plan);
        SavedPlan saved = approval.plan();
        Replanner replanner = new Replanner(approval, cluster.snapshot(), evicted);
        Policy applied = replanner.policy(cluster.policy());
        cluster.requireWholeCluster("plan", evictionsUnder(applied), allowPartial);
        replanner.requireMeasuredUse(cluster.usageFiles());
        Catalog catalog = cluster.catalog().rows().isEmpty() ? approval.catalog() : cluster.catalog();
        var flags = cluster.schedulerFlags().orRecorded(saved.schedulerConfig(), saved.kubeVersion());
        LoadedCluster recorded = new LoadedCluster(
                cluster.snapshot(),
                cluster.objects(),
                SchedulerConfigs.resolve(flags, cluster.snapshot()),
                cluster.policyFile(),
                flags,
                catalog,
                cluster.usageFiles(),
                cluster.name());
        return replanner.plan(
                cluster.policy(),
                recorded.config(),
                catalog,
                new Setbacks(recorded.state(), applied, catalog),
                new EvictionCommands(recorded).madeWith(applied, saved.allow()),
                new FindingCommands(recorded)::effectsOf,
                recorded.headerWithWarnings("Plan"));
    }

    /** What {@code plan --goal consolidate} saves an hour, without the work of its advice. */
    double hourlySaving() {
        Policy applied = new PlanOptions().goals(List.of(Goal.CONSOLIDATE)).applyTo(cluster.policy());
        cluster.requireWholeCluster("plan", evictionsUnder(applied), /* allowPartial= */ false);
        Costs costs = new Planner(cluster.snapshot(), cluster.config(), applied, cluster.catalog(), List.of())
                .plan(madeWith(applied, List.of()), cluster.headerWithWarnings("Plan"))
                .costs();
        return costs == null ? 0 : costs.hourlySaving();
    }

    Verification verify(Path plan, boolean allowPartial) {
        SavedPlan saved = SavedPlan.read(plan);
        cluster.requireWholeCluster("verify", Verdict.EVICTIONS, allowPartial);
        Policy applied = (cluster.policyFile().path() == null
                        ? cluster.policy().withProtections(saved.protections())
                        : cluster.policy())
                .allowing(saved.allow());
        Protections protections = applied.protections();
        SchedulerConfig scheduler = SchedulerConfigs.resolve(
                cluster.schedulerFlags().orRecorded(saved.schedulerConfig(), saved.kubeVersion()), cluster.snapshot());
        List<String> warnings =
                PriorityFloor.of(protections, cluster.snapshot()).warnings();
        List<Allow> lifted = protections.allowed().stream().sorted().toList();
        return Verifier.verify(cluster.snapshot(), scheduler, applied, saved.steps(), saved.drained())
                .report(
                        Headers.of("Verification", cluster, scheduler, cluster.policy(), warnings),
                        saved.steps(),
                        lifted);
    }

    Audit audit(boolean allowPartial) {
        DeschedulerPolicy audited =
                cluster.policyFile().toAudit(cluster.snapshot().settings());
        Policy translated = Translation.of(audited);
        cluster.requireWholeCluster("audit", evictionsUnder(translated), allowPartial);
        // The translation's warnings are about a plan, so they go with the comparison and not in the header.
        Plan plan = new Planner(cluster.snapshot(), cluster.config(), translated, cluster.catalog(), List.of())
                .plan(madeWith(translated, List.of()), cluster.headerWithWarnings("Plan"));
        return Auditor.audit(
                cluster.scheduler(),
                audited,
                cluster.policy().budget(),
                Comparisons.of(plan, translated, audited),
                warnings -> Headers.of("Audit", cluster, cluster.config(), Policy.DEFAULT, warnings));
    }

    private MadeWith madeWith(Policy applied, List<Allow> allow) {
        Map<String, Object> sections = new TreeMap<>(Map.of(
                "protections",
                ProtectionsSection.write(applied.protections()),
                "limits",
                applied.limits().asKeys()));
        Map<String, Object> bounds = Approval.bounds(applied);
        if (!bounds.isEmpty()) {
            sections.put(Approval.BOUNDS, bounds);
        }
        return new MadeWith(
                allow,
                sections,
                cluster.schedulerFlags().kubeVersion(),
                cluster.schedulerFlags().recordedConfig(),
                null,
                cluster.usageFiles() && !cluster.snapshot().use().isEmpty());
    }

    private static Verdict evictionsUnder(Policy applied) {
        return Headers.goesByUse(applied) ? Verdict.EVICTIONS_BY_USE : Verdict.EVICTIONS;
    }
}
