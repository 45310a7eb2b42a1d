---
apiVersion: v1
kind: Node
metadata:
  name: master-0
  uid: cd613e30-d8f1-4adf-91b7-584a2265b1f5
  creationTimestamp: "2026-03-02T08:00:00Z"
  labels:
    kubernetes.io/hostname: master-0
    topology.kubernetes.io/zone: zone-a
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
