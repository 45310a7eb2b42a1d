package io.skewctl.core.cluster.admission;

import io.skewctl.core.model.Container;
import io.skewctl.core.model.Demand;
import io.skewctl.core.model.HostPort;
import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.model.NodeConstraints;
import io.skewctl.core.model.NodeSelectorTerm;
import io.skewctl.core.model.PodAffinity;
import io.skewctl.core.model.PodAffinityTerm;
import io.skewctl.core.model.PodSecurity;
import io.skewctl.core.model.PodSpec;
import io.skewctl.core.model.Requirement;
import io.skewctl.core.model.SpreadConstraint;
import io.skewctl.core.model.Toleration;
import io.skewctl.core.model.Volume;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What admission added to a live pod, found by comparing the pod with its template. A new pod is taken to get the same.
 *
 * @param base the spec of the pod's template
 * @param editable the template may have changed since the pod was made, so a difference need not be an injection
 */
record Injections(PodSpec live, PodSpec base, boolean editable) {

    /** The template's spec with the injections. It is {@code live} itself if they come to the same. */
    PodSpec into(PodSpec template, PodSecurity security) {
        boolean priority = follows(template, PodSpec::priorityClassName, "");
        boolean runtime = follows(template, PodSpec::runtimeClassName, "");
        Demand demand = demand(template.demand());
        PodSpec merged = new PodSpec(
                // The overhead belongs to the RuntimeClass that the live pod has.
                runtime && !live.runtimeClassName().isEmpty()
                        ? demand.withOverhead(template.demand().overhead())
                        : demand,
                new NodeConstraints(
                        nodeSelector(template),
                        requiredNodes(template.nodeConstraints().required()),
                        merge(template, spec -> spec.nodeConstraints().preferred(), Object::equals)),
                tolerations(template),
                affinity(template, PodSpec::affinity),
                affinity(template, PodSpec::antiAffinity),
                merge(template, PodSpec::spread, Injections::narrows),
                volumes(template),
                merge(template, PodSpec::resourceClaims, Object::equals),
                (follows(template, PodSpec::schedulerName, PodSpec.DEFAULT_SCHEDULER) ? template : live)
                        .schedulerName(),
                (priority ? template : live).priority(),
                (priority ? template : live).priorityClassName(),
                (priority ? template : live).mayPreempt(),
                (follows(template, PodSpec::hostNetwork, false) ? template : live).hostNetwork(),
                template.gated() || live.gated(),
                merge(template, PodSpec::unmodelledFields, Object::equals),
                merge(template, PodSpec::nodeFeatures, Object::equals),
                (runtime ? template : live).runtimeClassName(),
                (follows(template, PodSpec::hasDeadline, false) ? template : live).hasDeadline(),
                security);
        return merged.equals(live) ? live : merged;
    }

    /** Whether a single value comes from the template. Admission fills in those that are left unset. */
    private <T> boolean follows(PodSpec template, Function<PodSpec, T> field, T unset) {
        T wanted = field.apply(template);
        return !wanted.equals(field.apply(live))
                && (!wanted.equals(field.apply(base))
                        || (!wanted.equals(unset)
                                && (editable || field.apply(live).equals(unset))));
    }

    private <T> List<T> merge(PodSpec template, Function<PodSpec, List<T>> field, BiPredicate<T, T> comesFrom) {
        // A list that an editable template fills is taken whole, since an edit may have replaced an item.
        boolean injectable = !editable || field.apply(base).isEmpty();
        return merge(template, field, comesFrom, item -> injectable);
    }

    /** The live pod's items that the template has or that were injected, and then the template's others. */
    private <T> List<T> merge(
            PodSpec template, Function<PodSpec, List<T>> field, BiPredicate<T, T> comesFrom, Predicate<T> injectable) {
        List<T> wanted = field.apply(template);
        if (field.apply(live).isEmpty()) {
            return wanted;
        }
        List<T> before = field.apply(base);
        List<T> kept = field.apply(live).stream()
                .filter(own -> wanted.stream().anyMatch(item -> before.contains(item) && comesFrom.test(own, item))
                        || (injectable.test(own) && before.stream().noneMatch(item -> comesFrom.test(own, item))))
                .toList();
        return Stream.concat(
                        kept.stream(),
                        wanted.stream().filter(item -> kept.stream().noneMatch(own -> comesFrom.test(own, item))))
                .toList();
    }

    private LabelSelector nodeSelector(PodSpec template) {
        List<Requirement> wanted = template.nodeConstraints().nodeSelector().requirements();
        return new LabelSelector(merge(
                template,
                spec -> spec.nodeConstraints().nodeSelector().requirements(),
                Object::equals,
                own -> wanted.stream().noneMatch(item -> item.key().equals(own.key()))));
    }

    /** A webhook narrows node affinity by adding expressions to each term. */
    private @Nullable List<NodeSelectorTerm> requiredNodes(@Nullable List<NodeSelectorTerm> wanted) {
        List<NodeSelectorTerm> own = live.nodeConstraints().required();
        List<NodeSelectorTerm> before = base.nodeConstraints().required();
        if (own == null || !Objects.equals(wanted, before)) {
            return wanted == null && before == null ? own : wanted;
        }
        if (wanted == null) {
            return own;
        }
        boolean narrowed = own.stream()
                .allMatch(term -> wanted.stream()
                        .anyMatch(item -> term.matchExpressions().containsAll(item.matchExpressions())
                                && term.matchFields().containsAll(item.matchFields())));
        return narrowed && !editable ? own : wanted;
    }

    /** Of those that an edit may have removed, only the ones that Kubernetes' own admission adds are kept. */
    private List<Toleration> tolerations(PodSpec template) {
        return merge(
                template,
                PodSpec::tolerations,
                Object::equals,
                own -> !editable
                        || own.key().startsWith("node.kubernetes.io/")
                        || template.demand().requests().get(own.key()) > 0);
    }

    private PodAffinity affinity(PodSpec template, Function<PodSpec, PodAffinity> side) {
        return new PodAffinity(
                merge(template, spec -> side.apply(spec).required(), Injections::narrows),
                merge(
                        template,
                        spec -> side.apply(spec).preferred(),
                        (own, item) -> own.weight() == item.weight() && narrows(own.term(), item.term())));
    }

    /** The API server adds the pod's values of {@code matchLabelKeys} to a selector. */
    private static boolean narrows(PodAffinityTerm own, PodAffinityTerm item) {
        return own.selector().requirements().containsAll(item.selector().requirements())
                && item.equals(new PodAffinityTerm(
                        item.selector(), own.namespaces(), own.namespaceSelector(), own.topologyKey()));
    }

    private static boolean narrows(SpreadConstraint own, SpreadConstraint item) {
        return own.equals(item)
                || (!item.matchLabelKeys().isEmpty()
                        && own.topologyKey().equals(item.topologyKey())
                        && own.hard() == item.hard()
                        && own.maxSkew() == item.maxSkew()
                        && own.minDomains() == item.minDomains()
                        && own.selector()
                                .requirements()
                                .containsAll(item.selector().requirements()));
    }

    private List<Volume> volumes(PodSpec template) {
        List<Volume> merged = merge(template, PodSpec::volumes, Injections::isSameVolume, own -> true);
        // A StatefulSet's claim takes the place of the template's volume of that name.
        return editable
                ? merged
                : merged.stream()
                        .filter(volume -> live.volumes().contains(volume)
                                || !base.volumes().contains(volume))
                        .toList();
    }

    /** An injected container may mount an emptyDir at another path. */
    private static boolean isSameVolume(Volume own, Volume item) {
        return own.equals(item)
                || (own instanceof Volume.EmptyDir one
                        && item instanceof Volume.EmptyDir other
                        && one.name().equals(other.name()));
    }

    private Demand demand(Demand template) {
        Demand own = live.demand();
        List<Container> main = containers(template, Demand::containers);
        List<Container> init = containers(template, Demand::initContainers);
        Map<String, BigDecimal> podLevel =
                larger(template.podLevel(), base.demand().podLevel(), own.podLevel());
        Map<String, BigDecimal> podLimits =
                larger(template.podLimits(), base.demand().podLimits(), own.podLimits());
        Map<String, BigDecimal> overhead =
                larger(template.overhead(), base.demand().overhead(), own.overhead());
        boolean same = main.equals(own.containers())
                && init.equals(own.initContainers())
                && podLevel.equals(own.podLevel())
                && podLimits.equals(own.podLimits())
                && overhead.equals(own.overhead());
        return same ? own : new Demand(main, init, podLevel, podLimits, overhead);
    }

    /** In the live pod's order, which decides what init containers add up to. */
    private List<Container> containers(Demand template, Function<Demand, List<Container>> field) {
        List<Container> wanted = new ArrayList<>(field.apply(template));
        List<Container> before = new ArrayList<>(field.apply(base.demand()));
        List<Container> merged = new ArrayList<>();
        for (Container own : field.apply(live.demand())) {
            Container now = take(wanted, own.name());
            Container old = take(before, own.name());
            if (now != null) {
                merged.add(old == null ? now : container(now, old, own));
            } else if (old == null) {
                merged.add(own);
            }
        }
        merged.addAll(wanted);
        return merged;
    }

    private static @Nullable Container take(List<Container> containers, String name) {
        for (int i = 0; i < containers.size(); i++) {
            if (containers.get(i).name().equals(name)) {
                return containers.remove(i);
            }
        }
        return null;
    }

    private Container container(Container wanted, Container before, Container own) {
        Stream<HostPort> injected =
                own.hostPorts().stream().filter(port -> !before.hostPorts().contains(port));
        return new Container(
                wanted.name(),
                editable || !wanted.image().equals(before.image()) ? wanted.image() : own.image(),
                larger(wanted.requests(), before.requests(), own.requests()),
                larger(wanted.limits(), before.limits(), own.limits()),
                wanted.sidecar(),
                Stream.concat(wanted.hostPorts().stream(), injected).distinct().toList());
    }

    /** An amount above the template's may come from a resize or from a webhook, and only the second would recur. */
    private static Map<String, BigDecimal> larger(
            Map<String, BigDecimal> wanted, Map<String, BigDecimal> before, Map<String, BigDecimal> own) {
        Map<String, BigDecimal> merged = new TreeMap<>(wanted);
        own.forEach((resource, amount) -> {
            BigDecimal old = before.get(resource);
            if (old == null) {
                merged.putIfAbsent(resource, amount);
            } else if (amount.compareTo(old) > 0) {
                merged.merge(resource, amount, BigDecimal::max);
            }
        });
        return merged;
    }
}
