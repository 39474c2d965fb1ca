# Recorded from the build of e0e6680.
patch:
- {op: add, path: /observation/observedAt, value: '2026-12-31T12:56:12.570781538Z'}
- {op: add, path: /observation/hosts/10.213.0.12/Ok/services/rke2-agent/active, value: false}
- {op: add, path: /observation/api/Ok/nodes/n2/labels/tier, value: db}
