# Keep the infra nodes for the platform, which here includes the observability namespace.
goals: [roles]
platformNamespaces:
  add: [observability]
