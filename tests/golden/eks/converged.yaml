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
record:
  established: true
  founder: null
  version: null
  settings: null
  offer: null
  adoption: null
  files: []
  objects: {}
  restoring: null
  milestones: []
  lastBackupAt: null
  caDigest: cb0c7ffa0cff8cbe8b6e807717fe6c1602077522d6beea9cd8fcd227e22d8253
  stateId: null
  machines: []
  bastionKeys: {}
  unsettled: false
  managed:
    orders: 0
    id: arn:aws:eks:eu-west-1:111122223333:cluster/eks@1798721863
    minor: 32
    attempt: null
    isPinned: false
    isDeleted: false
    pools:
    - name: apps
      pool: apps
      owned:
        labels: {tier: web}
      hasServed: true
      awaited: null
      failedIn: null
observation:
  observedAt: '2026-12-31T12:57:44.324705080Z'
  hosts: {}
  api:
    Ok:
      checks: {secrets: {'': works}}
      stateId: ''
      version: ''
      nodes:
        i-c83c9740ba3542270.eu-west-1.compute.internal:
          labels: {eks.amazonaws.com/capacityType: ON_DEMAND, eks.amazonaws.com/nodegroup: apps, kubernetes.io/arch: amd64,
            kubernetes.io/hostname: i-c83c9740ba3542270.eu-west-1.compute.internal, kubernetes.io/os: linux, node.kubernetes.io/instance-type: t3.medium,
            tier: web, topology.kubernetes.io/region: eu-west-1, topology.kubernetes.io/zone: eu-west-1b}
          annotations: {}
          taints: []
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.0-eks-5e0fdde
          address: 10.200.0.11
          podRange: null
        i-c95b62b04a1d8d100.eu-west-1.compute.internal:
          labels: {eks.amazonaws.com/capacityType: ON_DEMAND, eks.amazonaws.com/nodegroup: apps, kubernetes.io/arch: amd64,
            kubernetes.io/hostname: i-c95b62b04a1d8d100.eu-west-1.compute.internal, kubernetes.io/os: linux, node.kubernetes.io/instance-type: t3.medium,
            tier: web, topology.kubernetes.io/region: eu-west-1, topology.kubernetes.io/zone: eu-west-1a}
          annotations: {}
          taints: []
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.0-eks-5e0fdde
          address: 10.200.0.10
          podRange: null
      adjustments: []
      objects: {}
  managed:
    Ok:
      cluster:
        id: arn:aws:eks:eu-west-1:111122223333:cluster/eks@1798721863
        state: ready
        minor: 32
        endpoint: https://127.0.0.1:38853
        fixed:
          roleArn: arn:aws:iam::123456789012:role/cluster
          securityGroups: []
          subnets: [subnet-0aaaaaaaaaaaaaaaa, subnet-0bbbbbbbbbbbbbbbb]
        updatePolicy: null
        isProtected: false
      isNameTaken: false
      twins: []
      pools:
        apps:
          id: arn:aws:eks:eu-west-1:111122223333:nodegroup/eks/apps/b47c3f64-80f0-4848-a16e-fdf8b8910cd7
          state: ready
          fixed:
            amiType: AL2023_x86_64_STANDARD
            diskSize: 20
            instanceTypes: [t3.medium]
            nodeRoleArn: arn:aws:iam::123456789012:role/node
            spot: false
            subnets: [subnet-0aaaaaaaaaaaaaaaa, subnet-0bbbbbbbbbbbbbbbb]
          size: {desired: 2, min: 0, max: 2, autoscale: null}
          template:
            labels: {tier: web}
            annotations: {}
            taints: []
            finalizers: []
            unschedulable: false
            readiness: silent
            message: ''
            version: ''
            address: null
            podRange: null
          minor: 32
      lagSeconds: 120
  scope: ''
  configSecrets: ''
