# The worker is dead, but its disk has the only data of a claim.
patch:
  - {op: add, path: /observation/hosts/10.213.0.130, value: {Err: {code: unreachable, reason: no answer}}}
  - {op: add, path: /observation/api/Ok/nodes/hetzner-apps-1/readiness, value: silent}
  - {op: add, path: /observation/api/Ok/nodes/hetzner-apps-1/silentSince, value: '2026-12-31T12:00:00Z'}
  - {op: add, path: /observation/api/Ok/localVolumes, value: {hetzner-apps-1: [PersistentVolumeClaim/shop/orders]}}
