# Empty the nodes that are at most 70% requested, and leave kube-system's pods where they are.
goals: [consolidate]
consolidate:
  onlyBelow: {cpu: 70, memory: 70}
scope:
  namespaces:
    exclude: [kube-system]
