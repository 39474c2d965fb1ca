# Recorded from the build of e0e6680.
uid: 5be1f93b-e690-4db0-99ac-725ea64f2e37
name: kubeadm
spec:
  distribution: kubeadm
  version: v1.32.3
  ssh: {user: ops, credential: lab}
  artifacts: {mirror: 'http://10.213.0.1:8080'}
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
  backup: {destination: disk, credential: vault}
record:
  established: true
  founder: 664a4966-9d1e-7d0b-6a44-9bd80694f066
  version: {version: v1.32.3, channel: null, resolvedAt: '2026-12-31T12:54:30.329909Z'}
  settings: {cluster: 7a38905296006c57, node: 74234e98afe7498f, addons: 8c26fd89a454f435}
  offer: null
  adoption: null
  files: []
  objects: {}
  restoring: null
  milestones: []
  lastBackupAt: null
  caDigest: a3eba382bf35814901adef2852080ba3dc598b72bcf4b99a9b40883876882af5
  stateId: 1dba3f96-cba2-4919-997f-bf3c0f0c70c6
  machines:
  - id: 664a4966-9d1e-7d0b-6a44-9bd80694f066
    login: {address: 10.213.0.11, port: 22, user: ops, credential: lab, hostKey: null, bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEmJ+jZDFcahtFbq7xVUJLVsG9E+57xjrbw+1Oc6oQyw
    pool: control
    role: controller
    nodeName: n1
    nodeAddress: 10.213.0.11
    adopted: false
  - id: a99a6565-5094-1dd7-d9c6-d015903de944
    login: {address: 10.213.0.12, port: 22, user: ops, credential: lab, hostKey: null, bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHjurVcqLzM49v1J5bsZk7DXrrPCLwUfJImKgKT/elhR
    pool: apps
    role: worker
    nodeName: n2
    nodeAddress: 10.213.0.12
    adopted: false
  bastionKeys: {}
  unsettled: false
observation:
  observedAt: '2026-12-31T12:55:01.153874598Z'
  hosts:
    10.213.0.11:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEmJ+jZDFcahtFbq7xVUJLVsG9E+57xjrbw+1Oc6oQyw
        bastionKey: null
        hostname: n1
        identifiers: {machine-id: 5e77cc1f245a422b9e06ca8319fb9740}
        arch: amd64
        container: true
        openrc: false
        addresses: [10.213.0.11/24]
        claim: {cluster: 5be1f93b-e690-4db0-99ac-725ea64f2e37, clusterName: kubeadm, machine: 664a4966-9d1e-7d0b-6a44-9bd80694f066,
          nodeName: n1, nodeAddress: 10.213.0.11, controller: true, pool: control}
        epoch: 1
        busy: false
        traffic: {service: true, dns: {10.96.0.10: answer, 10.244.1.2: answer}}
        membership: joined
        caDigest: a3eba382bf35814901adef2852080ba3dc598b72bcf4b99a9b40883876882af5
        missingPackages: []
        release: v1.32.3
        staged: null
        stamp:
          version: v1.32.3
          settings: {cluster: 7a38905296006c57, node: 74234e98afe7498f, addons: 8c26fd89a454f435}
        upgrading: false
        adopted: false
        packaged: false
        errands: []
        hooksDue: []
        onPreviousKey: false
        previousKeyIsAuthorized: false
        programs: {kubeadm: v1.32.3, kubectl: v1.32.3, kubelet: v1.32.3}
        services:
          containerd: {active: true, enabled: true}
          kubelet: {active: true, enabled: true}
          kubewright-network: {active: false, enabled: true}
        files: {/etc/cni/net.d/10-kubewright.conflist: 02bb29bde2dcec7cb7144e9d748a33ae10ea5d404e4598659d8bb4d8a5e0bb43,
          /etc/containerd/config.toml: 6f74718b834a71ca3affb3cb17ff70e30a98312559cf0fede7d68681de4eb91e, /etc/kubewright/network: 26857d98e2f3005c4234ff019525ebaec667b93b169c01a970e71edd2924b520,
          /etc/sysctl.d/99-zz-kubewright.conf: 49e40332aec2edb774ba4817cf0be831cc2bf50ede6b2320c7ffe12b85e0448f, /etc/systemd/networkd.conf.d/kubewright.conf: 0222ea4f0502accb72e04843512df4613a5b3c9292c6d9ed5fc188a1505a73dc,
          /etc/systemd/system/kubelet.service: 6e757d8e233e207bdf0cf700f9c5f4f6737d22ba8f566f072aa0aa0acc0a74b2, /etc/systemd/system/kubewright-network.service: f6bae8c8e9d65fb2b2ec9a48d34dcf2a565055cdaf29f5501706e0cec6451043,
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
          certificatesExpireAt: '2027-12-31T12:54:39Z'
        fitness: null
    10.213.0.12:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHjurVcqLzM49v1J5bsZk7DXrrPCLwUfJImKgKT/elhR
        bastionKey: null
        hostname: n2
        identifiers: {machine-id: a42f63f9a5ee4d0bafe37af36cdd77b2}
        arch: amd64
        container: true
        openrc: false
        addresses: [10.213.0.12/24]
        claim: {cluster: 5be1f93b-e690-4db0-99ac-725ea64f2e37, clusterName: kubeadm, machine: a99a6565-5094-1dd7-d9c6-d015903de944,
          nodeName: n2, nodeAddress: 10.213.0.12, controller: false, pool: apps}
        epoch: 1
        busy: false
        traffic: {service: true, dns: {10.96.0.10: answer, 10.244.1.2: answer}}
        membership: joined
        caDigest: a3eba382bf35814901adef2852080ba3dc598b72bcf4b99a9b40883876882af5
        missingPackages: []
        release: v1.32.3
        staged: null
        stamp:
          version: v1.32.3
          settings: {cluster: 7a38905296006c57, node: 74234e98afe7498f, addons: 8c26fd89a454f435}
        upgrading: false
        adopted: false
        packaged: false
        errands: []
        hooksDue: []
        onPreviousKey: false
        previousKeyIsAuthorized: false
        programs: {kubeadm: v1.32.3, kubelet: v1.32.3}
        services:
          containerd: {active: true, enabled: true}
          kubelet: {active: true, enabled: true}
          kubewright-network: {active: false, enabled: true}
        files: {/etc/cni/net.d/10-kubewright.conflist: 4141745f97994ecfcc7e2e6c0dabe3cd31fa24d73d7bbd3568bba47b85c4119f,
          /etc/containerd/config.toml: 6f74718b834a71ca3affb3cb17ff70e30a98312559cf0fede7d68681de4eb91e, /etc/kubewright/network: 26857d98e2f3005c4234ff019525ebaec667b93b169c01a970e71edd2924b520,
          /etc/sysctl.d/99-zz-kubewright.conf: 49e40332aec2edb774ba4817cf0be831cc2bf50ede6b2320c7ffe12b85e0448f, /etc/systemd/networkd.conf.d/kubewright.conf: 0222ea4f0502accb72e04843512df4613a5b3c9292c6d9ed5fc188a1505a73dc,
          /etc/systemd/system/kubelet.service: 6e757d8e233e207bdf0cf700f9c5f4f6737d22ba8f566f072aa0aa0acc0a74b2, /etc/systemd/system/kubewright-network.service: f6bae8c8e9d65fb2b2ec9a48d34dcf2a565055cdaf29f5501706e0cec6451043,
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
        dns: {address: 10.96.0.10, pods: [{name: coredns, node: n2, address: 10.244.1.2, port: 53}]}
      stateId: 1dba3f96-cba2-4919-997f-bf3c0f0c70c6
      version: v1.32.3
      nodes:
        n1:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: n1,
            kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: '', node.kubernetes.io/exclude-from-external-load-balancers: ''}
          annotations: {kubeadm.alpha.kubernetes.io/cri-socket: 'unix:///run/containerd/containerd.sock', kubewright.io/owned: '{"labels":["node-role.kubernetes.io/control-plane"],"taints":["node-role.kubernetes.io/control-plane:NoSchedule"]}',
            node.alpha.kubernetes.io/ttl: '0', volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
          taints:
          - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3
          address: 10.213.0.11
          podRange: 10.244.0.0/24
        n2:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: n2,
            kubernetes.io/os: linux, tier: web}
          annotations: {kubeadm.alpha.kubernetes.io/cri-socket: 'unix:///run/containerd/containerd.sock', kubewright.io/owned: '{"labels":["tier"]}',
            node.alpha.kubernetes.io/ttl: '0', volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
          taints: []
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3
          address: 10.213.0.12
          podRange: 10.244.1.0/24
      adjustments: [accessRoles, proxyFailover, dnsSpread]
      objects: {}
  scope: ''
  configSecrets: ''
