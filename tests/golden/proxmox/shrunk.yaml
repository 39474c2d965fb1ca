# A pool is to have no VM.
patch:
  - {op: add, path: /spec/pools/1/proxmox/count, value: 0}
