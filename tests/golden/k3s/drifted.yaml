# Recorded from the build of e0e6680.
patch:
- {op: add, path: /observation/observedAt, value: '2026-12-31T12:55:49.320896742Z'}
- {op: add, path: /observation/hosts/10.213.0.12/Ok/services/k3s-agent/active, value: false}
- {op: add, path: /observation/api/Ok/nodes/n2/labels/tier, value: db}
