# A server is to leave, by a job without allowRemoval, and has the only data of a claim.
patch:
  - {op: add, path: /spec/pools/1/hetzner/count, value: 0}
  - {op: add, path: /record/cloud/servers/1/stage, value: retired}
  - {op: add, path: /observation/api/Ok/localVolumes, value: {hetzner-apps-1: [PersistentVolumeClaim/shop/orders]}}
