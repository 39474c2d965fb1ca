# Recorded from the build of e0e6680.
uid: 7d5b5fa3-0b88-458a-89b3-00b0352863c9
name: gce
spec:
  distribution: kubeadm
  version: v1.32.3
  ssh: {credential: lab}
  artifacts: {mirror: 'http://10.213.0.1:8080'}
  gce: {credential: gce, project: lab-project, region: europe-west1}
  pools:
  - name: control
    role: controller
    hosts: []
    gce: {count: 1, type: e2-standard-2, zone: europe-west1-b}
  - name: apps
    role: worker
    hosts: []
    gce: {count: 1, type: e2-medium, zone: europe-west1-c}
    template:
      labels: {tier: web}
record: {}
observation:
  observedAt: '2026-12-31T12:56:41.375366919Z'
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
