---
apiVersion: apps/v1
kind: DeploymentList
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: apiserver
    namespace: openshift-apiserver
    uid: d1020a15-d9ed-47e3-8c0e-95ee8d103ed3
    creationTimestamp: "2026-03-02T08:00:00Z"
  spec:
    replicas: 3
    selector:
      matchLabels:
        app: apiserver
    template:
      metadata:
        labels:
          app: apiserver
      spec:
        containers:
        - name: apiserver
          image: "example.com/apiserver:1"
          resources:
            requests:
              cpu: "600m"
              memory: "1Gi"
        nodeSelector:
          node-role.kubernetes.io/master: ""
        tolerations:
        - key: node-role.kubernetes.io/master
          operator: Exists
          effect: NoSchedule
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - labelSelector:
                matchLabels:
                  app: apiserver
              topologyKey: kubernetes.io/hostname
  status:
    replicas: 3
    readyReplicas: 2
