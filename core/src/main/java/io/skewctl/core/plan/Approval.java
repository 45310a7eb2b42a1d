package io.skewctl.core.plan;

import io.skewctl.core.cost.catalog.Catalog;
import io.skewctl.core.cost.catalog.CatalogExcerpt;
import io.skewctl.core.document.Value;
import io.skewctl.core.policy.Consolidation;
import io.skewctl.core.policy.Limits;
import io.skewctl.core.policy.Policy;
import io.skewctl.core.policy.Scope;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.MadeWith;
import io.skewctl.core.report.Steer;
import io.skewctl.core.report.Step;
import io.skewctl.core.report.Survival;
import io.skewctl.core.verify.SavedPlan;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a person agreed to by approving a saved plan.
 *
 * @param drain the nodes that it empties and leaves cordoned
 * @param nodes every node that the cluster had
 * @param ownRules its policy had a scope, thresholds or intents of its own, which a plan does not carry
 * @param catalog what it carries of its {@code --catalog}
 * @param measured it knew the measured use of some node
 * @param usageFiles {@code --usage} gave some of that
 */
public record Approval(
        SavedPlan plan,
        Set<Goal> goals,
        Steer steer,
        List<String> drain,
        Set<String> nodes,
        Limits limits,
        double headroom,
        Consolidation.Reserve reserve,
        boolean ownRules,
        Catalog catalog,
        boolean measured,
        boolean usageFiles) {
    /** The section of {@code madeWith.policy} that {@link #bounds} writes. */
    public static final String BOUNDS = "bounds";

    private static final int LEAST_EXTRA_EVICTIONS = 5;

    public static Approval read(Path file) {
        Value plan = SavedPlan.open(file);
        Value limits = plan.get("madeWith").get("policy").get("limits");
        Value bounds = plan.get("madeWith").get("policy").get(BOUNDS);
        SortedMap<String, Integer> minNodes = new TreeMap<>();
        bounds.get("minNodes").forEach((pool, count) -> minNodes.put(pool, count.integer()));
        return new Approval(
                SavedPlan.of(plan, file),
                Set.copyOf(plan.get("goals").list(word -> oneOf(Goal.values(), word))),
                plan.get("steer").isAbsent() ? Steer.SOURCES : oneOf(Steer.values(), plan.get("steer")),
                plan.get("drain").strings(),
                Set.copyOf(plan.get("before").list(node -> node.get("name").text())),
                new Limits(
                        limits.get("maxEvictions").integer(Limits.OFF),
                        limits.get("maxEvictionsPerNode").integer(Limits.OFF),
                        limits.get("maxEvictionsPerNamespace").integer(Limits.OFF),
                        limits.get("maxCordoned").integer(Limits.OFF)),
                bounds.get("headroom").number(0),
                new Consolidation.Reserve(
                        minNodes, Set.copyOf(bounds.get("survive").list(word -> oneOf(Survival.values(), word)))),
                bounds.get("ownRules").bool(false),
                CatalogExcerpt.read(plan.get("madeWith").get("catalog")),
                plan.get("before").items().stream()
                        .anyMatch(node -> node.get("used").isPresent()),
                plan.get("madeWith").get("usage").bool(false));
    }

    /** What a plan must carry for this besides its protections and limits. Empty under the default policy. */
    public static Map<String, Object> bounds(Policy policy) {
        Consolidation settings = policy.consolidation();
        Map<String, Object> keys = new TreeMap<>();
        if (settings.headroomPercent() > 0) {
            keys.put("headroom", settings.headroomPercent());
        }
        if (!settings.reserve().minNodes().isEmpty()) {
            keys.put("minNodes", settings.reserve().minNodes());
        }
        if (!settings.reserve().survive().isEmpty()) {
            keys.put(
                    "survive",
                    settings.reserve().survive().stream()
                            .sorted()
                            .map(Object::toString)
                            .toList());
        }
        if (!policy.scope().equals(Scope.ALL)
                || !settings.scope().equals(Scope.ALL)
                || !policy.thresholds().equals(Policy.DEFAULT.thresholds())
                || !policy.intents().equals(Policy.DEFAULT.intents())
                || !policy.platformNamespaces().equals(Policy.PLATFORM_NAMESPACES)) {
            keys.put("ownRules", true);
        }
        return keys;
    }

    /** A plan made within this one is bound as this one is, whichever policy it was given. */
    MadeWith passOn(MadeWith made) {
        Map<String, Object> sections = new TreeMap<>(made.policy());
        if (ownRules) {
            Map<Object, Object> keys = new TreeMap<>(Map.of("ownRules", true));
            if (sections.get(BOUNDS) instanceof Map<?, ?> others) {
                keys.putAll(others);
            }
            sections.put(BOUNDS, keys);
        }
        return new MadeWith(
                made.allow(), sections, made.kubeVersion(), made.schedulerConfig(), made.catalog(), made.usage());
    }

    <S extends Step> List<S> steps(Class<S> kind) {
        return Step.only(kind, plan.steps());
    }

    List<String> removed() {
        return steps(Step.Remove.class).stream().map(Step::node).toList();
    }

    /** A quarter more than the plan has, or five more, but never more than its own limit. */
    int mostEvictions() {
        int planned = steps(Step.Evict.class).size();
        return Math.min(limits.maxEvictions(), planned + Math.max(LEAST_EXTRA_EVICTIONS, planned / 4));
    }

    private static <E extends Enum<E>> E oneOf(E[] known, Value word) {
        return Arrays.stream(known)
                .filter(value -> value.toString().equalsIgnoreCase(word.text()))
                .findFirst()
                .orElseThrow(() -> word.expected("one of " + Arrays.toString(known)));
    }
}
