# A pool is to have other servers, behind a bastion.
patch:
  - {op: add, path: /spec/hetzner/bastion, value: {type: cx23}}
  - {op: add, path: /spec/pools/1/hetzner/private, value: true}
  - {op: add, path: /spec/pools/1/hetzner/cloudInit, value: {packages: [jq]}}
