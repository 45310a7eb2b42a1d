# Spread replicas by evictions alone, never taking a workload's only Ready replica.
goals: [balance]
steer: none
protections:
  singleReplicas: true
