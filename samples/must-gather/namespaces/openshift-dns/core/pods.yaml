---
apiVersion: v1
kind: PodList
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-resolver-xq2hh
    namespace: openshift-dns
    uid: "0326324d-fb69-4ffb-ba18-90c78092b4d4"
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: node-resolver
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: node-resolver
      uid: "97dae38d-9d64-4c25-bbb2-30bbd92a4aa2"
      controller: true
  spec:
    containers:
    - name: node-resolver
      image: "example.com/node-resolver:1"
      resources:
        requests:
          cpu: "25m"
          memory: "100Mi"
    tolerations:
    - operator: Exists
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - master-0
    nodeName: master-0
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-resolver-7jwwk
    namespace: openshift-dns
    uid: f3d4e711-5804-4922-8386-8a29678a5aa3
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: node-resolver
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: node-resolver
      uid: "97dae38d-9d64-4c25-bbb2-30bbd92a4aa2"
      controller: true
  spec:
    containers:
    - name: node-resolver
      image: "example.com/node-resolver:1"
      resources:
        requests:
          cpu: "25m"
          memory: "100Mi"
    tolerations:
    - operator: Exists
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - master-1
    nodeName: master-1
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-resolver-xpsl4
    namespace: openshift-dns
    uid: bab9f87f-f505-4285-9be3-cecb8c497c68
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: node-resolver
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: node-resolver
      uid: "97dae38d-9d64-4c25-bbb2-30bbd92a4aa2"
      controller: true
  spec:
    containers:
    - name: node-resolver
      image: "example.com/node-resolver:1"
      resources:
        requests:
          cpu: "25m"
          memory: "100Mi"
    tolerations:
    - operator: Exists
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - master-2
    nodeName: master-2
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-resolver-bq896
    namespace: openshift-dns
    uid: "84c81999-2116-4d8f-8f23-cae883333218"
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: node-resolver
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: node-resolver
      uid: "97dae38d-9d64-4c25-bbb2-30bbd92a4aa2"
      controller: true
  spec:
    containers:
    - name: node-resolver
      image: "example.com/node-resolver:1"
      resources:
        requests:
          cpu: "25m"
          memory: "100Mi"
    tolerations:
    - operator: Exists
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - worker-0
    nodeName: worker-0
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-resolver-7wjrc
    namespace: openshift-dns
    uid: "91eb79fa-5d5f-476c-9eb8-fc4c7b297d0b"
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: node-resolver
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: node-resolver
      uid: "97dae38d-9d64-4c25-bbb2-30bbd92a4aa2"
      controller: true
  spec:
    containers:
    - name: node-resolver
      image: "example.com/node-resolver:1"
      resources:
        requests:
          cpu: "25m"
          memory: "100Mi"
    tolerations:
    - operator: Exists
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - worker-1
    nodeName: worker-1
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-resolver-wjvrt
    namespace: openshift-dns
    uid: "58989008-6a17-49af-9b56-9643d037cdff"
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: node-resolver
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: node-resolver
      uid: "97dae38d-9d64-4c25-bbb2-30bbd92a4aa2"
      controller: true
  spec:
    containers:
    - name: node-resolver
      image: "example.com/node-resolver:1"
      resources:
        requests:
          cpu: "25m"
          memory: "100Mi"
    tolerations:
    - operator: Exists
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - worker-2
    nodeName: worker-2
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-resolver-bwwz8
    namespace: openshift-dns
    uid: "99901c04-7549-4bc3-94c5-6c9a9cc9af4e"
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: node-resolver
    ownerReferences:
    - apiVersion: apps/v1
      kind: DaemonSet
      name: node-resolver
      uid: "97dae38d-9d64-4c25-bbb2-30bbd92a4aa2"
      controller: true
  spec:
    containers:
    - name: node-resolver
      image: "example.com/node-resolver:1"
      resources:
        requests:
          cpu: "25m"
          memory: "100Mi"
    tolerations:
    - operator: Exists
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - worker-3
    nodeName: worker-3
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
