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
  caDigest: 6c3f84afc425d0f3b38d6cfe58cf9fbd6a5035393200816f3b2befee5b69667d
  stateId: null
  machines: []
  bastionKeys: {}
  unsettled: false
  managed:
    orders: 1
    id: 71d373f8-fe7a-4479-a072-725b704d1993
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
  observedAt: '2026-12-31T12:57:36.483470892Z'
  hosts: {}
  api:
    Ok:
      checks: {secrets: {'': works}}
      stateId: ''
      version: ''
      nodes:
        apps-node-b6640a:
          labels: {kubernetes.io/arch: amd64, kubernetes.io/hostname: apps-node-b6640a, kubernetes.io/os: linux, node.kubernetes.io/instance-type: b3-8,
            nodepool: apps, tier: web, topology.kubernetes.io/region: GRA11}
          annotations: {}
          taints: []
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3
          address: 10.200.0.10
          podRange: null
        apps-node-d31ebc:
          labels: {kubernetes.io/arch: amd64, kubernetes.io/hostname: apps-node-d31ebc, kubernetes.io/os: linux, node.kubernetes.io/instance-type: b3-8,
            nodepool: apps, tier: web, topology.kubernetes.io/region: GRA11}
          annotations: {}
          taints: []
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3
          address: 10.200.0.11
          podRange: null
      adjustments: []
      objects: {}
  managed:
    Ok:
      cluster:
        id: 71d373f8-fe7a-4479-a072-725b704d1993
        state: ready
        minor: 32
        endpoint: https://127.0.0.1:38317
        fixed: {region: GRA11}
        updatePolicy: ALWAYS_UPDATE
        isProtected: false
      isNameTaken: false
      twins: []
      pools:
        apps:
          id: 1fb01822-f2b3-43a6-9029-96d43c72f332
          state: ready
          fixed: {antiAffinity: false, flavor: b3-8, monthlyBilled: false}
          size: {desired: 2, min: 0, max: 2, autoscale: false}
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
          minor: null
      lagSeconds: 120
  scope: ''
  configSecrets: ''
