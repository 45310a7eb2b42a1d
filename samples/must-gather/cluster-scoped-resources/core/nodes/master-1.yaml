---
apiVersion: v1
kind: Node
metadata:
  name: master-1
  uid: "1e2feb89-414c-443c-9027-c4d1c386bbc4"
  creationTimestamp: "2026-03-02T08:00:00Z"
  labels:
    kubernetes.io/hostname: master-1
    topology.kubernetes.io/zone: zone-b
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
