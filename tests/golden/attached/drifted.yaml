# Recorded from the build of e0e6680.
patch:
- {op: add, path: /observation/observedAt, value: '2026-12-31T12:57:55.957991883Z'}
- op: add
  path: /observation/rancher/Ok/workloads/Ok/cluster/tolerations
  value: []
