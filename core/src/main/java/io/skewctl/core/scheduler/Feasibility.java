package io.skewctl.core.scheduler;

import io.skewctl.core.placement.Placement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Which nodes a pod may go to. It holds until the placement changes. */
public final class Feasibility {
    private final Placement placement;
    private final BitSet present;
    private final List<Framework.NamedCheck> checks;
    private final Map<Integer, List<Refusal>> heldForNominees;

    Feasibility(Placement placement, List<Framework.NamedCheck> checks, Map<Integer, List<Refusal>> heldForNominees) {
        this.placement = placement;
        present = placement.present();
        this.checks = checks;
        this.heldForNominees = heldForNominees;
    }

    private Stream<Filter.Check> checks() {
        return checks.stream().map(Framework.NamedCheck::check);
    }

    /** A new set of the feasible nodes. */
    public BitSet nodes() {
        return nodesAmong(present);
    }

    /** A new set of those of the nodes that are feasible. */
    public BitSet nodesAmong(BitSet among) {
        BitSet feasible = (BitSet) among.clone();
        feasible.and(present);
        for (int i = 0; i < checks.size(); i++) {
            checks.get(i).check().retain(feasible);
        }
        if (!heldForNominees.isEmpty()) {
            heldForNominees.keySet().forEach(feasible::clear);
        }
        return feasible;
    }

    /** The same without spread and pod affinity, for a caller that counts pods in its own way. */
    public Feasibility withoutTopology() {
        return new Feasibility(
                placement,
                checks.stream()
                        .filter(each -> !each.plugin().equals("PodTopologySpread")
                                && !each.plugin().equals("InterPodAffinity"))
                        .toList(),
                Map.of());
    }

    public boolean allows(int node) {
        if (!present.get(node) || heldForNominees.containsKey(node)) {
            return false;
        }
        for (Framework.NamedCheck each : checks) {
            if (!each.check().passes(node)) {
                return false;
            }
        }
        return true;
    }

    /** Whether every filter that refuses the node might accept it after a preemption. */
    public boolean isCurable(int node) {
        return passesOr(node, Filter.Check::curable);
    }

    /** Whether only its free resources may refuse the node. */
    boolean allowsButForRoom(int node) {
        return passesOr(node, (check, unused) -> check instanceof ResourceCheck);
    }

    /** As {@link #isCurable} if pods left it in any way, which also frees their devices. */
    public boolean mayFitOnceEmpty(int node) {
        return passesOr(node, Filter.Check::mayPassOnceEmpty);
    }

    private boolean passesOr(int node, BiPredicate<Filter.Check, Integer> excuse) {
        if (!present.get(node)) {
            return false;
        }
        for (Framework.NamedCheck each : checks) {
            if (!each.check().passes(node) && !excuse.test(each.check(), node)) {
                return false;
            }
        }
        return true;
    }

    /** A new set of the nodes that pass the filters that look at no other pod, whether or not they are present. */
    public BitSet suitable() {
        BitSet suitable = new BitSet();
        suitable.set(0, placement.nodes().size());
        for (Framework.NamedCheck each : checks) {
            each.check().retainSuitable(suitable);
        }
        return suitable;
    }

    /** The same by one filter alone. */
    public BitSet suitableBy(String plugin) {
        return new Feasibility(
                        placement,
                        checks.stream()
                                .filter(each -> each.plugin().equals(plugin))
                                .toList(),
                        Map.of())
                .suitable();
    }

    /** Whether some {@link #suitable} node would be large enough if it were empty. */
    public boolean couldEverFit() {
        List<Filter.Check> rooms =
                checks().filter(ResourceCheck.class::isInstance).toList();
        return suitable().stream().anyMatch(node -> rooms.stream().allMatch(room -> room.curable(node)));
    }

    /**
     * What keeps the pod off all of these nodes: the filter that refuses the last of them. Empty if one is feasible,
     * or none was given.
     */
    public Optional<Refusal> lastRefusal(BitSet among) {
        BitSet left = (BitSet) among.clone();
        left.and(present);
        if (left.isEmpty()) {
            return Optional.empty();
        }
        for (Framework.NamedCheck each : checks) {
            int survivor = left.nextSetBit(0);
            each.check().retain(left);
            if (left.isEmpty()) {
                return Optional.of(Refusal.of(each.plugin(), each.check(), survivor));
            }
        }
        return left.stream().allMatch(heldForNominees::containsKey)
                ? refusals(left.nextSetBit(0)).stream().findFirst()
                : Optional.empty();
    }

    /** The names in {@link #refusals}, without building any text. */
    public List<String> refusingFilters(int node) {
        List<String> names = new ArrayList<>();
        for (Framework.NamedCheck each : checks) {
            if (!each.check().passes(node)) {
                names.add(each.plugin());
            }
        }
        return names.isEmpty() ? refusals(node).stream().map(Refusal::plugin).toList() : names;
    }

    /** Every filter that refuses the node, in upstream's order. */
    public List<Refusal> refusals(int node) {
        List<Refusal> refusals = new ArrayList<>();
        for (Framework.NamedCheck each : checks) {
            if (!each.check().passes(node)) {
                refusals.add(Refusal.of(each.plugin(), each.check(), node));
            }
        }
        return refusals.isEmpty() ? heldForNominees.getOrDefault(node, List.of()) : refusals;
    }
}
