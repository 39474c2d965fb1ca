# Recorded from the build of e0e6680.
uid: 3cfc94d2-e9cb-4692-b15d-5aec1f4b83e2
name: ovh
spec:
  distribution: ovh
  version: v1.32
  ovh: {credential: ovh, project: lab-project, region: GRA11}
  pools:
  - name: apps
    role: worker
    hosts: []
    ovh: {flavor: b3-8, desired: 2}
    template:
      labels: {tier: web}
record: {}
observation:
  observedAt: '2026-12-31T12:57:35.342940615Z'
  hosts: {}
  api:
    Err: {code: apiUnavailable, reason: the cluster has not been created yet}
  managed:
    Ok:
      cluster: null
      isNameTaken: false
      twins: []
      pools: {}
      lagSeconds: 120
  scope: ''
  configSecrets: ''
