# Recorded from the build of e0e6680.
uid: 708753c1-24be-4be2-b4d2-54668d53b4bb
name: hetzner
spec:
  distribution: k3s
  version: v1.32.3+k3s1
  ssh: {credential: lab}
  artifacts: {mirror: 'http://10.213.0.1:8080/stand-ins'}
  hetzner: {credential: hetzner, location: fsn1}
  pools:
  - name: control
    role: controller
    hosts: []
    hetzner: {count: 1, type: cx23}
  - name: apps
    role: worker
    hosts: []
    hetzner:
      count: 1
      type: cx33
      replaceDead: {after: 10m}
    template:
      labels: {tier: web}
record: {}
observation:
  observedAt: '2026-12-31T12:56:17.732050567Z'
  hosts: {}
  api:
    Err: {code: apiUnavailable, reason: the cluster has not been created yet}
  cloud:
    Ok:
      inventory:
        resources: []
        servers: {}
        apiAddress: null
        user: null
        leftovers: []
      publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPmhyg1qKMu15Ljwk1j3gC6nGojIgkOH1Wk+lAgNf+ZH
      arrivals: {}
  scope: ''
  configSecrets: ''
