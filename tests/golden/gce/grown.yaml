# A pool is to have another server.
patch:
  - {op: add, path: /spec/pools/1/gce/count, value: 2}
