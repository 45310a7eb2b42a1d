package io.skewctl.core.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What is known of the operators, meshes and agents that act on pods. A row here and a test add one.
 *
 * @param statelessOwners as {@code Kind.group}: its controllers that recreate a pod anywhere, as a ReplicaSet does
 * @param injectedVolumes the emptyDirs that it adds to pods for its own sockets, certificates and files; {@code *} is any text
 * @param onCordon what it does to some of its pods as soon as their node is cordoned
 * @param unmarkedWorkloads as {@code namespace/name}: what it manages without an owner reference to show it
 * @param zeroBudgets the PodDisruptionBudgets that it keeps at zero on purpose
 */
public record Operator(
        String name,
        List<String> statelessOwners,
        List<String> injectedVolumes,
        List<Reaction> onCordon,
        List<String> unmarkedWorkloads,
        List<ZeroBudget> zeroBudgets) {
    public static final List<Operator> KNOWN = List.of(
            injecting(
                    "Istio",
                    "istio-data",
                    "istio-envoy",
                    "istio-ca-crl",
                    "workload-socket",
                    "workload-certs",
                    "credential-socket"),
            injecting("Linkerd", "linkerd-proxy-init-xtables-lock", "linkerd-identity-end-entity"),
            injecting("Consul", "consul-connect-inject-data"),
            injecting("Kuma", "kuma-sidecar-tmp", "kuma-init-tmp"),
            injecting("Vault Agent", "vault-secrets", "vault-secrets-custom-*", "home-init", "home-sidecar"),
            injecting("OpenTelemetry Operator", "opentelemetry-auto-instrumentation*"),
            new Operator("OpenKruise", List.of("CloneSet.apps.kruise.io"), List.of(), List.of(), List.of(), List.of()),
            new Operator(
                    "CloudNativePG",
                    List.of(),
                    List.of(),
                    List.of(new Reaction(
                            LabelSelector.of(Map.of("cnpg.io/instanceRole", "primary")),
                            "makes a replica the primary, which drops open connections")),
                    List.of(),
                    List.of(
                            new ZeroBudget(
                                    pod -> "primary".equals(pod.labels().get("cnpg.io/instanceRole")),
                                    Needs.READY_REPLICA,
                                    "makes a replica the primary as soon as the node is cordoned",
                                    "has no Ready replica on another node to make the primary",
                                    "Have a second instance Ready on another node. To accept downtime instead, set enablePDB: false in the Cluster."))),
            new Operator(
                    "Longhorn",
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(
                            "longhorn-system/csi-attacher",
                            "longhorn-system/csi-provisioner",
                            "longhorn-system/csi-resizer",
                            "longhorn-system/csi-snapshotter"),
                    List.of(new ZeroBudget(
                            pod -> isControlledBy(pod, "InstanceManager", "longhorn.io"),
                            Needs.ANOTHER_NODE,
                            "deletes the budget once the node's volumes are safe",
                            "has no other node to keep the volumes safe on",
                            "Add a node for the volumes' replicas, or see Longhorn's node drain policy."))),
            keeping(
                    "KubeVirt",
                    new ZeroBudget(
                            VirtualMachine::runsIn,
                            Needs.MIGRATION_TARGET,
                            "migrates the virtual machine during a drain, if the machine is LiveMigratable",
                            "has no other node to migrate the virtual machine to",
                            "Add a node that the virtual machine can run on, or stop the machine first.")),
            keeping(
                    "Rook",
                    new ZeroBudget(
                            pod -> "rook-ceph-osd".equals(pod.labels().get("app")),
                            Needs.NOTHING,
                            "lets one failure domain go down at a time, and the next once Ceph has recovered",
                            "",
                            "")),
            keeping(
                    "Strimzi",
                    new ZeroBudget(
                            pod -> isControlledBy(pod, "StrimziPodSet", "core.strimzi.io"),
                            Needs.DRAIN_CLEANER,
                            "restarts the pod itself when its Drain Cleaner sees the eviction",
                            "moves such a pod only with its Drain Cleaner, which is not Ready in this snapshot",
                            "Run the Drain Cleaner, or raise maxUnavailable in the podDisruptionBudget template of the Strimzi resource.")));

    /** By operator, as {@code Kind.group}: custom resources for which it makes or scales pods, whatever their fields. */
    private static final List<Map.Entry<String, String>> POD_MAKERS = List.of(
            Map.entry("Argo CD", "Application.argoproj.io ApplicationSet.argoproj.io ArgoCD.argoproj.io"),
            Map.entry("Argo Workflows", "Workflow.argoproj.io CronWorkflow.argoproj.io"),
            Map.entry("CloudNativePG", "Cluster.postgresql.cnpg.io Pooler.postgresql.cnpg.io"),
            Map.entry(
                    "ECK",
                    "Elasticsearch.elasticsearch.k8s.elastic.co Kibana.kibana.k8s.elastic.co Beat.beat.k8s.elastic.co"
                            + " Agent.agent.k8s.elastic.co Logstash.logstash.k8s.elastic.co"),
            Map.entry("Flux", "HelmRelease.helm.toolkit.fluxcd.io Kustomization.kustomize.toolkit.fluxcd.io"),
            Map.entry("Grafana Operator", "Grafana.grafana.integreatly.org"),
            Map.entry("Helm Controller", "HelmChart.helm.cattle.io"),
            Map.entry("Istio", "IstioOperator.install.istio.io"),
            Map.entry("KEDA", "ScaledObject.keda.sh ScaledJob.keda.sh"),
            Map.entry("Knative", "Service.serving.knative.dev Configuration.serving.knative.dev"),
            Map.entry("KServe", "InferenceService.serving.kserve.io"),
            Map.entry("KubeVirt", "VirtualMachine.kubevirt.io VirtualMachineInstance.kubevirt.io"),
            Map.entry("MongoDB Operator", "MongoDBCommunity.mongodbcommunity.mongodb.com"),
            Map.entry("OLM", "Subscription.operators.coreos.com CatalogSource.operators.coreos.com"),
            Map.entry("OpenTelemetry Operator", "OpenTelemetryCollector.opentelemetry.io"),
            Map.entry(
                    "Postgres Operator", "postgresql.acid.zalan.do PostgresCluster.postgres-operator.crunchydata.com"),
            Map.entry(
                    "Prometheus Operator",
                    "Prometheus.monitoring.coreos.com PrometheusAgent.monitoring.coreos.com"
                            + " Alertmanager.monitoring.coreos.com ThanosRuler.monitoring.coreos.com"),
            Map.entry("RabbitMQ Operator", "RabbitmqCluster.rabbitmq.com"),
            Map.entry("Rook", "CephCluster.ceph.rook.io CephFilesystem.ceph.rook.io CephObjectStore.ceph.rook.io"),
            Map.entry("Spark Operator", "SparkApplication.sparkoperator.k8s.io"),
            Map.entry(
                    "Strimzi",
                    "Kafka.kafka.strimzi.io KafkaNodePool.kafka.strimzi.io KafkaConnect.kafka.strimzi.io"
                            + " KafkaMirrorMaker2.kafka.strimzi.io KafkaBridge.kafka.strimzi.io"),
            Map.entry("Tekton", "TaskRun.tekton.dev PipelineRun.tekton.dev"));

    /** The operator that makes or scales pods for a custom resource of this {@code Kind.group}. */
    public static Optional<String> actingOn(String type) {
        return POD_MAKERS.stream()
                .filter(row -> List.of(row.getValue().split(" ", -1)).contains(type))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** What an operator must have to let a drain through. */
    enum Needs {
        NOTHING,
        READY_REPLICA,
        ANOTHER_NODE,
        MIGRATION_TARGET,
        DRAIN_CLEANER
    }

    /**
     * A budget on the given pods. {@link OperatorBudget} applies it to a snapshot.
     *
     * @param lifting what the operator does about a drain, as a clause that follows its name
     * @param stuck the same, when it lacks what it needs
     * @param cure what to do then
     */
    record ZeroBudget(Predicate<Pod> pods, Needs needs, String lifting, String stuck, String cure) {}

    /** Who would undo an edit to the pod's workload, such as {@code OpenShift} or {@code the operator of Prometheus k8s}. */
    public static Optional<String> managerOf(Pod pod, Snapshot snapshot) {
        Owner workload = snapshot.workloadOf(pod);
        for (Operator operator : KNOWN) {
            if (operator.unmarkedWorkloads().contains(workload.namespace() + "/" + workload.name())
                    || operator.zeroBudgets().stream()
                            .anyMatch(budget -> budget.pods().test(pod))) {
                return Optional.of(operator.name());
            }
        }
        if (snapshot.settings().openShift() && pod.namespace().startsWith("openshift-")) {
            return Optional.of("OpenShift");
        }
        Controller controller = snapshot.controllers().get(workload);
        Owner top = controller == null || controller.controller() == null ? workload : controller.controller();
        return top.is(top.kind()) || WorkloadKind.of(top) != null
                ? Optional.empty()
                : Optional.of("the operator of " + top.kind() + " " + top.name());
    }

    /** Whether an operator makes the pod again though it has no controller, as OLM does for a CatalogSource. */
    public static boolean recreates(Pod pod) {
        return !pod.labels().getOrDefault("olm.catalogSource", "").isEmpty();
    }

    private static boolean isControlledBy(Pod pod, String kind, String group) {
        Owner owner = pod.controller();
        return owner != null && owner.kind().equals(kind) && owner.group().equals(group);
    }

    private static Operator keeping(String name, ZeroBudget budget) {
        return new Operator(name, List.of(), List.of(), List.of(), List.of(), List.of(budget));
    }

    /** What an operator does about the selected pods, as a clause that follows its name. */
    public record Reaction(LabelSelector pods, String what) {}

    public static Optional<String> reactionToCordon(Pod pod) {
        return KNOWN.stream()
                .flatMap(operator -> operator.onCordon().stream()
                        .filter(reaction -> reaction.pods().matches(pod.labels()))
                        .map(reaction -> operator.name() + " " + reaction.what()))
                .findFirst();
    }

    private static Operator injecting(String name, String... volumes) {
        return new Operator(name, List.of(), List.of(volumes), List.of(), List.of(), List.of());
    }
}
