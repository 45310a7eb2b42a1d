---
apiVersion: v1
kind: PodList
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-master-0
    namespace: openshift-etcd
    uid: "1a2b8f1f-f1fd-42a2-9755-d4c13a902931"
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: etcd
    ownerReferences:
    - apiVersion: v1
      kind: Node
      name: master-0
      uid: cd613e30-d8f1-4adf-91b7-584a2265b1f5
      controller: true
    annotations:
      kubernetes.io/config.mirror: nbbb2wbq4jr6
  spec:
    containers:
    - name: etcd
      image: "example.com/etcd:1"
      resources:
        requests:
          cpu: "400m"
          memory: "930Mi"
    priorityClassName: system-node-critical
    priority: 2000001000
    nodeName: master-0
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-master-1
    namespace: openshift-etcd
    uid: c381e88f-38c0-48fd-8712-b8bc076f3787
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: etcd
    ownerReferences:
    - apiVersion: v1
      kind: Node
      name: master-1
      uid: "1e2feb89-414c-443c-9027-c4d1c386bbc4"
      controller: true
    annotations:
      kubernetes.io/config.mirror: stwkpk4k7smb
  spec:
    containers:
    - name: etcd
      image: "example.com/etcd:1"
      resources:
        requests:
          cpu: "400m"
          memory: "930Mi"
    priorityClassName: system-node-critical
    priority: 2000001000
    nodeName: master-1
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
- apiVersion: v1
  kind: Pod
  metadata:
    name: etcd-master-2
    namespace: openshift-etcd
    uid: "8e73ca47-ea90-48f0-966b-829e6a8ac4ba"
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: etcd
    ownerReferences:
    - apiVersion: v1
      kind: Node
      name: master-2
      uid: "78e51061-7311-48a3-82ce-6f447ed4d57b"
      controller: true
    annotations:
      kubernetes.io/config.mirror: "2fh26mf6n65v"
  spec:
    containers:
    - name: etcd
      image: "example.com/etcd:1"
      resources:
        requests:
          cpu: "400m"
          memory: "930Mi"
    priorityClassName: system-node-critical
    priority: 2000001000
    nodeName: master-2
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
