package io.skewctl.core.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.skewctl.core.bench.Layout.Host;
import io.skewctl.core.bench.Layout.Pool;
import io.skewctl.core.bench.Layout.Rule;
import io.skewctl.core.bench.Layout.Workload;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/** Streams a {@link Layout} as {@code kubectl get -o json} would print it. */
final class Generator {
    private static final String NAME_LETTERS = "bcdfghjklmnpqrstvwxz2456789";
    private static final int WORKLOADS_A_NAMESPACE = 25;

    private final Layout layout;
    private final Writer out;
    private final Random random = new Random(1);
    private final Map<List<Object>, Template> templates = new HashMap<>();
    private final Map<Workload, Map<String, Object>> facts = new LinkedHashMap<>();
    private String separator = "";

    private Generator(Layout layout, Writer out) {
        this.layout = layout;
        this.out = out;
        layout.workloads.forEach(workload -> facts.put(workload, describe(workload, facts.size())));
    }

    static void write(Layout layout, Path file) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            new Generator(layout, out).writeList();
        }
    }

    private Map<String, Object> describe(Workload workload, int number) {
        int replicas = workload.isPending() ? 1 : workload.hosts.size();
        int spare = (replicas + 3) / 4;
        Map<String, Object> values = new HashMap<>(Map.of(
                "app",
                workload.name,
                "namespace",
                workload.rule == Rule.DAEMON
                        ? "kube-system"
                        : String.format(Locale.ROOT, "shop-%03d", number / WORKLOADS_A_NAMESPACE),
                "pool",
                workload.pool.name(),
                "cpu",
                workload.cpu,
                "memory",
                workload.memory,
                "replicas",
                replicas,
                "spare",
                spare,
                "needed",
                replicas - spare));
        values.put("hash", letters(9));
        values.put("digest", digest());
        values.put("imageBytes", (20 + random.nextInt(300)) * 1_000_000);
        values.put(
                "hasBudget",
                workload.rule != Rule.DAEMON
                        && !workload.isPending()
                        && layout.shape != Layout.Shape.OWN_SIZES
                        && number % 2 == 0);
        return values;
    }

    private void writeList() throws IOException {
        out.write("{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n");
        Template image = new Template(Template.parts("nodeImage"), 5);
        for (Host host : layout.hosts.stream()
                .sorted(Comparator.comparing(Generator::name))
                .toList()) {
            writeNode(host, image);
        }
        if (!layout.shape.claims().isEmpty()) {
            writeItem(item(Template.parts("storageClass")), Map.of());
            Template csiNode = item(Template.parts("csiNode"));
            for (Host host : layout.hosts) {
                writeItem(csiNode, Map.of("name", name(host)));
            }
        }
        Template namespace = item(Template.parts("namespace"));
        for (Object name : facts.values().stream()
                .map(values -> values.get("namespace"))
                .distinct()
                .toList()) {
            writeItem(namespace, Map.of("name", name));
        }
        for (Workload workload : layout.workloads) {
            writeWorkload(workload, requireNonNull(facts.get(workload)));
        }
        for (Pool pool : layout.pools) {
            if (pool.karpenter()) {
                ObjectNode object = Template.parts("nodePool");
                taint(object.withObject("/spec/template/spec"), pool);
                if (layout.shape.isOpenPool()) {
                    // The first requirement is the architecture.
                    object.withArray("/spec/template/spec/requirements").remove(0);
                }
                writeItem(item(object), Map.of("pool", pool.name(), "budget", pool.dedicated() ? "100%" : "10%"));
            }
        }
        out.write(
                "\n    ],\n    \"kind\": \"List\",\n    \"metadata\": {\n        \"resourceVersion\": \"\"\n    }\n}\n");
    }

    private void writeNode(Host host, Template image) throws IOException {
        Pool pool = host.pool();
        Layout.Type type = pool.type();
        ObjectNode node = Template.parts("node", pool.karpenter() ? "karpenterNode" : "groupNode");
        taint(node.withObject("/spec"), pool);
        node.withArray("/status/images").add("#{images}");
        // The kubelet reports 50 images at most.
        String images = host.pods().stream()
                .distinct()
                .limit(50)
                .map(pod -> image.fill(requireNonNull(facts.get(pod))))
                .collect(Collectors.joining(",\n"));
        Map<String, Object> values = new HashMap<>(Map.of(
                "type",
                type.name(),
                "arch",
                type.arch(),
                "cores",
                type.cores(),
                "gibibytes",
                type.gibibytes(),
                "slots",
                type.slots(),
                "cpu",
                type.cpu(),
                "memory",
                type.memory()));
        values.putAll(Map.of(
                "name",
                name(host),
                "pool",
                pool.name(),
                "zone",
                zone(host),
                "hostIP",
                address(host),
                "images",
                images.stripLeading()));
        writeItem(item(node), values);
    }

    private static void taint(ObjectNode spec, Pool pool) throws IOException {
        if (pool.dedicated()) {
            Template.merge(spec, "tainted");
        }
    }

    private void writeWorkload(Workload workload, Map<String, Object> values) throws IOException {
        boolean daemon = workload.rule == Rule.DAEMON;
        List<String> owners = daemon
                ? List.of("daemonSet")
                : isStateful(workload) ? List.of("statefulSet") : List.of("deployment", "replicaSet");
        for (String kind : owners) {
            values.put("ownerUid", writeItem(template(kind, workload), values));
        }
        if (!daemon) {
            writeItem(template("service", workload), values);
        }
        if (Boolean.TRUE.equals(values.get("hasBudget"))) {
            writeItem(template("budget", workload), values);
        }
        Template pod = template("pod", workload);
        if (workload.isPending()) {
            values.putAll(Map.of("suffix", letters(5), "token", letters(5)));
            writeItem(pod, values);
        }
        Set<String> suffixes = new TreeSet<>();
        while (suffixes.size() < workload.hosts.size()) {
            suffixes.add(letters(5));
        }
        Iterator<String> suffix = suffixes.iterator();
        int ordinal = 0;
        for (Host host : workload.hosts) {
            if (isStateful(workload)) {
                values.putAll(Map.of("ordinal", ordinal, "zone", zone(host), "node", name(host)));
                for (String claim : layout.shape.claims()) {
                    values.put("claim", claim + "-" + workload.name + "-" + ordinal);
                    writeItem(template("claim", workload), values);
                    writeItem(template("volume", workload), values);
                    writeItem(template("attachment", workload), values);
                }
                ordinal++;
            }
            values.putAll(Map.of(
                    "suffix",
                    suffix.next(),
                    "token",
                    letters(5),
                    "container",
                    digest(),
                    "node",
                    name(host),
                    "hostIP",
                    address(host),
                    "podIP",
                    address(random.nextInt(1 << 24))));
            writeItem(pod, values);
        }
    }

    private boolean isStateful(Workload workload) {
        return !layout.shape.claims().isEmpty() && workload.rule != Rule.DAEMON;
    }

    private Template template(String kind, Workload workload) throws IOException {
        List<Object> key = List.of(kind, workload.rule, workload.pool, workload.isPending());
        Template template = templates.get(key);
        if (template == null) {
            ObjectNode object = Template.parts(kind);
            if (kind.equals("pod")) {
                addPodSpec(object.withObject("/spec"), workload);
                object.withArray("/spec/containers/0/volumeMounts").add(Template.parts("tokenMount"));
                Template.merge(
                        object,
                        workload.rule == Rule.DAEMON
                                ? "daemonPod"
                                : isStateful(workload) ? "statefulPod" : "replicaPod");
                Template.merge(object, workload.isPending() ? "pendingPod" : "runningPod");
                if (workload.isPending() && layout.shape == Layout.Shape.PREEMPTING) {
                    object.withObject("/spec").put("priority", 1000);
                }
            } else if (object.path("spec").has("template")) {
                addPodSpec(object.withObject("/spec/template/spec"), workload);
            }
            if (isStateful(workload) && layout.shape.claims().contains("log")) {
                switch (kind) {
                    case "pod" -> Template.merge(object, "logVolume");
                    case "statefulSet" -> Template.merge(object, "logTemplate");
                    default -> {}
                }
            }
            template = item(object);
            templates.put(key, template);
        }
        return template;
    }

    private static void addPodSpec(ObjectNode spec, Workload workload) throws IOException {
        Template.merge(spec, "podSpec");
        if (workload.rule != Rule.NONE) {
            Template.merge(spec, workload.rule.name().toLowerCase(Locale.ROOT));
        }
        if (workload.rule != Rule.DAEMON && workload.pool.karpenter()) {
            Template.merge(spec, "pooled");
        }
        if (workload.pool.dedicated()) {
            Template.merge(spec, "dedicated");
        }
    }

    private static Template item(ObjectNode object) throws IOException {
        return new Template(Template.merge(object, "everyObject"), 2);
    }

    /** Returns the UID that it gave the object. */
    private UUID writeItem(Template template, Map<String, Object> values) throws IOException {
        UUID uid = new UUID(random.nextLong(), random.nextLong());
        Map<String, Object> all = new HashMap<>(values);
        all.put("uid", uid);
        out.append(separator).append(template.fill(all));
        separator = ",\n";
        return uid;
    }

    private static String zone(Host host) {
        return "us-east-1" + "abc".charAt(host.zone());
    }

    private static String name(Host host) {
        return "ip-" + address(host).replace('.', '-') + ".ec2.internal";
    }

    /** Scrambled, since a real node's name says nothing of its pool. */
    private static String address(Host host) {
        return address((host.number() * 10_368_889) & 0xffffff);
    }

    private static String address(int number) {
        return "10." + (number >> 16) + "." + ((number >> 8) & 255) + "." + (number & 255);
    }

    private String letters(int count) {
        StringBuilder text = new StringBuilder();
        random.ints(count, 0, NAME_LETTERS.length()).forEach(i -> text.append(NAME_LETTERS.charAt(i)));
        return text.toString();
    }

    private String digest() {
        byte[] bytes = new byte[32];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
