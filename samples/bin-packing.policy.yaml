# Empty the nodes that are at most 70% requested.
goals: [consolidate]
consolidate:
  onlyBelow: {cpu: 70, memory: 70}
