package io.skewctl.core.plan;

import io.skewctl.core.model.Node;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.policy.Scope;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;

/** Application pods on control-plane and infra nodes. {@link Steering} keeps every goal from adding to them. */
record MisplacedPods(Draft draft) implements Concern {

    @Override
    public Scope scope() {
        return Scope.ALL;
    }

    @Override
    public List<Offence> offences() {
        return draft.roles.reserved().stream()
                .mapToObj(draft.placement::residents)
                .flatMap(List::stream)
                .filter(pod -> pod.holdsNode() && draft.roles.wouldMisplace(pod.shape(), pod.node()))
                .sorted(Comparator.comparingInt(Replica::node).thenComparing(Replica.BY_NAME))
                .<Offence>map(pod -> new Stray(moveOf(pod)))
                .toList();
    }

    private Move moveOf(Replica pod) {
        Node node = draft.placement.nodes().get(pod.node());
        String role = node.isControlPlane() ? "control-plane" : "infra";
        boolean open = pod.shape().tolerated().get(pod.node());
        return new Move(
                pod,
                landing -> true,
                "an application pod on the " + role + " node " + node.name(),
                open
                        ? "nothing keeps the next rollout off " + role
                                + " nodes: taint them, or give the workload a node affinity"
                        : null);
    }

    @Override
    public IntPredicate tolerates(Replica pod) {
        return node -> true;
    }
}
