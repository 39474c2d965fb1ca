# Recorded from the build of e0e6680.
uid: 5143413e-8af5-4950-862b-1d888a098598
name: rke2
spec:
  distribution: rke2
  version: v1.32.3+rke2r1
  ssh: {user: ops, credential: lab}
  artifacts: {mirror: 'http://10.213.0.1:8080/stand-ins'}
  pools:
  - name: control
    role: controller
    hosts:
    - {address: 10.213.0.11}
  - name: apps
    role: worker
    hosts:
    - {address: 10.213.0.12}
    template:
      labels: {tier: web}
record:
  established: true
  founder: 5d4c6835-c16d-db9a-35a5-edf72cdfc1f0
  version: {version: v1.32.3+rke2r1, channel: null, resolvedAt: '2026-12-31T12:55:56.493818309Z'}
  settings: {cluster: 38f8d3fb874c1b54, node: 44136fa355b3678a, addons: e3b0c44298fc1c14}
  offer: null
  adoption: null
  files: []
  objects: {}
  restoring: null
  milestones: []
  lastBackupAt: null
  caDigest: d7d8e2651b029efec40bf16a1b7d8dc7f54ce63e3796518dc326a256a212ac95
  stateId: 0ebea5ff-f1b0-4002-ad81-d92e477f398a
  machines:
  - id: 5d4c6835-c16d-db9a-35a5-edf72cdfc1f0
    login: {address: 10.213.0.11, port: 22, user: ops, credential: lab, hostKey: null, bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFM8oJopPBXcVvjS/XijFexblQ81Avy51G4oCOJOrcbB
    pool: control
    role: controller
    nodeName: n1
    nodeAddress: 10.213.0.11
    adopted: false
  - id: 85489815-ce6d-89ff-0241-b6a6dc0a99b5
    login: {address: 10.213.0.12, port: 22, user: ops, credential: lab, hostKey: null, bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBjsAiDR7mGxtIgxNKt2yvI0a4EOJr2jjKw8f2clm8VC
    pool: apps
    role: worker
    nodeName: n2
    nodeAddress: 10.213.0.12
    adopted: false
  bastionKeys: {}
  unsettled: false
observation:
  observedAt: '2026-12-31T12:56:10.799280643Z'
  hosts:
    10.213.0.11:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFM8oJopPBXcVvjS/XijFexblQ81Avy51G4oCOJOrcbB
        bastionKey: null
        hostname: n1
        identifiers: {machine-id: 35f1d697b182407eb2480e5615bb4b4b}
        arch: amd64
        container: true
        openrc: false
        addresses: [10.213.0.11/24]
        claim: {cluster: 5143413e-8af5-4950-862b-1d888a098598, clusterName: rke2, machine: 5d4c6835-c16d-db9a-35a5-edf72cdfc1f0,
          nodeName: n1, nodeAddress: 10.213.0.11, controller: true, pool: control}
        epoch: 1
        busy: false
        traffic: {service: true, dns: {10.43.0.10: answer, 10.42.2.2: answer}}
        membership: joined
        caDigest: d7d8e2651b029efec40bf16a1b7d8dc7f54ce63e3796518dc326a256a212ac95
        missingPackages: []
        release: v1.32.3+rke2r1
        staged: null
        stamp:
          version: v1.32.3+rke2r1
          settings: {cluster: 38f8d3fb874c1b54, node: 44136fa355b3678a, addons: e3b0c44298fc1c14}
          pool: 28580172a5d3db21
        upgrading: false
        adopted: false
        packaged: false
        errands: []
        hooksDue: []
        onPreviousKey: false
        previousKeyIsAuthorized: false
        programs: {rke2: v1.32.3+rke2r1}
        services:
          rke2-server: {active: true, enabled: true}
        files: {}
        modes: {}
        owners: {}
        placed: []
        routes: {10.42.2.0/24: 10.213.0.12}
        altered: []
        networkFaults: []
        controlPlane:
          apiReady: true
          etcdHealthy: true
          etcdMembers:
          - {id: 12191365342008540644, name: n1-eefb2646, peerAddress: 10.213.0.11, learner: false}
          loneDatastore: false
          certificatesExpireAt: '2027-12-31T12:55:58Z'
        fitness: null
    10.213.0.12:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBjsAiDR7mGxtIgxNKt2yvI0a4EOJr2jjKw8f2clm8VC
        bastionKey: null
        hostname: n2
        identifiers: {machine-id: 167e4b6842194440b981c94923b339ec}
        arch: amd64
        container: true
        openrc: false
        addresses: [10.213.0.12/24]
        claim: {cluster: 5143413e-8af5-4950-862b-1d888a098598, clusterName: rke2, machine: 85489815-ce6d-89ff-0241-b6a6dc0a99b5,
          nodeName: n2, nodeAddress: 10.213.0.12, controller: false, pool: apps}
        epoch: 1
        busy: false
        traffic: {service: true, dns: {10.43.0.10: answer, 10.42.2.2: answer}}
        membership: joined
        caDigest: d7d8e2651b029efec40bf16a1b7d8dc7f54ce63e3796518dc326a256a212ac95
        missingPackages: []
        release: v1.32.3+rke2r1
        staged: null
        stamp:
          version: v1.32.3+rke2r1
          settings: {cluster: 38f8d3fb874c1b54, node: 44136fa355b3678a, addons: e3b0c44298fc1c14}
          pool: 28580172a5d3db21
        upgrading: false
        adopted: false
        packaged: false
        errands: []
        hooksDue: []
        onPreviousKey: false
        previousKeyIsAuthorized: false
        programs: {rke2: v1.32.3+rke2r1}
        services:
          rke2-agent: {active: true, enabled: true}
        files: {}
        modes: {}
        owners: {}
        placed: []
        routes: {10.42.0.0/24: 10.213.0.11}
        altered: []
        networkFaults: []
        controlPlane: null
        fitness: null
  api:
    Ok:
      checks:
        secrets: {n1: works}
        dns: {address: 10.43.0.10, pods: [{name: coredns, node: n2, address: 10.42.2.2, port: 53}]}
      stateId: 0ebea5ff-f1b0-4002-ad81-d92e477f398a
      version: v1.32.3+rke2r1
      nodes:
        n1:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: n1,
            kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: 'true', node-role.kubernetes.io/etcd: 'true',
            node-role.kubernetes.io/master: 'true'}
          annotations: {etcd.rke2.cattle.io/node-address: 10.213.0.11, etcd.rke2.cattle.io/node-name: n1-eefb2646, kubewright.io/owned: '{"labels":["node-role.kubernetes.io/control-plane"],"taints":["node-role.kubernetes.io/control-plane:NoSchedule"]}',
            node.alpha.kubernetes.io/ttl: '0', rke2.io/hostname: n1, rke2.io/internal-ip: 10.213.0.11, rke2.io/node-args: '["server","--cluster-cidr","10.42.0.0/16","--node-ip","10.213.0.11","--node-name","n1","--node-taint","node-role.kubernetes.io/control-plane:NoSchedule","--service-cidr","10.43.0.0/16","--token","********"]',
            rke2.io/node-config-hash: 9ea7d8caaa7d6b4905bf85d67ab530cca9a203242f7670b4e3f980361451cf99, rke2.io/node-env: '{}',
            volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
          taints:
          - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3+rke2r1
          address: 10.213.0.11
          podRange: 10.42.0.0/24
        n2:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: n2,
            kubernetes.io/os: linux, tier: web}
          annotations: {kubewright.io/owned: '{"labels":["tier"]}', node.alpha.kubernetes.io/ttl: '0', rke2.io/hostname: n2,
            rke2.io/internal-ip: 10.213.0.12, rke2.io/node-args: '["agent","--node-ip","10.213.0.12","--node-name","n2","--server","https://10.213.0.11:9345","--token","********"]',
            rke2.io/node-config-hash: 765a81f30204d6e250750894b4950479f2b7f8441ef507ce799c89ce0e42117f, rke2.io/node-env: '{}',
            volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
          taints: []
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3+rke2r1
          address: 10.213.0.12
          podRange: 10.42.2.0/24
      adjustments: [accessRoles, proxyFailover]
      objects: {}
  scope: ''
  configSecrets: ''
