# Recorded from the build of e0e6680.
uid: 3aa53211-324e-4ef4-bc9c-ddc0001df3a9
name: k3s
spec:
  distribution: k3s
  version: v1.32.3+k3s1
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
  founder: 1aa2cfc4-3a26-8485-0017-aac9a5b142e6
  version: {version: v1.32.3+k3s1, channel: null, resolvedAt: '2026-12-31T12:55:30.850593683Z'}
  settings: {cluster: 38f8d3fb874c1b54, node: 44136fa355b3678a, addons: e3b0c44298fc1c14}
  offer: null
  adoption: null
  files: []
  objects: {}
  restoring: null
  milestones: []
  lastBackupAt: null
  caDigest: 4dbdecdbfa790885606078cbcb8ca88ef45f7c564dc40884819665bf0a83d33f
  stateId: 47469a3a-92c8-4eac-800a-6e4ea6a63585
  machines:
  - id: 1aa2cfc4-3a26-8485-0017-aac9a5b142e6
    login: {address: 10.213.0.11, port: 22, user: ops, credential: lab, hostKey: null, bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDaQK1jLBtE7KTz4JppvAX1wlqSjLoIUwE7OkKgsIeMI
    pool: control
    role: controller
    nodeName: n1
    nodeAddress: 10.213.0.11
    adopted: false
  - id: b6a253a2-a0e6-dc50-abf6-89acfcdd3de4
    login: {address: 10.213.0.12, port: 22, user: ops, credential: lab, hostKey: null, bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEyIRS2jqUMbW+Gru8Otpwb8sBcUGPgICRGRUWx3ThbS
    pool: apps
    role: worker
    nodeName: n2
    nodeAddress: 10.213.0.12
    adopted: false
  bastionKeys: {}
  unsettled: false
observation:
  observedAt: '2026-12-31T12:55:48.102496082Z'
  hosts:
    10.213.0.11:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDaQK1jLBtE7KTz4JppvAX1wlqSjLoIUwE7OkKgsIeMI
        bastionKey: null
        hostname: n1
        identifiers: {machine-id: 70c89aa072d34a468e26e54d60cbe84c}
        arch: amd64
        container: true
        openrc: false
        addresses: [10.213.0.11/24]
        claim: {cluster: 3aa53211-324e-4ef4-bc9c-ddc0001df3a9, clusterName: k3s, machine: 1aa2cfc4-3a26-8485-0017-aac9a5b142e6,
          nodeName: n1, nodeAddress: 10.213.0.11, controller: true, pool: control}
        epoch: 1
        busy: false
        traffic: {service: true, dns: {10.43.0.10: answer, 10.42.1.2: answer}}
        membership: joined
        caDigest: 4dbdecdbfa790885606078cbcb8ca88ef45f7c564dc40884819665bf0a83d33f
        missingPackages: []
        release: v1.32.3+k3s1
        staged: null
        stamp:
          version: v1.32.3+k3s1
          settings: {cluster: 38f8d3fb874c1b54, node: 44136fa355b3678a, addons: e3b0c44298fc1c14}
          pool: 28580172a5d3db21
        upgrading: false
        adopted: false
        packaged: false
        errands: []
        hooksDue: []
        onPreviousKey: false
        previousKeyIsAuthorized: false
        programs: {k3s: v1.32.3+k3s1}
        services:
          k3s: {active: true, enabled: true}
        files: {}
        modes: {}
        owners: {}
        placed: []
        routes: {10.42.1.0/24: 10.213.0.12}
        altered: []
        networkFaults: []
        controlPlane:
          apiReady: true
          etcdHealthy: true
          etcdMembers:
          - {id: 12191365342008540644, name: n1-7e1c391b, peerAddress: 10.213.0.11, learner: false}
          loneDatastore: false
          certificatesExpireAt: '2027-12-31T12:55:33Z'
        fitness: null
    10.213.0.12:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEyIRS2jqUMbW+Gru8Otpwb8sBcUGPgICRGRUWx3ThbS
        bastionKey: null
        hostname: n2
        identifiers: {machine-id: ac892cfc69d14bd6995d011fe2a45e8a}
        arch: amd64
        container: true
        openrc: false
        addresses: [10.213.0.12/24]
        claim: {cluster: 3aa53211-324e-4ef4-bc9c-ddc0001df3a9, clusterName: k3s, machine: b6a253a2-a0e6-dc50-abf6-89acfcdd3de4,
          nodeName: n2, nodeAddress: 10.213.0.12, controller: false, pool: apps}
        epoch: 1
        busy: false
        traffic: {service: true, dns: {10.43.0.10: answer, 10.42.1.2: answer}}
        membership: joined
        caDigest: 4dbdecdbfa790885606078cbcb8ca88ef45f7c564dc40884819665bf0a83d33f
        missingPackages: []
        release: v1.32.3+k3s1
        staged: null
        stamp:
          version: v1.32.3+k3s1
          settings: {cluster: 38f8d3fb874c1b54, node: 44136fa355b3678a, addons: e3b0c44298fc1c14}
          pool: 28580172a5d3db21
        upgrading: false
        adopted: false
        packaged: false
        errands: []
        hooksDue: []
        onPreviousKey: false
        previousKeyIsAuthorized: false
        programs: {k3s: v1.32.3+k3s1}
        services:
          k3s-agent: {active: true, enabled: true}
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
        dns: {address: 10.43.0.10, pods: [{name: coredns, node: n2, address: 10.42.1.2, port: 53}]}
      stateId: 47469a3a-92c8-4eac-800a-6e4ea6a63585
      version: v1.32.3+k3s1
      nodes:
        n1:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: n1,
            kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: 'true', node-role.kubernetes.io/etcd: 'true',
            node-role.kubernetes.io/master: 'true'}
          annotations: {etcd.k3s.cattle.io/node-address: 10.213.0.11, etcd.k3s.cattle.io/node-name: n1-7e1c391b, k3s.io/hostname: n1,
            k3s.io/internal-ip: 10.213.0.11, k3s.io/node-args: '["server","--cluster-cidr","10.42.0.0/16","--node-ip","10.213.0.11","--node-name","n1","--node-taint","node-role.kubernetes.io/control-plane:NoSchedule","--service-cidr","10.43.0.0/16","--cluster-init","true","--token","********"]',
            k3s.io/node-config-hash: 5895d035380cfa1ab355728371c7de31101132df2dee201f5cd237f4e1bb4698, k3s.io/node-env: '{}',
            kubewright.io/owned: '{"labels":["node-role.kubernetes.io/control-plane"],"taints":["node-role.kubernetes.io/control-plane:NoSchedule"]}',
            node.alpha.kubernetes.io/ttl: '0', volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
          taints:
          - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3+k3s1
          address: 10.213.0.11
          podRange: 10.42.0.0/24
        n2:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: n2,
            kubernetes.io/os: linux, tier: web}
          annotations: {k3s.io/hostname: n2, k3s.io/internal-ip: 10.213.0.12, k3s.io/node-args: '["agent","--node-ip","10.213.0.12","--node-name","n2","--server","https://10.213.0.11:6443","--token","********"]',
            k3s.io/node-config-hash: 2d387573e32670851677f9ae10b6bf6cf137ed71175ab4cc141a1c439abb54ff, k3s.io/node-env: '{}',
            kubewright.io/owned: '{"labels":["tier"]}', node.alpha.kubernetes.io/ttl: '0', volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
          taints: []
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3+k3s1
          address: 10.213.0.12
          podRange: 10.42.1.0/24
      adjustments: [accessRoles, proxyFailover]
      objects: {}
  scope: ''
  configSecrets: ''
