# A pool is to have another VM.
patch:
  - {op: add, path: /spec/pools/1/proxmox/count, value: 2}
