---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  uid: "9b810e76-6ec9-4286-a3ca-828dd5f4b3b2"
  creationTimestamp: "2026-03-02T08:00:00Z"
  labels:
    kubernetes.io/hostname: worker-2
    topology.kubernetes.io/zone: zone-c
    node-role.kubernetes.io/worker: ""
spec: {}
status:
  capacity:
    cpu: "7500m"
    memory: "31000Mi"
    pods: "250"
  allocatable:
    cpu: "7500m"
    memory: "31000Mi"
    pods: "250"
  conditions:
  - type: Ready
    status: "True"
    lastHeartbeatTime: "2026-03-02T09:30:00Z"
  nodeInfo:
    kubeletVersion: v1.34.3
