# Recorded from the build of e0e6680.
patch:
- {op: add, path: /observation/observedAt, value: '2026-12-31T12:56:36.889626064Z'}
- {op: add, path: /observation/api/Ok/nodes/hetzner-apps-1/labels/tier, value: db}
