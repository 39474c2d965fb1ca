# Recorded from the build of e0e6680.
uid: ce77fcee-a247-4746-af63-ad1853f9be2c
name: eks
spec:
  distribution: eks
  version: v1.32
  eks:
    credential: eks
    region: eu-west-1
    roleArn: arn:aws:iam::123456789012:role/cluster
    nodeRoleArn: arn:aws:iam::123456789012:role/node
    subnets: [subnet-0aaaaaaaaaaaaaaaa, subnet-0bbbbbbbbbbbbbbbb]
  pools:
  - name: apps
    role: worker
    hosts: []
    eks:
      instanceTypes: [t3.medium]
      desired: 2
    template:
      labels: {tier: web}
record: {}
observation:
  observedAt: '2026-12-31T12:57:43.184205569Z'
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
