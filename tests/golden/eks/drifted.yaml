# Recorded from the build of e0e6680.
patch:
- {op: add, path: /observation/observedAt, value: '2026-12-31T12:57:44.633836540Z'}
- {op: add, path: /observation/api/Ok/nodes/i-c83c9740ba3542270.eu-west-1.compute.internal/labels/tier, value: db}
- {op: add, path: /observation/api/Ok/nodes/i-c95b62b04a1d8d100.eu-west-1.compute.internal/labels/tier, value: db}
