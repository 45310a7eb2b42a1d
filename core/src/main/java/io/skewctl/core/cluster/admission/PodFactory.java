package io.skewctl.core.cluster.admission;

import io.skewctl.core.model.Container;
import io.skewctl.core.model.Controller;
import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.PodSecurity;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Requirement;
import io.skewctl.core.model.RuntimeClass;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.model.Storage;
import io.skewctl.core.model.VerticalPodAutoscaler;
import io.skewctl.core.model.Volume;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes every new pod, as it is before {@link Admission}. What webhooks inject is learnt from the pods and templates of
 * the snapshot as it was before any change.
 */
public final class PodFactory {
    private static final Set<String> OF_ONE_POD =
            Set.of("statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index");

    private final Snapshot original;
    private final LiveSecurity liveSecurity;
    /** By controller and by workload. Made on first use, since a replacement needs only the pod that it replaces. */
    private @Nullable Map<Owner, Pod> samples;

    private final Map<String, List<Container>> injectedByNamespace = new HashMap<>();
    private final SortedMap<Owner, SortedSet<String>> injected = new TreeMap<>();

    /** The latest of each controller. Pods with one instance of a spec share a class, and so the scheduler's cached answers. */
    private final Map<Owner, Made> latest = new HashMap<>();

    /** A pod with all that it depends on, besides the original snapshot. */
    private record Made(Pod pod, Controller.@Nullable Template template, String revision, Owner workload) {}

    public PodFactory(Snapshot original) {
        this.original = original;
        liveSecurity = new LiveSecurity(original);
    }

    LiveSecurity liveSecurity() {
        return liveSecurity;
    }

    private Map<Owner, Pod> samples() {
        if (samples == null) {
            samples = new HashMap<>();
            for (Pod pod : original.pods()) {
                if (pod.controller() != null && !pod.isStatic()) {
                    samples.merge(pod.controller(), pod, this::better);
                    samples.merge(original.workloadOf(pod), pod, this::better);
                }
            }
        }
        return samples;
    }

    private Pod better(Pod one, Pod other) {
        return rank(other) > rank(one) ? other : one;
    }

    /** A live pod of the newest revision is the most like its template. */
    private long rank(Pod pod) {
        Controller controller = original.controllerOf(pod);
        boolean outdated = controller != null
                && controller.ordinals() != null
                && !controller.ordinals().updateRevision().equals(pod.labels().getOrDefault(Pod.REVISION, ""));
        return (pod.terminating() || pod.isFinished() ? 0 : 1L << 34)
                + (outdated ? 0 : 1L << 33)
                + (controller == null ? 0 : 2L * controller.revision())
                + (pod.nodeName() == null ? 0 : 1);
    }

    /** The workloads whose new pods were given containers that their templates lack, with those containers' names. */
    public Map<Owner, SortedSet<String>> injected() {
        return Collections.unmodifiableMap(injected);
    }

    /** One of the pods that the controller or workload had before any change. */
    public Optional<Pod> sampleOf(Owner owner) {
        return Optional.ofNullable(samples().get(owner));
    }

    /** The controller's own, or else one worked out from a pod. */
    public Optional<Controller.Template> templateOf(Controller controller) {
        return Optional.ofNullable(controller.template())
                .or(() -> sampleOf(controller.id())
                        .map(pod -> new Controller.Template(sharedLabels(pod), sharedSpec(pod, null))));
    }

    /** A StatefulSet's own, or else the claims of one of its pods under the names of their templates. */
    public List<Storage.Claim> claimTemplatesOf(Controller set) {
        Pod pod = samples().get(set.id());
        if (set.ordinals() != null && (pod == null || !set.ordinals().claims().isEmpty())) {
            return set.ordinals().claims();
        }
        return pod == null
                ? List.of()
                : pod.claimTemplates().stream()
                        .map(name -> {
                            Storage.Claim own =
                                    original.storage().claims().get(pod.namespace() + "/" + name + "-" + pod.name());
                            return new Storage.Claim(
                                    pod.namespace(),
                                    name,
                                    null,
                                    false,
                                    false,
                                    own == null ? null : own.storageClass(),
                                    own == null ? List.of() : own.accessModes(),
                                    own == null ? 0 : own.bytes(),
                                    own != null && own.block(),
                                    LabelSelector.EVERYTHING,
                                    null,
                                    own == null ? null : own.attributesClass());
                        })
                        .toList();
    }

    /** A pod with nothing that belongs to one ordinal or node. Empty if nothing shows what it would be. */
    @SuppressWarnings("ReferenceEquality") // Comparing templates would take as long as making the pod.
    public Optional<Pod> create(Controller controller, Owner workload) {
        String revision =
                controller.ordinals() == null ? "" : controller.ordinals().updateRevision();
        Made before = latest.get(controller.id());
        if (before != null
                && before.template() == controller.template()
                && before.revision().equals(revision)
                && before.workload().equals(workload)) {
            return Optional.of(before.pod());
        }
        Optional<Pod> pod = create(controller, revision, workload);
        pod.ifPresent(made -> latest.put(controller.id(), new Made(made, controller.template(), revision, workload)));
        return pod;
    }

    private Optional<Pod> create(Controller controller, String revision, Owner workload) {
        return templateOf(controller).map(template -> {
            Map<String, String> labels = new TreeMap<>(template.labels());
            if (!revision.isEmpty()) {
                labels.put(Pod.REVISION, revision);
            }
            Pod sibling = sampleOf(controller.id()).or(() -> sampleOf(workload)).orElse(null);
            Pod pod = sibling == null
                    ? Pod.created(
                            controller.id(),
                            "",
                            labels,
                            Map.of(),
                            withContainers(
                                    template.spec().forRevision(labels),
                                    refusesInjection(labels) ? List.of() : injectedInto(workload.namespace())))
                    : fromTemplate(
                            new Controller.Template(labels, template.spec()),
                            sibling.withLabels(sharedLabels(sibling))
                                    .withSpec(sharedSpec(sibling, formerTemplate(sibling))));
            extra(pod.spec(), template.spec())
                    .forEach(container -> injected.computeIfAbsent(workload, unused -> new TreeSet<>())
                            .add(container.name()));
            return pod.named(controller.id().name(), controller.id());
        });
    }

    /** What takes the place of a pod whose controller is now as given. With no template to go by, it is a copy. */
    Pod replacementOf(Pod pod, @Nullable Controller controller) {
        // A DaemonSet's template lacks the pin to the pod's node.
        return controller == null || controller.template() == null || pod.isNodeBound()
                ? pod
                : fromTemplate(controller.template(), pod);
    }

    private Controller.@Nullable Template formerTemplate(Pod pod) {
        Controller former = original.controllerOf(pod);
        return former == null ? null : former.template();
    }

    /** The sibling as it would be made from this template, with what was injected into it. */
    private Pod fromTemplate(Controller.Template template, Pod sibling) {
        Controller.Template former = formerTemplate(sibling);
        boolean editable = mayBeNewer(original.controllerOf(sibling), sibling);
        Map<String, String> before = former == null ? Map.of() : former.labels();
        Map<String, String> labels = new TreeMap<>(sibling.labels());
        labels.keySet()
                .removeIf(key -> before.containsKey(key) && !template.labels().containsKey(key));
        template.labels().forEach((key, value) -> {
            if (editable || !value.equals(before.get(key)) || !labels.containsKey(key)) {
                labels.put(key, value);
            }
        });
        PodSpec wanted = template.spec().forRevision(labels);
        PodSecurity security = liveSecurity.next(wanted.security(), sibling);
        PodSpec spec = former == null
                ? withContainers(wanted.withSecurity(security), extra(sibling.spec(), wanted))
                : new Injections(
                                withoutRecommendations(
                                                withoutImposedSelector(sibling, former.spec()), sibling, former.spec())
                                        .forRevision(labels),
                                withDefaults(former.spec(), sibling).forRevision(labels),
                                editable)
                        .into(wanted, security);
        return (labels.equals(sibling.labels()) ? sibling : sibling.withLabels(labels)).withSpec(spec);
    }

    /** Whether its template is newer than the pod, or can change without a trace. A Deployment makes a new ReplicaSet. */
    static boolean mayBeNewer(@Nullable Controller controller, Pod pod) {
        return controller != null
                && (controller.isNewerThan(pod)
                        || (controller.controller() == null
                                && (controller.id().is("ReplicaSet")
                                        || controller.id().is("ReplicationController"))));
    }

    /** The node selector of a namespace or a RuntimeClass is no injection either, whatever values it had when the pod was made. */
    private PodSpec withoutImposedSelector(Pod pod, PodSpec template) {
        PodSpec spec = pod.spec();
        NodeConstraints own = spec.nodeConstraints();
        RuntimeClass runtime = original.runtimeClasses().get(spec.runtimeClassName());
        List<Requirement> imposed = original.imposedSelector(pod)
                .and(runtime == null ? LabelSelector.EVERYTHING : runtime.nodeSelector())
                .requirements();
        List<Requirement> kept = own.nodeSelector().requirements().stream()
                .filter(each ->
                        template.nodeConstraints().nodeSelector().requirements().contains(each)
                                || imposed.stream()
                                        .noneMatch(other -> other.key().equals(each.key())))
                .toList();
        return kept.size() == own.nodeSelector().requirements().size()
                ? spec
                : spec.with(
                        spec.demand(),
                        new NodeConstraints(new LabelSelector(kept), own.required(), own.preferred()),
                        spec.tolerations());
    }

    /** Nor is what a VerticalPodAutoscaler recommended at the time. */
    private PodSpec withoutRecommendations(PodSpec spec, Pod pod, PodSpec template) {
        return VerticalPodAutoscaler.of(pod, original)
                .map(autoscaler -> spec.with(
                        autoscaler.revert(
                                spec.demand(), withDefaults(template, pod).demand()),
                        spec.nodeConstraints(),
                        spec.tolerations()))
                .orElse(spec);
    }

    /** What a LimitRange or a RuntimeClass gives is no injection: a new pod gets what holds then. */
    private PodSpec withDefaults(PodSpec template, Pod sibling) {
        PodSpec spec = template.with(
                original.namespaceOf(sibling).limitRange().withDefaults(template.demand()),
                template.nodeConstraints(),
                template.tolerations());
        RuntimeClass runtime = original.runtimeClasses().get(sibling.spec().runtimeClassName());
        return runtime == null ? spec : runtime.applyTo(spec);
    }

    private static Map<String, String> sharedLabels(Pod pod) {
        Map<String, String> labels = new TreeMap<>(pod.labels());
        labels.keySet().removeAll(OF_ONE_POD);
        return labels;
    }

    /** Without a DaemonSet's pin to one node, and a StatefulSet's claims for one ordinal. */
    private static PodSpec sharedSpec(Pod pod, Controller.@Nullable Template template) {
        PodSpec spec = pod.spec();
        if (pod.isControlledBy("DaemonSet")) {
            NodeConstraints own = spec.nodeConstraints();
            return spec.with(
                    spec.demand(),
                    new NodeConstraints(
                            own.nodeSelector(),
                            template == null
                                    ? null
                                    : template.spec().nodeConstraints().required(),
                            own.preferred()),
                    spec.tolerations());
        }
        return pod.isControlledBy("StatefulSet")
                ? spec.withVolumes(spec.volumes().stream()
                        .filter(volume -> !(volume instanceof Volume.Claim claim
                                && claim.claimName().endsWith("-" + pod.name())))
                        .toList())
                : spec;
    }

    private static boolean refusesInjection(Map<String, String> labels) {
        return labels.entrySet().stream()
                .anyMatch(label -> label.getKey().endsWith("/inject")
                        && Set.of("false", "disabled").contains(label.getValue()));
    }

    /** The containers that every workload of the namespace has besides its template's. */
    private List<Container> injectedInto(String namespace) {
        return injectedByNamespace.computeIfAbsent(namespace, unused -> {
            List<List<Container>> extras = new ArrayList<>();
            for (Controller controller : original.controllers().values()) {
                Pod pod = controller.id().namespace().equals(namespace)
                        ? samples().get(controller.id())
                        : null;
                if (pod != null
                        && controller.id().equals(pod.controller())
                        && controller.template() != null
                        && !pod.spec().hostNetwork()
                        && !refusesInjection(pod.labels())) {
                    extras.add(extra(pod.spec(), controller.template().spec()));
                }
            }
            return extras.stream()
                    .limit(1)
                    .flatMap(List::stream)
                    .filter(container -> extras.stream()
                            .allMatch(others -> others.stream()
                                    .anyMatch(other -> other.name().equals(container.name()))))
                    .toList();
        });
    }

    /** The containers that run for the pod's whole life and that the template lacks. */
    private static List<Container> extra(PodSpec pod, PodSpec template) {
        return Stream.concat(
                        pod.demand().containers().stream(),
                        pod.demand().initContainers().stream().filter(Container::sidecar))
                .filter(container -> lacks(template, container))
                .toList();
    }

    private static boolean lacks(PodSpec spec, Container container) {
        return spec.demand().allContainers().stream()
                .noneMatch(own -> own.name().equals(container.name()));
    }

    private static PodSpec withContainers(PodSpec spec, List<Container> others) {
        List<Container> main = new ArrayList<>(spec.demand().containers());
        List<Container> init = new ArrayList<>(spec.demand().initContainers());
        others.stream()
                .filter(container -> lacks(spec, container))
                .forEach(container -> (container.sidecar() ? init : main).add(container));
        return spec.with(spec.demand().withContainers(main, init), spec.nodeConstraints(), spec.tolerations());
    }
}
