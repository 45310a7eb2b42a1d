# Relieve nodes with over 70% of their CPU requested, while others are at 20% or less.
goals: [balance]
balance:
  skew: false
  utilization:
    low: {cpu: 20}
    high: {cpu: 70}
