---
apiVersion: apps/v1
kind: DaemonSetList
items:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    name: node-resolver
    namespace: openshift-dns
    uid: "97dae38d-9d64-4c25-bbb2-30bbd92a4aa2"
    creationTimestamp: "2026-03-02T08:00:00Z"
  spec:
    selector:
      matchLabels:
        app: node-resolver
    template:
      metadata:
        labels:
          app: node-resolver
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
  status:
    currentNumberScheduled: 7
    desiredNumberScheduled: 7
    numberMisscheduled: 0
    numberReady: 7
