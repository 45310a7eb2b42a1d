# Level the workers' pod counts, and call a node saturated a little earlier than the default 90%.
goals: [balance]
thresholds:
  maxPodsPercent: 85
