---
apiVersion: apps/v1
kind: ReplicaSetList
items:
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: apiserver-b8k2hwxhd8
    namespace: openshift-apiserver
    uid: d77c96c0-084f-4dd6-815a-f341ee52bdb6
    creationTimestamp: "2026-03-02T08:00:00Z"
    labels:
      app: apiserver
      pod-template-hash: b8k2hwxhd8
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: apiserver
      uid: d1020a15-d9ed-47e3-8c0e-95ee8d103ed3
      controller: true
  spec:
    replicas: 3
    selector:
      matchLabels:
        app: apiserver
        pod-template-hash: b8k2hwxhd8
    template:
      metadata:
        labels:
          app: apiserver
          pod-template-hash: b8k2hwxhd8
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
