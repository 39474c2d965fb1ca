# A pool is to have other machines.
patch:
  - {op: add, path: /spec/pools/0/ovh/flavor, value: b3-16}
