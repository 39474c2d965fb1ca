# Nothing has been made yet.
patch:
  - {op: add, path: /record, value: {}}
  - {op: add, path: /observation/hosts, value: {}}
  - {op: add, path: /observation/api, value: {Err: {code: apiUnavailable, reason: the cluster has not been created yet}}}
  - {op: add, path: /observation/cloud/Ok/inventory/servers, value: {}}
  - {op: add, path: /spec/pools/0/proxmox/count, value: 3}
