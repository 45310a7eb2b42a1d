---
apiVersion: v1
kind: Node
metadata:
  name: master-2
  uid: "78e51061-7311-48a3-82ce-6f447ed4d57b"
  creationTimestamp: "2026-03-02T08:00:00Z"
  labels:
    kubernetes.io/hostname: master-2
    topology.kubernetes.io/zone: zone-c
    node-role.kubernetes.io/master: ""
    node-role.kubernetes.io/worker: ""
spec: {}
status:
  capacity:
    cpu: "3500m"
    memory: "14500Mi"
    pods: "250"
  allocatable:
    cpu: "3500m"
    memory: "14500Mi"
    pods: "250"
  conditions:
  - type: Ready
    status: "True"
    lastHeartbeatTime: "2026-03-02T09:30:00Z"
  nodeInfo:
    kubeletVersion: v1.34.3
