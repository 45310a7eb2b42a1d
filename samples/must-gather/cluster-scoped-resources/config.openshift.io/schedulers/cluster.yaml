---
apiVersion: config.openshift.io/v1
kind: Scheduler
metadata:
  name: cluster
  uid: cd447e35-b8b6-48fe-842e-3d437204e52d
  creationTimestamp: "2026-03-02T08:00:00Z"
spec:
  mastersSchedulable: true
