# The controller is to have more memory.
patch:
  - {op: add, path: /spec/pools/0/proxmox/memoryMb, value: 6144}
