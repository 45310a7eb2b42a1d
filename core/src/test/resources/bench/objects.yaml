# What the generator builds its objects from. ${name} stands for text, and a whole value "#{name}" for a number.

namespace:
  apiVersion: v1
  kind: Namespace
  metadata:
    name: ${name}
    labels: {kubernetes.io/metadata.name: "${name}"}
  status: {phase: Active}

node:
  apiVersion: v1
  kind: Node
  metadata:
    name: ${name}
    annotations: {volumes.kubernetes.io/controller-managed-attach-detach: "true"}
    labels:
      kubernetes.io/arch: ${arch}
      kubernetes.io/hostname: ${name}
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: ${type}
      topology.kubernetes.io/region: us-east-1
      topology.kubernetes.io/zone: ${zone}
  spec: {providerID: "aws:///${zone}/i-${uid}"}
  status:
    addresses: [{type: InternalIP, address: "${hostIP}"}, {type: Hostname, address: "${name}"}]
    capacity: {cpu: "${cores}", memory: "${gibibytes}Gi", pods: "${slots}", ephemeral-storage: 100Gi}
    allocatable: {cpu: "${cpu}m", memory: "${memory}Mi", pods: "${slots}", ephemeral-storage: 89Gi}
    conditions:
      - {type: MemoryPressure, status: "False", reason: KubeletHasSufficientMemory, lastHeartbeatTime: "2026-03-02T12:00:00Z"}
      - {type: DiskPressure, status: "False", reason: KubeletHasNoDiskPressure, lastHeartbeatTime: "2026-03-02T12:00:00Z"}
      - {type: PIDPressure, status: "False", reason: KubeletHasSufficientPID, lastHeartbeatTime: "2026-03-02T12:00:00Z"}
      - {type: Ready, status: "True", reason: KubeletReady, lastHeartbeatTime: "2026-03-02T12:00:00Z"}
    nodeInfo: {architecture: "${arch}", operatingSystem: linux, kubeletVersion: v1.34.1, containerRuntimeVersion: "containerd://2.1.4"}
nodeImage:
  names: ["registry.example.com/${app}@sha256:${digest}", "registry.example.com/${app}:1.4.2"]
  sizeBytes: "#{imageBytes}"
groupNode:
  metadata:
    labels: {eks.amazonaws.com/nodegroup: "${pool}", eks.amazonaws.com/capacityType: ON_DEMAND}
karpenterNode:
  metadata:
    labels: {karpenter.sh/nodepool: "${pool}", karpenter.sh/capacity-type: on-demand}
tainted:
  taints: [{key: dedicated, value: "${pool}", effect: NoSchedule}]

nodePool:
  apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata: {name: "${pool}"}
  spec:
    disruption: {budgets: [{nodes: "${budget}"}], consolidateAfter: 0s, consolidationPolicy: WhenEmptyOrUnderutilized}
    template:
      spec:
        nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
        requirements:
          - {key: kubernetes.io/arch, operator: In, values: [arm64]}
          - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}

deployment:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: "${app}", namespace: "${namespace}", generation: 1, labels: {app: "${app}"}}
  spec:
    replicas: "#{replicas}"
    selector: {matchLabels: {app: "${app}"}}
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
    template: {metadata: {labels: {app: "${app}"}}}
  status: {observedGeneration: 1, replicas: "#{replicas}", readyReplicas: "#{replicas}", updatedReplicas: "#{replicas}", availableReplicas: "#{replicas}"}

replicaSet:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: ${app}-${hash}
    namespace: ${namespace}
    generation: 1
    labels: {app: "${app}", pod-template-hash: "${hash}"}
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: "${app}", uid: "${ownerUid}", controller: true, blockOwnerDeletion: true}]
  spec:
    replicas: "#{replicas}"
    selector: {matchLabels: {app: "${app}", pod-template-hash: "${hash}"}}
    template: {metadata: {labels: {app: "${app}", pod-template-hash: "${hash}"}}}
  status: {observedGeneration: 1, replicas: "#{replicas}", readyReplicas: "#{replicas}", availableReplicas: "#{replicas}"}

daemonSet:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: "${app}", namespace: "${namespace}", generation: 1}
  spec:
    selector: {matchLabels: {app: "${app}"}}
    template: {metadata: {labels: {app: "${app}"}}}
  status: {observedGeneration: 1, desiredNumberScheduled: "#{replicas}", numberReady: "#{replicas}"}

service:
  apiVersion: v1
  kind: Service
  metadata: {name: "${app}", namespace: "${namespace}"}
  spec: {type: ClusterIP, selector: {app: "${app}"}, ports: [{port: 80, protocol: TCP, targetPort: http}]}

budget:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: "${app}", namespace: "${namespace}", generation: 1}
  spec: {maxUnavailable: 25%, selector: {matchLabels: {app: "${app}"}}}
  status: {observedGeneration: 1, expectedPods: "#{replicas}", currentHealthy: "#{replicas}", desiredHealthy: "#{needed}", disruptionsAllowed: "#{spare}"}

podSpec:
  containers:
    - name: app
      image: registry.example.com/${app}:1.4.2
      imagePullPolicy: IfNotPresent
      env:
        - {name: SERVICE_NAME, value: "${app}"}
        - {name: DATABASE_URL, value: "postgres://db.${namespace}.svc:5432/${app}"}
        - {name: POD_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
      ports: [{name: http, containerPort: 8080, protocol: TCP}]
      readinessProbe: {httpGet: {path: /ready, port: http, scheme: HTTP}, periodSeconds: 10, timeoutSeconds: 1, successThreshold: 1, failureThreshold: 3}
      livenessProbe: {httpGet: {path: /live, port: http, scheme: HTTP}, periodSeconds: 10, timeoutSeconds: 1, successThreshold: 1, failureThreshold: 3}
      resources:
        requests: {cpu: "${cpu}m", memory: "${memory}Mi"}
        limits: {memory: "${memory}Mi"}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts: [{name: config, mountPath: /etc/app}]
  volumes: [{name: config, configMap: {name: "${app}"}}]
  dnsPolicy: ClusterFirst
  restartPolicy: Always
  schedulerName: default-scheduler
  terminationGracePeriodSeconds: 30
spread:
  topologySpreadConstraints:
    - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: "${app}"}}}
    - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: "${app}"}}}
apart:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: "${app}"}}}
pooled:
  nodeSelector: {karpenter.sh/nodepool: "${pool}"}
dedicated:
  tolerations: [{key: dedicated, operator: Equal, value: "${pool}", effect: NoSchedule}]
daemon:
  tolerations: [{operator: Exists}]

pod:
  apiVersion: v1
  kind: Pod
  metadata:
    namespace: ${namespace}
    labels: {app: "${app}"}
  spec:
    priority: 0
    preemptionPolicy: PreemptLowerPriority
    enableServiceLinks: true
    serviceAccountName: default
    tolerations:
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
      - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    volumes:
      - name: kube-api-access-${token}
        projected:
          sources:
            - serviceAccountToken: {expirationSeconds: 3607, path: token}
            - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
pendingPod:
  status:
    phase: Pending
    qosClass: Burstable
    conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, lastTransitionTime: "2026-03-01T08:00:00Z"}]
runningPod:
  spec:
    nodeName: ${node}
  status:
    phase: Running
    qosClass: Burstable
    hostIP: ${hostIP}
    podIP: ${podIP}
    startTime: "2026-03-01T08:00:00Z"
    conditions:
      - {type: Initialized, status: "True", lastTransitionTime: "2026-03-01T08:00:00Z"}
      - {type: Ready, status: "True", lastTransitionTime: "2026-03-01T08:00:20Z"}
      - {type: ContainersReady, status: "True", lastTransitionTime: "2026-03-01T08:00:20Z"}
      - {type: PodScheduled, status: "True", lastTransitionTime: "2026-03-01T08:00:00Z"}
    containerStatuses:
      - name: app
        containerID: containerd://${container}
        image: registry.example.com/${app}:1.4.2
        imageID: registry.example.com/${app}@sha256:${digest}
        ready: true
        restartCount: 0
        state: {running: {startedAt: "2026-03-01T08:00:05Z"}}
tokenMount: {name: "kube-api-access-${token}", mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
replicaPod:
  metadata:
    name: ${app}-${hash}-${suffix}
    generateName: ${app}-${hash}-
    labels: {pod-template-hash: "${hash}"}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: "${app}-${hash}", uid: "${ownerUid}", controller: true}]
daemonPod:
  metadata:
    name: ${app}-${suffix}
    generateName: ${app}-
    ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: "${app}", uid: "${ownerUid}", controller: true}]
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: ["${node}"]}]}]

everyObject:
  metadata: {uid: "${uid}", resourceVersion: "48151623", creationTimestamp: "2026-03-01T08:00:00Z"}

statefulSet:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: "${app}", namespace: "${namespace}", generation: 1}
  spec:
    replicas: "#{replicas}"
    serviceName: ${app}
    selector: {matchLabels: {app: "${app}"}}
    template: {metadata: {labels: {app: "${app}"}}}
    volumeClaimTemplates:
      - metadata: {name: data}
        spec: {accessModes: [ReadWriteOnce], storageClassName: gp3, resources: {requests: {storage: 20Gi}}}
  status: {observedGeneration: 1, replicas: "#{replicas}", readyReplicas: "#{replicas}", updatedReplicas: "#{replicas}", availableReplicas: "#{replicas}"}
statefulPod:
  metadata:
    name: ${app}-${ordinal}
    generateName: ${app}-
    labels: {statefulset.kubernetes.io/pod-name: "${app}-${ordinal}", apps.kubernetes.io/pod-index: "${ordinal}"}
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: "${app}", uid: "${ownerUid}", controller: true}]
  spec:
    volumes: [{name: data, persistentVolumeClaim: {claimName: "data-${app}-${ordinal}"}}]
logTemplate:
  spec:
    volumeClaimTemplates:
      - metadata: {name: log}
        spec: {accessModes: [ReadWriteOnce], storageClassName: gp3, resources: {requests: {storage: 20Gi}}}
logVolume:
  spec:
    volumes: [{name: log, persistentVolumeClaim: {claimName: "log-${app}-${ordinal}"}}]
claim:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    name: ${claim}
    namespace: ${namespace}
    annotations: {pv.kubernetes.io/bind-completed: "yes"}
  spec: {accessModes: [ReadWriteOnce], storageClassName: gp3, volumeName: "pvc-${claim}", resources: {requests: {storage: 20Gi}}}
  status: {phase: Bound}
volume:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: "pvc-${claim}"}
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 20Gi}
    storageClassName: gp3
    claimRef: {namespace: "${namespace}", name: "${claim}"}
    csi: {driver: ebs.csi.aws.com, volumeHandle: "vol-${claim}"}
    nodeAffinity:
      required:
        nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: ["${zone}"]}]}]
  status: {phase: Bound}
attachment:
  apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata: {name: "csi-${claim}"}
  spec: {attacher: ebs.csi.aws.com, nodeName: "${node}", source: {persistentVolumeName: "pvc-${claim}"}}
  status: {attached: true}
storageClass:
  apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: gp3}
  provisioner: ebs.csi.aws.com
  volumeBindingMode: WaitForFirstConsumer
csiNode:
  apiVersion: storage.k8s.io/v1
  kind: CSINode
  metadata: {name: "${name}"}
  spec:
    drivers: [{name: ebs.csi.aws.com, nodeID: "${name}", allocatable: {count: 39}}]
