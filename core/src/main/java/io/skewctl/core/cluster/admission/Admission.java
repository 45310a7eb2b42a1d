package io.skewctl.core.cluster.admission;

import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Coverage;
import io.skewctl.core.model.Demand;
import io.skewctl.core.model.KubeVersion;
import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.model.LimitRange;
import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Requirement;
import io.skewctl.core.model.RuntimeClass;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.VerticalPodAutoscaler;
import io.skewctl.core.model.Volume;
import io.skewctl.core.obstacle.Code;
import io.skewctl.core.obstacle.Obstacle;
import io.skewctl.core.placement.ByPodClass;
import io.skewctl.core.placement.PlacedPod;
import io.skewctl.core.placement.Placement;
import io.skewctl.core.placement.PodClass;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the API server does with every new pod: it changes the pod, and then validates it. */
public final class Admission {
    private final Placement placement;
    private final PodFactory factory;
    private final ObjectAdmission objects;
    private final FinishedPods finishedPods;
    private final PodSecurityAdmission podSecurity;
    private Ledger ledger;

    /** What is worked out from one version of the cluster's objects. */
    private record Ledger(ByPodClass<PodClass> replacements, ByPodClass<Optional<Obstacle>> refusals, Quotas quotas) {}

    public Admission(Placement placement, PodFactory factory, KubeVersion server) {
        this.placement = placement;
        this.factory = factory;
        objects = new ObjectAdmission(placement);
        finishedPods = new FinishedPods(placement);
        podSecurity = new PodSecurityAdmission(placement, factory.liveSecurity(), server);
        ledger = newLedger(new Quotas(placement, objects.refused(), finishedPods));
    }

    private Ledger newLedger(Quotas quotas) {
        return new Ledger(new ByPodClass<>(this::readmit), new ByPodClass<>(pod -> validate(pod.sample())), quotas);
    }

    /** For when nodes have been edited. */
    public void refresh() {
        open(new Quotas(placement, objects.refused(), finishedPods));
    }

    /** For when objects have been edited. It decides on the claims and controllers that {@code before} lacks. */
    public void admitObjects(Snapshot before) {
        open(objects.admit(before, finishedPods));
    }

    private void open(Quotas quotas) {
        Ledger before = ledger;
        ledger = newLedger(quotas);
        placement.onRollBack(() -> ledger = before);
    }

    public ObjectAdmission objects() {
        return objects;
    }

    public PodSecurityAdmission podSecurity() {
        return podSecurity;
    }

    public FinishedPods finishedPods() {
        return finishedPods;
    }

    public PodFactory factory() {
        return factory;
    }

    public Quotas quotas() {
        return ledger.quotas();
    }

    private Snapshot snapshot() {
        return placement.snapshot();
    }

    /** The pod that its controller would create in this one's place. */
    public PodClass replacementOf(PlacedPod pod) {
        return ledger.replacements().get(pod.podClass());
    }

    private PodClass readmit(PodClass old) {
        Pod made = admit(factory.replacementOf(old.sample(), snapshot().controllerOf(old.sample())));
        // With the old instance of the spec, the replacement shares the scheduler's cached answers.
        return placement.index().classOf(made.spec().equals(old.spec()) ? made.withSpec(old.spec()) : made);
    }

    /** The pod with what LimitRanges, VerticalPodAutoscalers, its RuntimeClass and its namespace's node selector give it. */
    private Pod admit(Pod pod) {
        RuntimeClass runtime = snapshot().runtimeClasses().get(pod.spec().runtimeClassName());
        PodSpec spec = podSecurity.withDefaults(runtime == null ? pod.spec() : runtime.applyTo(pod.spec()), pod);
        LimitRange range = snapshot().namespaceOf(pod).limitRange();
        Demand defaulted = range.withDefaults(spec.demand());
        Demand demand = VerticalPodAutoscaler.of(pod, snapshot())
                .map(autoscaler -> autoscaler.resize(defaulted, range))
                .orElse(defaulted);
        NodeConstraints own = spec.nodeConstraints();
        NodeConstraints constraints = new NodeConstraints(
                own.nodeSelector().and(snapshot().imposedSelector(pod)), own.required(), own.preferred());
        boolean same = demand.equals(spec.demand()) && constraints.equals(own);
        return pod.recreated(same ? spec : spec.with(demand, constraints, spec.tolerations()));
    }

    /** Why one more pod of the class would be refused now. */
    public Optional<Obstacle> refusal(PodClass pod) {
        return refusal(pod, null);
    }

    /** The same once another pod has given back its quota. */
    public Optional<Obstacle> refusal(PodClass pod, @Nullable PlacedPod gone) {
        Optional<Obstacle> always = ledger.refusals().get(pod);
        return always.isPresent() ? always : quotas().refusal(pod, gone);
    }

    /**
     * For a refused pod that would be admitted but for the claims of its ephemeral volumes, which are created after it.
     * Until then it is like a gated pod without those volumes: it takes a pod's quota, and no node.
     */
    public Optional<PodClass> awaitingClaims(PodClass pod) {
        List<Volume> others = pod.spec().volumes().stream()
                .filter(volume -> !(volume instanceof Volume.Ephemeral))
                .toList();
        if (others.size() == pod.spec().volumes().size()) {
            return Optional.empty();
        }
        PodClass waiting = placement
                .index()
                .classOf(pod.sample().withSpec(pod.spec().withVolumes(others).withGate()));
        return refusal(waiting).isEmpty() ? Optional.of(waiting) : Optional.empty();
    }

    private Optional<Obstacle> validate(Pod pod) {
        String priorityClass = pod.spec().priorityClassName();
        return objects.refusal(pod)
                .or(() -> Obstacle.when(
                        snapshot().lacksPriorityClass(priorityClass),
                        Code.PRIORITY_CLASS,
                        () -> "there is no PriorityClass " + priorityClass))
                .or(() -> byRuntimeClass(pod))
                .or(() -> snapshot()
                        .namespaceOf(pod)
                        .limitRange()
                        .refusal(pod.spec().demand())
                        .map(why -> new Obstacle(Code.LIMIT_RANGE, why)))
                .or(() -> Quotas.ephemeralClaims(pod, snapshot().storage()).stream()
                        .flatMap(claim -> objects.outOfRange(claim).stream())
                        .findFirst())
                .or(() -> conflict(pod, snapshot().imposedSelector(pod))
                        .map(imposed -> new Obstacle(
                                Code.NAMESPACE_SELECTOR, "its nodeSelector conflicts with its namespace's " + imposed)))
                .or(() -> podSecurity.refusal(pod));
    }

    /** A class is known to be missing only where the snapshot lists them all. */
    private Optional<Obstacle> byRuntimeClass(Pod pod) {
        String name = pod.spec().runtimeClassName();
        RuntimeClass runtime = snapshot().runtimeClasses().get(name);
        if (runtime == null) {
            return Obstacle.when(
                    !name.isEmpty() && snapshot().coverage().of("RuntimeClass") == Coverage.Level.COMPLETE,
                    Code.RUNTIME_CLASS,
                    () -> "there is no RuntimeClass " + name);
        }
        return conflict(pod, runtime.nodeSelector())
                .map(imposed -> new Obstacle(
                        Code.RUNTIME_CLASS,
                        "its nodeSelector conflicts with " + imposed + " of the RuntimeClass " + name));
    }

    private static Optional<Requirement> conflict(Pod pod, LabelSelector imposed) {
        return imposed.requirements().stream()
                .filter(other -> pod.spec().nodeConstraints().nodeSelector().requirements().stream()
                        .anyMatch(own -> own.key().equals(other.key()) && !own.equals(other)))
                .findFirst();
    }

    /** Why nothing shows what admission would give a new pod of the workload. A live pod of its class does show it. */
    public Optional<String> whyUnknown(PodClass pod, Owner workload) {
        String name = pod.spec().runtimeClassName();
        boolean known = name.isEmpty()
                || snapshot().runtimeClasses().containsKey(name)
                || factory.sampleOf(workload)
                        .filter(live -> live.spec().runtimeClassName().equals(name))
                        .isPresent();
        return known
                ? podSecurity.whyUnknown(pod.sample())
                : Optional.of(
                        "the snapshot lacks the RuntimeClass " + name + ", which may add overhead and a node selector");
    }

    /** The class of the controller's next pod. Empty if nothing shows what that would be. */
    public Optional<PodClass> nextPodOf(Controller controller, Owner workload) {
        return factory.create(controller, workload).map(this::classOf);
    }

    /** The class that the pod has once it is admitted. */
    public PodClass classOf(Pod pod) {
        return placement.index().classOf(admit(pod));
    }
}
