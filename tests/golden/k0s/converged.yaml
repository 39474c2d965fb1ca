# Recorded from the build of e0e6680.
uid: 5f1629b6-f034-4d1c-8c59-52c6e22b56e5
name: k0s
spec:
  distribution: k0s
  version: v1.32.3+k0s.0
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
  founder: 2ef58ab2-c6d3-26c0-1520-a50605d228b5
  version: {version: v1.32.3+k0s.0, channel: null, resolvedAt: '2026-12-31T12:55:08.832148548Z'}
  settings: {cluster: 1929cdf1374391fe, node: 3899912c4f4a91da, addons: e3b0c44298fc1c14}
  offer: null
  adoption: null
  files: []
  objects: {}
  restoring: null
  milestones: []
  lastBackupAt: null
  caDigest: bc67ada97e59b24979fbfea3848f88cc083d2ebc68b75789815733d33a9834fc
  stateId: f3429ba2-f5ad-4e85-8bab-d91cfeb8b616
  machines:
  - id: 2ef58ab2-c6d3-26c0-1520-a50605d228b5
    login: {address: 10.213.0.11, port: 22, user: ops, credential: lab, hostKey: null, bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHCLwKzH0IJrNdBay62YDmvvpEZORLYhgH7Y9A2gSBh8
    pool: control
    role: controller
    nodeName: n1
    nodeAddress: 10.213.0.11
    adopted: false
  - id: 843a709c-3911-621f-c747-5f4f8c5bcf4c
    login: {address: 10.213.0.12, port: 22, user: ops, credential: lab, hostKey: null, bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOfL6kNJjjRTz3OOEc9MCnc0nxClUyiOpv+l/ZGgr9iU
    pool: apps
    role: worker
    nodeName: n2
    nodeAddress: 10.213.0.12
    adopted: false
  bastionKeys: {}
  unsettled: false
observation:
  observedAt: '2026-12-31T12:55:22.154531413Z'
  hosts:
    10.213.0.11:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHCLwKzH0IJrNdBay62YDmvvpEZORLYhgH7Y9A2gSBh8
        bastionKey: null
        hostname: n1
        identifiers: {machine-id: 5a01908dbbc3445592b27e6a7e5a31c6}
        arch: amd64
        container: true
        openrc: false
        addresses: [10.213.0.11/24]
        claim: {cluster: 5f1629b6-f034-4d1c-8c59-52c6e22b56e5, clusterName: k0s, machine: 2ef58ab2-c6d3-26c0-1520-a50605d228b5,
          nodeName: n1, nodeAddress: 10.213.0.11, controller: true, pool: control}
        epoch: 1
        busy: false
        traffic: {service: true, dns: {10.96.0.10: answer, 10.244.0.2: answer}}
        membership: joined
        caDigest: bc67ada97e59b24979fbfea3848f88cc083d2ebc68b75789815733d33a9834fc
        missingPackages: []
        release: v1.32.3+k0s.0
        staged: null
        stamp:
          version: v1.32.3+k0s.0
          settings: {cluster: 1929cdf1374391fe, node: 3899912c4f4a91da, addons: e3b0c44298fc1c14}
          pool: 7a5480e467ac0b6d
        upgrading: false
        adopted: false
        packaged: false
        errands: []
        hooksDue: []
        onPreviousKey: false
        previousKeyIsAuthorized: false
        programs: {k0s: v1.32.3+k0s.0}
        services:
          k0scontroller: {active: true, enabled: true}
          kubewright-network: {active: false, enabled: true}
        files: {/etc/kubewright/network: 6bd8cee64a8177e19a53a152b9edc40c8f17af79f6a5d6851f26487733efa980, /etc/sysctl.d/99-zz-kubewright.conf: 49e40332aec2edb774ba4817cf0be831cc2bf50ede6b2320c7ffe12b85e0448f,
          /etc/systemd/networkd.conf.d/kubewright.conf: 0222ea4f0502accb72e04843512df4613a5b3c9292c6d9ed5fc188a1505a73dc,
          /etc/systemd/system/kubewright-network.service: f6bae8c8e9d65fb2b2ec9a48d34dcf2a565055cdaf29f5501706e0cec6451043,
          /usr/local/lib/kubewright/network: 28668147ba22304b3e2e664ce0650d7d55955dbf83ca2ca131beb3f9dbac6ed7}
        modes: {}
        owners: {}
        placed: []
        routes: {}
        altered: []
        networkFaults: []
        controlPlane:
          apiReady: true
          etcdHealthy: true
          etcdMembers:
          - {id: 12191365342008540644, name: n1, peerAddress: 10.213.0.11, learner: false}
          loneDatastore: false
          certificatesExpireAt: '2027-12-31T12:55:11Z'
        fitness: null
    10.213.0.12:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOfL6kNJjjRTz3OOEc9MCnc0nxClUyiOpv+l/ZGgr9iU
        bastionKey: null
        hostname: n2
        identifiers: {machine-id: 9188ca1b40f44bc7b90a8b44a5d22492}
        arch: amd64
        container: true
        openrc: false
        addresses: [10.213.0.12/24]
        claim: {cluster: 5f1629b6-f034-4d1c-8c59-52c6e22b56e5, clusterName: k0s, machine: 843a709c-3911-621f-c747-5f4f8c5bcf4c,
          nodeName: n2, nodeAddress: 10.213.0.12, controller: false, pool: apps}
        epoch: 1
        busy: false
        traffic: {service: true, dns: {10.96.0.10: answer, 10.244.0.2: answer}}
        membership: joined
        caDigest: bc67ada97e59b24979fbfea3848f88cc083d2ebc68b75789815733d33a9834fc
        missingPackages: []
        release: v1.32.3+k0s.0
        staged: null
        stamp:
          version: v1.32.3+k0s.0
          settings: {cluster: 1929cdf1374391fe, node: 3899912c4f4a91da, addons: e3b0c44298fc1c14}
          pool: 28580172a5d3db21
        upgrading: false
        adopted: false
        packaged: false
        errands: []
        hooksDue: []
        onPreviousKey: false
        previousKeyIsAuthorized: false
        programs: {k0s: v1.32.3+k0s.0}
        services:
          k0sworker: {active: true, enabled: true}
          kubewright-network: {active: false, enabled: true}
        files: {/etc/kubewright/network: 6bd8cee64a8177e19a53a152b9edc40c8f17af79f6a5d6851f26487733efa980, /etc/sysctl.d/99-zz-kubewright.conf: 49e40332aec2edb774ba4817cf0be831cc2bf50ede6b2320c7ffe12b85e0448f,
          /etc/systemd/networkd.conf.d/kubewright.conf: 0222ea4f0502accb72e04843512df4613a5b3c9292c6d9ed5fc188a1505a73dc,
          /etc/systemd/system/kubewright-network.service: f6bae8c8e9d65fb2b2ec9a48d34dcf2a565055cdaf29f5501706e0cec6451043,
          /usr/local/lib/kubewright/network: 28668147ba22304b3e2e664ce0650d7d55955dbf83ca2ca131beb3f9dbac6ed7}
        modes: {}
        owners: {}
        placed: []
        routes: {}
        altered: []
        networkFaults: []
        controlPlane: null
        fitness: null
  api:
    Ok:
      checks:
        secrets: {n1: works}
        dns: {address: 10.96.0.10, pods: [{name: coredns, node: n2, address: 10.244.0.2, port: 53}]}
      stateId: f3429ba2-f5ad-4e85-8bab-d91cfeb8b616
      version: v1.32.3+k0s
      nodes:
        n2:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: n2,
            kubernetes.io/os: linux, tier: web}
          annotations: {kubewright.io/owned: '{"labels":["tier"]}', node.alpha.kubernetes.io/ttl: '0', volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
          taints: []
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3+k0s
          address: 10.213.0.12
          podRange: 10.244.0.0/24
      adjustments: [accessRoles, proxyFailover]
      objects: {}
  scope: ''
  configSecrets: ''
