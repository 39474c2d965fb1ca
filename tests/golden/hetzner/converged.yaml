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
record:
  established: true
  founder: 83c8f551-5b0b-c1fa-2cdc-c86fcb21504c
  version: {version: v1.32.3+k3s1, channel: null, resolvedAt: '2026-12-31T12:56:17.803055065Z'}
  settings: {cluster: 3d96266bb49f6713, node: 44136fa355b3678a, addons: e3b0c44298fc1c14}
  offer: null
  adoption: null
  files: []
  objects: {}
  restoring: null
  milestones: []
  lastBackupAt: null
  caDigest: ecac315b85661f017cde23ccb71da062fb7012bafd65bfc1f7feae025f6dd209
  stateId: e77e0669-cebd-47c9-9e91-119e3ad4dce9
  machines:
  - id: 83c8f551-5b0b-c1fa-2cdc-c86fcb21504c
    login: {address: 10.213.0.129, port: 22, user: root, credential: lab, hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOsgIN+5bZbJL8eK4/hHL3lCvY2/X+CQHy4vIR0GT83M,
      bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOsgIN+5bZbJL8eK4/hHL3lCvY2/X+CQHy4vIR0GT83M
    pool: control
    role: controller
    nodeName: hetzner-control-1
    nodeAddress: 10.0.0.3
    adopted: false
  - id: 869fdda6-c58e-7df9-5a0a-d17c5d52957f
    login: {address: 10.213.0.130, port: 22, user: root, credential: lab, hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIM0HYjCzESHyvLaHJts6JBBnujcgNFQW1lBV8t3vnLuY,
      bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIM0HYjCzESHyvLaHJts6JBBnujcgNFQW1lBV8t3vnLuY
    pool: apps
    role: worker
    nodeName: hetzner-apps-1
    nodeAddress: 10.0.0.4
    adopted: false
  bastionKeys: {}
  unsettled: false
  cloud:
    servers:
    - name: hetzner-control-1
      pool: control
      controller: true
      shape: {machineType: cx23, image: debian-13, location: fsn1, private: false, spread: true, extras: 44136fa355b3678a,
        credential: null}
      group: 1
      stage: wanted
      id: '5000000010'
      providerId: hcloud://5000000010
      publicAddress: 10.213.0.129
      privateAddress: 10.0.0.3
      firstKey: null
      hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOsgIN+5bZbJL8eK4/hHL3lCvY2/X+CQHy4vIR0GT83M
      admitted: true
      interface: enp7s0
    - name: hetzner-apps-1
      pool: apps
      controller: false
      shape: {machineType: cx33, image: debian-13, location: fsn1, private: false, spread: true, extras: 44136fa355b3678a,
        credential: null}
      group: 1
      stage: wanted
      id: '5000000016'
      providerId: hcloud://5000000016
      publicAddress: 10.213.0.130
      privateAddress: 10.0.0.4
      firstKey: null
      hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIM0HYjCzESHyvLaHJts6JBBnujcgNFQW1lBV8t3vnLuY
      admitted: true
      interface: enp7s0
    serials: {apps: 1, control: 1}
    apiAddress: 10.213.0.128
    user: null
    replacements: []
    addons: {}
observation:
  observedAt: '2026-12-31T12:56:36.052927845Z'
  hosts:
    10.213.0.129:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOsgIN+5bZbJL8eK4/hHL3lCvY2/X+CQHy4vIR0GT83M
        bastionKey: null
        hostname: hetzner-control-1
        identifiers: {machine-id: cdfcc87dc52347d8bed535255aacaf66}
        arch: amd64
        container: true
        openrc: false
        addresses: [10.213.0.129/32, 10.0.0.3/32, 10.42.0.0/32]
        claim: {cluster: 708753c1-24be-4be2-b4d2-54668d53b4bb, clusterName: hetzner, machine: 83c8f551-5b0b-c1fa-2cdc-c86fcb21504c,
          nodeName: hetzner-control-1, nodeAddress: 10.0.0.3, controller: true, pool: control}
        epoch: 1
        busy: false
        traffic: {service: true, dns: {10.43.0.10: answer, 10.42.0.2: answer}}
        membership: joined
        caDigest: ecac315b85661f017cde23ccb71da062fb7012bafd65bfc1f7feae025f6dd209
        missingPackages: []
        release: v1.32.3+k3s1
        staged: null
        stamp:
          version: v1.32.3+k3s1
          settings: {cluster: 3d96266bb49f6713, node: 44136fa355b3678a, addons: e3b0c44298fc1c14}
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
        routes: {10.0.0.0/10: 10.0.0.1, 10.42.1.0/24: 10.42.1.0}
        altered: []
        networkFaults: []
        controlPlane:
          apiReady: true
          etcdHealthy: true
          etcdMembers:
          - {id: 2743428705305199853, name: hetzner-control-1-b58fd736, peerAddress: 10.0.0.3, learner: false}
          loneDatastore: false
          certificatesExpireAt: '2027-12-31T12:56:23Z'
        fitness: null
    10.213.0.130:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIM0HYjCzESHyvLaHJts6JBBnujcgNFQW1lBV8t3vnLuY
        bastionKey: null
        hostname: hetzner-apps-1
        identifiers: {machine-id: 82484f75760a4d57979879346cd6f693}
        arch: amd64
        container: true
        openrc: false
        addresses: [10.213.0.130/32, 10.0.0.4/32, 10.42.1.0/32]
        claim: {cluster: 708753c1-24be-4be2-b4d2-54668d53b4bb, clusterName: hetzner, machine: 869fdda6-c58e-7df9-5a0a-d17c5d52957f,
          nodeName: hetzner-apps-1, nodeAddress: 10.0.0.4, controller: false, pool: apps}
        epoch: 1
        busy: false
        traffic: {service: true, dns: {10.43.0.10: answer, 10.42.0.2: answer}}
        membership: joined
        caDigest: ecac315b85661f017cde23ccb71da062fb7012bafd65bfc1f7feae025f6dd209
        missingPackages: []
        release: v1.32.3+k3s1
        staged: null
        stamp:
          version: v1.32.3+k3s1
          settings: {cluster: 3d96266bb49f6713, node: 44136fa355b3678a, addons: e3b0c44298fc1c14}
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
        routes: {10.0.0.0/10: 10.0.0.1, 10.42.0.0/24: 10.42.0.0}
        altered: []
        networkFaults: []
        controlPlane: null
        fitness: null
  api:
    Ok:
      checks:
        secrets: {hetzner-control-1: works}
        dns: {address: 10.43.0.10, pods: [{name: coredns, node: hetzner-control-1, address: 10.42.0.2, port: 53}]}
      stateId: e77e0669-cebd-47c9-9e91-119e3ad4dce9
      version: v1.32.3+k3s1
      nodes:
        hetzner-apps-1:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: hetzner-apps-1,
            kubernetes.io/os: linux, tier: web}
          annotations: {k3s.io/hostname: hetzner-apps-1, k3s.io/internal-ip: 10.0.0.4, k3s.io/node-args: '["agent","--flannel-iface","enp7s0","--kubelet-arg","provider-id=hcloud://5000000016","--node-ip","10.0.0.4","--node-name","hetzner-apps-1","--server","https://10.0.0.3:6443","--token","********"]',
            k3s.io/node-config-hash: e655437dff909bfe3b38acc68af5aae22db58e22546902c8b4934e5163dbef5c, k3s.io/node-env: '{}',
            kubewright.io/owned: '{"labels":["tier"]}', node.alpha.kubernetes.io/ttl: '0', volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
          taints: []
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3+k3s1
          address: 10.0.0.4
          podRange: 10.42.1.0/24
        hetzner-control-1:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: hetzner-control-1,
            kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: 'true', node-role.kubernetes.io/etcd: 'true',
            node-role.kubernetes.io/master: 'true'}
          annotations: {etcd.k3s.cattle.io/node-address: 10.0.0.3, etcd.k3s.cattle.io/node-name: hetzner-control-1-b58fd736,
            k3s.io/hostname: hetzner-control-1, k3s.io/internal-ip: 10.0.0.3, k3s.io/node-args: '["server","--cluster-cidr","10.42.0.0/16","--flannel-iface","enp7s0","--kubelet-arg","provider-id=hcloud://5000000010","--node-ip","10.0.0.3","--node-name","hetzner-control-1","--node-taint","node-role.kubernetes.io/control-plane:NoSchedule","--service-cidr","10.43.0.0/16","--tls-san","10.213.0.128","--cluster-init","true","--token","********"]',
            k3s.io/node-config-hash: d352d024e0c6ddbb2d6186b9b2e6c666666de299e5752e1b70d265dd357a9656, k3s.io/node-env: '{}',
            kubewright.io/owned: '{"labels":["node-role.kubernetes.io/control-plane"],"taints":["node-role.kubernetes.io/control-plane:NoSchedule"]}',
            node.alpha.kubernetes.io/ttl: '0', volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
          taints:
          - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3+k3s1
          address: 10.0.0.3
          podRange: 10.42.0.0/24
      adjustments: [accessRoles, proxyFailover]
      objects: {}
  cloud:
    Ok:
      inventory:
        resources:
        - resource:
            kind: network
            name: hetzner-network
            settings:
              ip_range: 10.0.0.0/10
              labels: {kubewright.io/cluster: 708753c1-24be-4be2-b4d2-54668d53b4bb}
              network_zone: eu-central
              subnet: 10.0.0.0/16
          id: '5000000001'
          borrowed: false
        - resource: {kind: sshKey, name: hetzner-fd41a196, settings: null}
          id: '5000000002'
          borrowed: false
        - resource:
            kind: firewall
            name: hetzner-firewall
            settings:
              labels: {kubewright.io/cluster: 708753c1-24be-4be2-b4d2-54668d53b4bb}
              rules:
              - description: null
                destination_ips: []
                direction: in
                port: '22'
                protocol: tcp
                source_ips: [0.0.0.0/0]
              - description: null
                destination_ips: []
                direction: in
                port: '6443'
                protocol: tcp
                source_ips: [0.0.0.0/0]
              - description: null
                destination_ips: []
                direction: in
                port: null
                protocol: icmp
                source_ips: [0.0.0.0/0, '::/0']
              selector: kubewright.io/cluster=708753c1-24be-4be2-b4d2-54668d53b4bb
          id: '5000000003'
          borrowed: false
        - resource:
            kind: placementGroup
            name: hetzner-apps-spread1
            settings:
              labels: {kubewright.io/cluster: 708753c1-24be-4be2-b4d2-54668d53b4bb}
              type: spread
          id: '5000000006'
          borrowed: false
        - resource:
            kind: placementGroup
            name: hetzner-control-spread1
            settings:
              labels: {kubewright.io/cluster: 708753c1-24be-4be2-b4d2-54668d53b4bb}
              type: spread
          id: '5000000007'
          borrowed: false
        - resource:
            kind: loadBalancer
            name: hetzner-api
            settings:
              attached: true
              labels: {kubewright.io/cluster: 708753c1-24be-4be2-b4d2-54668d53b4bb}
              location: fsn1
              service:
                destination_port: 6443
                health_check: {interval: 5, port: 6443, protocol: tcp, retries: 2, timeout: 3}
                listen_port: 6443
                protocol: tcp
                proxyprotocol: false
              target:
                label_selector: {selector: 'kubewright.io/cluster=708753c1-24be-4be2-b4d2-54668d53b4bb,kubewright.io/role=controller'}
                type: label_selector
                use_private_ip: true
              type: lb11
          id: '5000000008'
          borrowed: false
        servers:
          hetzner-apps-1:
            name: hetzner-apps-1
            id: '5000000016'
            providerId: hcloud://5000000016
            power: running
            machineType: cx33
            location: fsn1
            publicAddress: 10.213.0.130
            privateAddress: 10.0.0.4
            firstKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBdS+raSwOg/G3COt41xSCjl6rma7MppoyaelTV23VKn
            keys: null
            uses:
            - [placementGroup, '5000000006']
            fault: null
            unmarked: false
          hetzner-control-1:
            name: hetzner-control-1
            id: '5000000010'
            providerId: hcloud://5000000010
            power: running
            machineType: cx23
            location: fsn1
            publicAddress: 10.213.0.129
            privateAddress: 10.0.0.3
            firstKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOOjfESoB0GyLftdLf5QgeDegkzcG89B2ocpszYd0dDK
            keys: null
            uses:
            - [placementGroup, '5000000007']
            fault: null
            unmarked: false
        apiAddress: 10.213.0.128
        user: null
        leftovers: []
      publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPmhyg1qKMu15Ljwk1j3gC6nGojIgkOH1Wk+lAgNf+ZH
      arrivals: {}
  scope: ''
  configSecrets: ''
