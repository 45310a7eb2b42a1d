---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  uid: e4b06ce6-0741-47a8-bce4-2c8218072e8c
  creationTimestamp: "2026-03-02T08:00:00Z"
  labels:
    kubernetes.io/hostname: worker-1
    topology.kubernetes.io/zone: zone-b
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
