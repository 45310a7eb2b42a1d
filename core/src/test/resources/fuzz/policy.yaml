goals: [balance, consolidate]
thresholds: {maxPodsPercent: 90, podCountRatio: 1.5}
scope: {namespaces: {exclude: [db-*]}, podSelector: "a in (b)"}
protections: {minPodAge: 1h30m, minPriority: 10}
limits: {maxEvictions: 20}
consolidate: {onlyBelow: {cpu: 50}}
