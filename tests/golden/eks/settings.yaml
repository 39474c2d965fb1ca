# A pool is to have other machines.
patch:
  - {op: add, path: /spec/pools/0/eks/instanceTypes, value: [m6i.large]}
