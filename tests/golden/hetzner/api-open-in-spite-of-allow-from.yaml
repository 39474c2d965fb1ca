# An earlier release stored `allowFrom` beside a load balancer.
patch:
  - {op: add, path: /spec/hetzner/network, value: {allowFrom: [192.0.2.0/24]}}
