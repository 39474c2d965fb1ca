# Recorded from the build of e0e6680.
patch:
- {op: add, path: /observation/observedAt, value: '2026-12-31T12:57:26.404590294Z'}
- {op: add, path: /observation/api/Ok/nodes/gce-apps-1/labels/tier, value: db}
