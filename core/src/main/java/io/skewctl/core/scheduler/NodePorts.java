package io.skewctl.core.scheduler;

import io.skewctl.core.model.Container;
import io.skewctl.core.model.Demand;
import io.skewctl.core.model.HostPort;
import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.placement.ByPodClass;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import io.skewctl.core.report.Check;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** No two pods on a node hold the same host port. */
final class NodePorts implements Filter {
    private final Placement placement;
    private final boolean sidecarsCount;
    private final ByPodClass<List<HostPort>> ports = new ByPodClass<>(this::listPorts);

    NodePorts(Placement placement, KubeVersion version) {
        this.placement = placement;
        sidecarsCount = version.atLeast(34);
    }

    @Override
    public String name() {
        return "NodePorts";
    }

    @Override
    public String advice() {
        return "Drop or change the hostPort, or add nodes.";
    }

    @Override
    public boolean refusesForLackOfRoom() {
        return true;
    }

    @Override
    public FilterDependencies dependencies(PodClass pod) {
        return FilterDependencies.onPodsOfNodeIf(pod.holdsPortsOrVolumes());
    }

    @Override
    public PackingRules packingRules(PodClass pod) {
        List<HostPort> wanted = portsOf(pod);
        Predicate<PodClass> holdsOne = other ->
                portsOf(other).stream().anyMatch(port -> wanted.stream().anyMatch(port::conflictsWith));
        return wanted.isEmpty() ? PackingRules.NONE : new PackingRules(List.of(), List.of(holdsOne));
    }

    @Override
    public boolean checkLasts(PodClass pod) {
        return true;
    }

    @Override
    public @Nullable Check check(PodClass pod) {
        List<HostPort> wanted = portsOf(pod);
        return wanted.isEmpty() ? null : new Conflicts(node -> conflict(wanted, node));
    }

    private @Nullable Supplier<String> conflict(List<HostPort> wanted, int node) {
        for (PlacedPod holder : placement.holders(node)) {
            for (HostPort held : portsOf(holder.podClass())) {
                if (wanted.stream().anyMatch(held::conflictsWith)) {
                    return () -> "host port " + held.port() + "/" + held.protocol() + " is taken";
                }
            }
        }
        return null;
    }

    private List<HostPort> portsOf(PodClass pod) {
        return pod.holdsPortsOrVolumes() ? ports.get(pod) : List.of();
    }

    private List<HostPort> listPorts(PodClass pod) {
        Demand demand = pod.spec().demand();
        Stream<Container> sidecars = demand.initContainers().stream().filter(c -> sidecarsCount && c.sidecar());
        return Stream.concat(demand.containers().stream(), sidecars)
                .flatMap(container -> container.hostPorts().stream())
                .toList();
    }
}
