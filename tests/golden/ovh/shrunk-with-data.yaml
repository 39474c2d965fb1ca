# The pool is to shrink, by a job without allowRemoval, and has the only data of a claim.
patch:
  - {op: add, path: /spec/pools/0/ovh/desired, value: 1}
  - {op: add, path: /observation/api/Ok/localVolumes, value: {apps-node-b6640a: [PersistentVolumeClaim/shop/orders]}}
