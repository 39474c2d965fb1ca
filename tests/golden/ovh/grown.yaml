# A pool is to have another node.
patch:
  - {op: add, path: /spec/pools/0/ovh/desired, value: 3}
