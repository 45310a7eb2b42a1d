package io.skewctl.core.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.skewctl.core.model.Node;
import io.skewctl.core.model.Taint;
import java.util.function.Consumer;

/** A Ready node of 4 CPUs, 16Gi and 110 pods at v1.34.3, with no role or zone, unless told otherwise. */
public final class NodeBuilder {
    final ObjectNode node;

    NodeBuilder(String name) {
        node = Json.object("v1", "Node", name);
        label(Node.HOSTNAME, name)
                .cpu("4")
                .memory("16Gi")
                .pods(110)
                .version("v1.34.3")
                .ready("True");
    }

    /** A node that is in no snapshot, for a placement to have as a spare. */
    public static Node spare(String name, Consumer<NodeBuilder> settings) {
        return new ClusterBuilder()
                .node(name, settings)
                .barePods("shop/any", p -> p.on(name))
                .snapshot()
                .nodes()
                .get(0);
    }

    public NodeBuilder cpu(String quantity) {
        return resource("cpu", quantity);
    }

    public NodeBuilder memory(String quantity) {
        return resource("memory", quantity);
    }

    public NodeBuilder pods(int count) {
        return resource("pods", Integer.toString(count));
    }

    /** Sets both capacity and allocatable. */
    public NodeBuilder resource(String name, String quantity) {
        node.withObject("/status/capacity").put(name, quantity);
        node.withObject("/status/allocatable").put(name, quantity);
        return this;
    }

    public NodeBuilder zone(String zone) {
        return label(Node.ZONE, zone);
    }

    public NodeBuilder role(String role) {
        return label(Node.ROLE_PREFIX + role, "");
    }

    public NodeBuilder label(String key, String value) {
        node.withObject("/metadata/labels").put(key, value);
        return this;
    }

    public NodeBuilder taint(String key, String value, String effect) {
        node.withArray("/spec/taints")
                .addObject()
                .put("key", key)
                .put("value", value)
                .put("effect", effect);
        return this;
    }

    /** Unschedulable, with the taint that goes with it. */
    public NodeBuilder cordoned() {
        node.withObject("/spec").put("unschedulable", true);
        return taint(Taint.CORDON.key(), "", Taint.NO_SCHEDULE);
    }

    /** Not Ready, with the taint that goes with it. */
    public NodeBuilder notReady() {
        return ready("False").taint("node.kubernetes.io/not-ready", "", Taint.NO_SCHEDULE);
    }

    public NodeBuilder version(String kubeletVersion) {
        node.withObject("/status/nodeInfo").put("kubeletVersion", kubeletVersion);
        return this;
    }

    public NodeBuilder image(String name, long bytes) {
        node.withArray("/status/images")
                .addObject()
                .put("sizeBytes", bytes)
                .putArray("names")
                .add(name);
        return this;
    }

    /** Merges YAML into the whole Node. */
    public NodeBuilder merge(String yaml) {
        Json.merge(node, yaml);
        return this;
    }

    private NodeBuilder ready(String status) {
        node.withObject("/status")
                .putArray("conditions")
                .addObject()
                .put("type", "Ready")
                .put("status", status);
        return this;
    }
}
