# A pool is to have no server.
patch:
  - {op: add, path: /spec/pools/1/hetzner/count, value: 0}
