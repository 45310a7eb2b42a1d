---
apiVersion: v1
kind: PodList
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: apiserver-b8k2hwxhd8-4ddbs
    namespace: openshift-apiserver
    uid: "47fc816a-c16e-4284-810f-aa4003ba33db"
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: apiserver
      pod-template-hash: b8k2hwxhd8
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: apiserver-b8k2hwxhd8
      uid: d77c96c0-084f-4dd6-815a-f341ee52bdb6
      controller: true
  spec:
    containers:
    - name: apiserver
      image: "example.com/apiserver:1"
      resources:
        requests:
          cpu: "600m"
          memory: "1Gi"
    nodeSelector:
      node-role.kubernetes.io/master: ""
    tolerations:
    - key: node-role.kubernetes.io/master
      operator: Exists
      effect: NoSchedule
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchLabels:
              app: apiserver
          topologyKey: kubernetes.io/hostname
    nodeName: master-1
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
- apiVersion: v1
  kind: Pod
  metadata:
    name: apiserver-b8k2hwxhd8-klf8z
    namespace: openshift-apiserver
    uid: "11cbc288-4a50-42dc-982c-18c92f429ce5"
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: apiserver
      pod-template-hash: b8k2hwxhd8
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: apiserver-b8k2hwxhd8
      uid: d77c96c0-084f-4dd6-815a-f341ee52bdb6
      controller: true
  spec:
    containers:
    - name: apiserver
      image: "example.com/apiserver:1"
      resources:
        requests:
          cpu: "600m"
          memory: "1Gi"
    nodeSelector:
      node-role.kubernetes.io/master: ""
    tolerations:
    - key: node-role.kubernetes.io/master
      operator: Exists
      effect: NoSchedule
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchLabels:
              app: apiserver
          topologyKey: kubernetes.io/hostname
    nodeName: master-2
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
- apiVersion: v1
  kind: Pod
  metadata:
    name: apiserver-b8k2hwxhd8-hhlvh
    namespace: openshift-apiserver
    uid: b62ac1fe-a5f0-4e63-85dd-b87da81aa40a
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: apiserver
      pod-template-hash: b8k2hwxhd8
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: apiserver-b8k2hwxhd8
      uid: d77c96c0-084f-4dd6-815a-f341ee52bdb6
      controller: true
  spec:
    containers:
    - name: apiserver
      image: "example.com/apiserver:1"
      resources:
        requests:
          cpu: "600m"
          memory: "1Gi"
    nodeSelector:
      node-role.kubernetes.io/master: ""
    tolerations:
    - key: node-role.kubernetes.io/master
      operator: Exists
      effect: NoSchedule
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchLabels:
              app: apiserver
          topologyKey: kubernetes.io/hostname
  status:
    phase: Pending
    conditions:
    - type: PodScheduled
      status: "False"
      reason: Unschedulable
      message: "0/7 nodes are available: 1 Insufficient cpu, 2 node(s) didn't match pod anti-affinity rules, 4 node(s) didn't match Pod's node affinity/selector."
      lastTransitionTime: "2026-03-02T08:00:00Z"
