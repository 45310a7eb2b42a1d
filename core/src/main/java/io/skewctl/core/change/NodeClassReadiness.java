package io.skewctl.core.change;

import io.skewctl.core.document.Value;
import io.skewctl.core.load.objects.Kind;
import io.skewctl.core.load.objects.Metadata;
import io.skewctl.core.load.objects.SlimObjects;
import io.skewctl.core.model.Coverage;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** As in Karpenter, a NodePool is not Ready while its node class does not exist. */
final class NodeClassReadiness {
    private NodeClassReadiness() {}

    /** Sets the status of each NodePool that has lost or gained its class since {@code live}. */
    static void update(Run run, SlimObjects live, Coverage coverage) {
        for (Value pool : run.slimObjects.all(Kind.NODE_POOL)) {
            Value before = live.namesake(Kind.NODE_POOL, pool);
            boolean lacked = before != null && lacksClass(before, live, coverage);
            boolean lacks = lacksClass(pool, run.slimObjects, coverage);
            if (lacks == lacked) {
                continue;
            }
            Map<String, String> ready = Map.of("type", "Ready", "status", lacks ? "False" : "True");
            run.slimObjects = run.slimObjects.with(
                    Kind.NODE_POOL, List.of(pool.with(List.of("status", "conditions"), List.of(new TreeMap<>(ready)))));
            if (lacks) {
                run.notes.add("The NodePool " + Metadata.name(pool) + " launches no node without its "
                        + classOf(pool).get("kind").text() + " "
                        + classOf(pool).get("name").text("")
                        + ", which the cluster does not have.");
            }
        }
    }

    /** False if the snapshot does not list every class of that kind. */
    private static boolean lacksClass(Value pool, SlimObjects objects, Coverage coverage) {
        Value reference = classOf(pool);
        Kind kind = Kind.of(
                reference.get("group").orNull(group -> group.text() + "/v1"),
                reference.get("kind").text(""));
        return kind != null
                && coverage.of(kind.toString()) == Coverage.Level.COMPLETE
                && objects.all(kind).stream()
                        .noneMatch(each ->
                                Metadata.name(each).equals(reference.get("name").text("")));
    }

    private static Value classOf(Value pool) {
        return pool.get("spec").get("template").get("spec").get("nodeClassRef");
    }
}
