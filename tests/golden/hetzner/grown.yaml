# A pool is to have another server.
patch:
  - {op: add, path: /spec/pools/1/hetzner/count, value: 2}
