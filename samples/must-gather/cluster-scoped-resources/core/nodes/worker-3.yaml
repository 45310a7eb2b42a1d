---
apiVersion: v1
kind: Node
metadata:
  name: worker-3
  uid: b2221a58-008a-45a6-8464-7159c324c985
  creationTimestamp: "2026-03-02T08:00:00Z"
  labels:
    kubernetes.io/hostname: worker-3
    topology.kubernetes.io/zone: zone-a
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
