# Recorded from the build of e0e6680.
patch:
- {op: add, path: /observation/observedAt, value: '2026-12-31T12:57:36.827838591Z'}
- {op: add, path: /observation/api/Ok/nodes/apps-node-b6640a/labels/tier, value: db}
- {op: add, path: /observation/api/Ok/nodes/apps-node-d31ebc/labels/tier, value: db}
