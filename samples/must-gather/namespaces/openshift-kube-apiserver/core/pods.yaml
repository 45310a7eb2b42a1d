---
apiVersion: v1
kind: PodList
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: kube-apiserver-master-0
    namespace: openshift-kube-apiserver
    uid: "81f9c1f6-6c0f-4459-b79b-17aeefba91fc"
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: kube-apiserver
    ownerReferences:
    - apiVersion: v1
      kind: Node
      name: master-0
      uid: cd613e30-d8f1-4adf-91b7-584a2265b1f5
      controller: true
    annotations:
      kubernetes.io/config.mirror: "94jmmxtvqxct"
  spec:
    containers:
    - name: kube-apiserver
      image: "example.com/kube-apiserver:1"
      resources:
        requests:
          cpu: "290m"
          memory: "1224Mi"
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
    name: kube-apiserver-master-1
    namespace: openshift-kube-apiserver
    uid: "677f6cbd-cc22-4f58-be65-21cc3e2434e3"
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: kube-apiserver
    ownerReferences:
    - apiVersion: v1
      kind: Node
      name: master-1
      uid: "1e2feb89-414c-443c-9027-c4d1c386bbc4"
      controller: true
    annotations:
      kubernetes.io/config.mirror: r4hpw5746pds
  spec:
    containers:
    - name: kube-apiserver
      image: "example.com/kube-apiserver:1"
      resources:
        requests:
          cpu: "290m"
          memory: "1224Mi"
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
    name: kube-apiserver-master-2
    namespace: openshift-kube-apiserver
    uid: c74803e3-1ba1-4215-8228-3d15a9ec0806
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: kube-apiserver
    ownerReferences:
    - apiVersion: v1
      kind: Node
      name: master-2
      uid: "78e51061-7311-48a3-82ce-6f447ed4d57b"
      controller: true
    annotations:
      kubernetes.io/config.mirror: hv9qpt6btcm5
  spec:
    containers:
    - name: kube-apiserver
      image: "example.com/kube-apiserver:1"
      resources:
        requests:
          cpu: "290m"
          memory: "1224Mi"
    priorityClassName: system-node-critical
    priority: 2000001000
    nodeName: master-2
  status:
    phase: Running
    conditions:
    - type: Ready
      status: "True"
