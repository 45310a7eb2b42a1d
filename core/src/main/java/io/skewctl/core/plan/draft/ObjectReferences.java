package io.skewctl.core.plan.draft;

import io.skewctl.core.model.Controller;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.NodeDeletion;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.Platform;
import io.skewctl.core.model.Pod;
import io.skewctl.core.model.Snapshot;
import io.skewctl.core.report.NodeOwner;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What lets whoever carries a step out find its objects in the live cluster. */
final class ObjectReferences {
    private static final List<NodeDeletion> DELETIONS = Platform.deletions();

    private final Snapshot snapshot;
    private final boolean autoscaled;

    // A search writes the same eviction many times.
    private final Map<Owner, String> selectors = new HashMap<>();
    private final Map<Instant, String> times = new HashMap<>();

    ObjectReferences(Snapshot snapshot) {
        this.snapshot = snapshot;
        autoscaled = snapshot.runsClusterAutoscaler();
    }

    NodeOwner ownerOf(Node node) {
        for (NodeDeletion deletion : DELETIONS) {
            Optional<String> name = deletion.ownerOf(node);
            if (name.isPresent()) {
                return new NodeOwner(kindOf(deletion.method()), name.get());
            }
        }
        return new NodeOwner(autoscaled ? NodeOwner.Kind.CLUSTER_AUTOSCALER : NodeOwner.Kind.UNKNOWN, "");
    }

    private static NodeOwner.Kind kindOf(NodeDeletion.Method method) {
        return switch (method) {
            case KARPENTER -> NodeOwner.Kind.KARPENTER;
            case OPENSHIFT_MACHINE -> NodeOwner.Kind.OPENSHIFT;
            case EKS_NODE_GROUP -> NodeOwner.Kind.EKS;
            case GKE_NODE_POOL -> NodeOwner.Kind.GKE;
            case AKS_AGENT_POOL -> NodeOwner.Kind.AKS;
            case CLUSTER_API_MACHINE -> NodeOwner.Kind.CLUSTER_API;
        };
    }

    /** The pod's labels that its controller selects by. An inferred selector might name one that is only the pod's. */
    String selectorOf(Pod pod, boolean surge) {
        Owner creator = creatorOf(pod, surge);
        Controller controller = creator == null ? null : snapshot.controllers().get(creator);
        if (controller == null || controller.inferred()) {
            return "";
        }
        return selectors.computeIfAbsent(
                controller.id(),
                unused -> controller.selector().requiredLabels().stream()
                        .map(label -> label.getKey() + "=" + label.getValue())
                        .collect(Collectors.joining(",")));
    }

    /** What makes the replacement. In a surge that is the Deployment, with a new ReplicaSet. */
    private @Nullable Owner creatorOf(Pod pod, boolean surge) {
        Controller set = surge ? snapshot.controllerOf(pod) : null;
        return set == null ? pod.controller() : set.controller();
    }

    @Nullable
    String controllerOf(Pod pod, boolean surge) {
        Owner controller = creatorOf(pod, surge);
        return controller == null ? null : controller.kind() + "/" + controller.name();
    }

    @Nullable
    String created(Node node) {
        return node.created() == null ? null : times.computeIfAbsent(node.created(), Instant::toString);
    }
}
