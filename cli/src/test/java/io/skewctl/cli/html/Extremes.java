package io.skewctl.cli.html;

import io.skewctl.cli.Reports;
import io.skewctl.core.report.Allow;
import io.skewctl.core.report.Analysis;
import io.skewctl.core.report.Blocked;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Header;
import io.skewctl.core.report.NodeUsage;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Severity;
import io.skewctl.core.report.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Results at the extremes that a page must survive. */
final class Extremes {
    static final String MARKUP = "\"'><img src=x onerror=alert(1)></style></title><script>alert(1)</script>";
    static final String HOSTILE = MARKUP + "\u001b[2J\u202e";
    static final String HOSTILE_AS_SHOWN = MARKUP + "\\u001b[2J\\u202e";

    private Extremes() {}

    static List<NodeUsage> nodes(int count) {
        Random random = new Random(1);
        List<NodeUsage> nodes = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String pool = i < 3 ? "control-plane" : i < 153 ? "batch" : "general";
            long pods = Math.max(1, Math.min(100, Math.round(45 + 12 * (i % 3) + 14 * random.nextGaussian())));
            NodeUsage node = Reports.node(
                    "ip-10-0-" + i / 250 + "-" + i % 250 + ".ec2.internal", "zone-" + "abc".charAt(i % 3), pods);
            String state = i % 97 == 50 ? "Cordoned" : "Ready";
            nodes.add(new NodeUsage(
                    node.name(),
                    node.roles(),
                    node.zone(),
                    pool,
                    state,
                    node.allocatable(),
                    node.requested(),
                    "m5.large",
                    pool.hashCode() % 2 == 0,
                    null));
        }
        return nodes;
    }

    /** 5,000 nodes and 3,000 findings. */
    static Analysis largeAnalysis() {
        return Reports.analysis(
                nodes(5000),
                IntStream.range(0, 3000)
                        .mapToObj(i -> Reports.misplaced("app" + i, "It tolerates every taint."))
                        .toList());
    }

    /** 70,000 evictions in 700 waves, which leave 4,000 of 5,000 nodes. */
    static Plan largePlan() {
        List<Step> steps = IntStream.range(0, 70_000)
                .<Step>mapToObj(i -> Reports.evict(1 + i / 100, "app" + i, false, null))
                .toList();
        List<Blocked> blocked = IntStream.range(0, 5000)
                .mapToObj(i -> Reports.budget("n" + i, "shop/db-" + i, 1, "the budget " + i + " allows no disruption"))
                .toList();
        List<NodeUsage> before = nodes(5000);
        return plan(steps, blocked, before, before.subList(0, 4000));
    }

    static Plan plan(List<Step> steps, List<Blocked> blocked, List<NodeUsage> before, List<NodeUsage> after) {
        Plan plan = Reports.plan(steps, blocked);
        return new Plan(
                plan.header(),
                plan.goals(),
                plan.drain(),
                plan.steer(),
                plan.madeWith(),
                steps,
                blocked,
                plan.unlocks(),
                plan.risks(),
                plan.effects(),
                plan.summary(),
                null,
                before,
                after);
    }

    /** Hostile text wherever a snapshot's words can go, with enough nodes that some are named in attributes. */
    static Analysis hostileAnalysis() {
        String text = HOSTILE;
        Header header = new Header(
                Header.API_VERSION,
                "Analysis",
                Map.of(),
                List.of(text),
                text,
                new Header.SchedulerModel(text, true, text, text),
                List.of(),
                null);
        Finding finding = new Finding(
                "rule/" + text,
                text,
                Severity.CRITICAL,
                List.of(text),
                List.of(text),
                new Finding.Metric(1, 0, text),
                text,
                text,
                text,
                List.of(new Finding.Remedy(text, "sh", text, null)),
                null,
                List.of());
        return new Analysis(header, hostileNodes(), List.of(finding));
    }

    static Plan hostilePlan() {
        List<Step> steps = List.of(new Step.Cordon(1, HOSTILE), Reports.evict(1, HOSTILE, true, HOSTILE));
        return plan(
                steps,
                List.of(new Blocked(HOSTILE, HOSTILE, 2, HOSTILE, HOSTILE, HOSTILE, Blocked.By.SKEWCTL, Allow.BARE)),
                hostileNodes(),
                hostileNodes());
    }

    private static List<NodeUsage> hostileNodes() {
        List<NodeUsage> nodes = new ArrayList<>();
        nodes.add(new NodeUsage(
                HOSTILE, List.of(HOSTILE), HOSTILE, HOSTILE, HOSTILE, Map.of(), Map.of(), HOSTILE, true, null));
        IntStream.range(0, 50).forEach(i -> nodes.add(Reports.node(HOSTILE + i, HOSTILE, i)));
        return nodes;
    }
}
