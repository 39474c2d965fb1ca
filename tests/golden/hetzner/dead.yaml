# The worker has been dead for longer than its pool allows.
patch:
  - {op: add, path: /observation/hosts/10.213.0.130, value: {Err: {code: unreachable, reason: no answer}}}
  - {op: add, path: /observation/api/Ok/nodes/hetzner-apps-1/readiness, value: silent}
  - {op: add, path: /observation/api/Ok/nodes/hetzner-apps-1/silentSince, value: '2026-12-31T12:00:00Z'}
