# A VM has been stopped by hand.
patch:
  - {op: add, path: /observation/cloud/Ok/inventory/servers/demo-apps-1/power, value: 'off'}
  - {op: add, path: /observation/hosts/10.213.0.51, value: {Err: {code: unreachable, reason: no answer}}}
  - {op: add, path: /observation/api/Ok/nodes/demo-apps-1/readiness, value: silent}
