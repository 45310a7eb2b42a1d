apiVersion: v1
kind: List
skewctl: {version: 1, now: 2026-01-01T00:00:00Z, kinds: [Job], incomplete: {Job: cut}}
items:
- kind: Node
  metadata: {name: n1, uid: a, labels: &labels {zone: a}}
  spec: {taints: [{key: k, effect: NoSchedule}]}
  status: {allocatable: {cpu: 4, pods: 110}, conditions: [{type: Ready, status: "True"}], nodeInfo: {kubeletVersion: v1.34.0}}
- kind: Pod
  metadata: {name: p, labels: {<<: *labels}, ownerReferences: [{kind: ReplicaSet, name: r, controller: true}]}
  spec:
    nodeName: n1
    priority: 2e+09
    containers: [{name: c, resources: {requests: {cpu: 1, memory: 1Ei}}, ports: [{hostPort: 80}]}]
    volumes: [{name: v, emptyDir: {}}]
    topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, labelSelector: {matchExpressions: [{key: a, operator: Exists}]}}]
- {kind: Namespace, metadata: {name: default, annotations: {openshift.io/node-selector: "a=b,c=d"}}}
- {kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: 50%, selector: {}}}
- {kind: NodePool, metadata: {name: k}, spec: {disruption: {budgets: [{nodes: 1, duration: 1h, schedule: "@daily"}]}}}
