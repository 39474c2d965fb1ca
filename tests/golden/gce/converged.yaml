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
record:
  established: true
  founder: db81b209-3e61-18fb-74c7-e4b85ef515ef
  version: {version: v1.32.3, channel: null, resolvedAt: '2026-12-31T12:56:41.487914355Z'}
  settings: {cluster: d780b28b86a4035d, node: 74234e98afe7498f, addons: 8c26fd89a454f435}
  offer: null
  adoption: null
  files: []
  objects: {}
  restoring: null
  milestones: []
  lastBackupAt: null
  caDigest: d21a35b66bc39f17023aa039ff13208220819211fafe2e420058f9ddc100f4e8
  stateId: 0984f481-8cdb-4aa7-bb69-e44f0be0a01a
  machines:
  - id: db81b209-3e61-18fb-74c7-e4b85ef515ef
    login: {address: 10.213.0.129, port: 22, user: kubewright, credential: lab, hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBcbllRQdQGv3nxv+I4HaBQKzKnezk8RrorTeW8F5s+1,
      bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBcbllRQdQGv3nxv+I4HaBQKzKnezk8RrorTeW8F5s+1
    pool: control
    role: controller
    nodeName: gce-control-1
    nodeAddress: 10.0.0.2
    adopted: false
  - id: 365e4e22-6511-8cd0-0f10-469de40371f4
    login: {address: 10.213.0.130, port: 22, user: kubewright, credential: lab, hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHLagRmtULwgjuTKi+SYKIP9TR/Mu+JxYLwOsb+wLu8G,
      bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHLagRmtULwgjuTKi+SYKIP9TR/Mu+JxYLwOsb+wLu8G
    pool: apps
    role: worker
    nodeName: gce-apps-1
    nodeAddress: 10.0.0.3
    adopted: false
  bastionKeys: {}
  unsettled: false
  cloud:
    servers:
    - name: gce-control-1
      pool: control
      controller: true
      shape: {machineType: e2-standard-2, image: projects/debian-cloud/global/images/family/debian-13, location: europe-west1-b,
        private: false, spread: false, extras: 082ff0ad85abd430, credential: null}
      group: null
      stage: wanted
      id: '2744548491849395559'
      providerId: gce://lab-project/europe-west1-b/gce-control-1
      publicAddress: 10.213.0.129
      privateAddress: 10.0.0.2
      firstKey: null
      hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBcbllRQdQGv3nxv+I4HaBQKzKnezk8RrorTeW8F5s+1
      admitted: true
      interface: ens4
    - name: gce-apps-1
      pool: apps
      controller: false
      shape: {machineType: e2-medium, image: projects/debian-cloud/global/images/family/debian-13, location: europe-west1-c,
        private: false, spread: false, extras: 082ff0ad85abd430, credential: null}
      group: null
      stage: wanted
      id: '2237361286608748788'
      providerId: gce://lab-project/europe-west1-c/gce-apps-1
      publicAddress: 10.213.0.130
      privateAddress: 10.0.0.3
      firstKey: null
      hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHLagRmtULwgjuTKi+SYKIP9TR/Mu+JxYLwOsb+wLu8G
      admitted: true
      interface: ens4
    serials: {apps: 1, control: 1}
    apiAddress: 10.213.0.128
    user: null
    replacements: []
    addons: {}
observation:
  observedAt: '2026-12-31T12:57:23.744269893Z'
  hosts:
    10.213.0.129:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBcbllRQdQGv3nxv+I4HaBQKzKnezk8RrorTeW8F5s+1
        bastionKey: null
        hostname: gce-control-1
        identifiers: {machine-id: f0391aaa3a7347769e453f735a11098e}
        arch: amd64
        container: true
        openrc: false
        addresses: [10.0.0.2/32]
        claim: {cluster: 7d5b5fa3-0b88-458a-89b3-00b0352863c9, clusterName: gce, machine: db81b209-3e61-18fb-74c7-e4b85ef515ef,
          nodeName: gce-control-1, nodeAddress: 10.0.0.2, controller: true, pool: control}
        epoch: 2
        busy: false
        traffic: {service: true, dns: {10.96.0.10: answer, 10.244.0.2: answer}}
        membership: joined
        caDigest: d21a35b66bc39f17023aa039ff13208220819211fafe2e420058f9ddc100f4e8
        missingPackages: []
        release: v1.32.3
        staged: null
        stamp:
          version: v1.32.3
          settings: {cluster: d780b28b86a4035d, node: 74234e98afe7498f, addons: 8c26fd89a454f435}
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
        files: {/etc/cni/net.d/10-kubewright.conflist: 5c1f752d39d0396148dbe0b582553bd0673b38585e884b6aa31b64850c7d0780,
          /etc/containerd/config.toml: 6f74718b834a71ca3affb3cb17ff70e30a98312559cf0fede7d68681de4eb91e, /etc/kubewright/network: 1ec3fe3bffbda370ba134187d3a21401bda5485270ac3f8dfa85c69896652d1f,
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
          - {id: 1143524885326647474, name: gce-control-1, peerAddress: 10.0.0.2, learner: false}
          loneDatastore: false
          certificatesExpireAt: '2027-12-31T12:56:58Z'
        fitness: null
    10.213.0.130:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHLagRmtULwgjuTKi+SYKIP9TR/Mu+JxYLwOsb+wLu8G
        bastionKey: null
        hostname: gce-apps-1
        identifiers: {machine-id: 77e65c9fb015467bbf62cfc89a3e196b}
        arch: amd64
        container: true
        openrc: false
        addresses: [10.0.0.3/32]
        claim: {cluster: 7d5b5fa3-0b88-458a-89b3-00b0352863c9, clusterName: gce, machine: 365e4e22-6511-8cd0-0f10-469de40371f4,
          nodeName: gce-apps-1, nodeAddress: 10.0.0.3, controller: false, pool: apps}
        epoch: 2
        busy: false
        traffic: {service: true, dns: {10.96.0.10: answer, 10.244.0.2: answer}}
        membership: joined
        caDigest: d21a35b66bc39f17023aa039ff13208220819211fafe2e420058f9ddc100f4e8
        missingPackages: []
        release: v1.32.3
        staged: null
        stamp:
          version: v1.32.3
          settings: {cluster: d780b28b86a4035d, node: 74234e98afe7498f, addons: 8c26fd89a454f435}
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
        files: {/etc/cni/net.d/10-kubewright.conflist: 239f83fb51d4a19df99c7c09319c57097e02ebf0247bbd0cf83b6afc56db6892,
          /etc/containerd/config.toml: 6f74718b834a71ca3affb3cb17ff70e30a98312559cf0fede7d68681de4eb91e, /etc/kubewright/network: 1ec3fe3bffbda370ba134187d3a21401bda5485270ac3f8dfa85c69896652d1f,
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
        secrets: {gce-control-1: works}
        dns: {address: 10.96.0.10, pods: [{name: coredns, node: gce-control-1, address: 10.244.0.2, port: 53}]}
      stateId: 0984f481-8cdb-4aa7-bb69-e44f0be0a01a
      version: v1.32.3
      nodes:
        gce-apps-1:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: gce-apps-1,
            kubernetes.io/os: linux, tier: web}
          annotations: {kubeadm.alpha.kubernetes.io/cri-socket: 'unix:///run/containerd/containerd.sock', kubewright.io/owned: '{"labels":["tier"]}',
            node.alpha.kubernetes.io/ttl: '0', volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
          taints: []
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3
          address: 10.0.0.3
          podRange: 10.244.1.0/24
        gce-control-1:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: gce-control-1,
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
          address: 10.0.0.2
          podRange: 10.244.0.0/24
      adjustments: [accessRoles, proxyFailover, dnsSpread]
      objects: {}
  cloud:
    Ok:
      inventory:
        resources:
        - resource:
            kind: network
            name: gce-network
            settings:
              autoCreateSubnetworks: false
              creationTimestamp: '2026-12-31T12:56:41.534+00:00'
              description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9
              id: '6082669656877628474'
              kind: compute#network
              name: gce-network
              networkFirewallPolicyEnforcementOrder: AFTER_CLASSIC_FIREWALL
              routingConfig: {routingMode: REGIONAL}
              selfLink: projects/lab-project/global/networks/gce-network
              subnetworks: [projects/lab-project/regions/europe-west1/subnetworks/gce-nodes]
          id: projects/lab-project/global/networks/gce-network
          borrowed: false
        - resource:
            kind: subnetwork
            name: gce-nodes
            settings: {creationTimestamp: '2026-12-31T12:56:41.793+00:00', description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9,
              fingerprint: oGP2i_KCTg0=, gatewayAddress: 10.0.0.1, id: '5467823328839199631', ipCidrRange: 10.0.0.0/16,
              kind: compute#subnetwork, name: gce-nodes, network: projects/lab-project/global/networks/gce-network, privateIpGoogleAccess: false,
              privateIpv6GoogleAccess: DISABLE_GOOGLE_ACCESS, purpose: PRIVATE, region: projects/lab-project/regions/europe-west1,
              selfLink: projects/lab-project/regions/europe-west1/subnetworks/gce-nodes, stackType: IPV4_ONLY}
          id: projects/lab-project/regions/europe-west1/subnetworks/gce-nodes
          borrowed: false
        - resource:
            kind: firewall
            name: gce-checks
            settings:
              allowed:
              - IPProtocol: tcp
                ports: ['6443']
              creationTimestamp: '2026-12-31T12:56:42.064+00:00'
              description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9
              direction: INGRESS
              disabled: false
              id: '2115789427417356424'
              kind: compute#firewall
              logConfig: {enable: false}
              name: gce-checks
              network: projects/lab-project/global/networks/gce-network
              priority: 1000
              selfLink: projects/lab-project/global/firewalls/gce-checks
              sourceRanges: [35.191.0.0/16, 209.85.152.0/22, 209.85.204.0/22]
              targetTags: [gce-node]
          id: projects/lab-project/global/firewalls/gce-checks
          borrowed: false
        - resource:
            kind: firewall
            name: gce-internal
            settings:
              allowed:
              - {IPProtocol: all}
              creationTimestamp: '2026-12-31T12:56:42.060+00:00'
              description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9
              direction: INGRESS
              disabled: false
              id: '8507570020103675731'
              kind: compute#firewall
              logConfig: {enable: false}
              name: gce-internal
              network: projects/lab-project/global/networks/gce-network
              priority: 1000
              selfLink: projects/lab-project/global/firewalls/gce-internal
              sourceRanges: [10.0.0.0/16, 10.244.0.0/16]
              targetTags: [gce-node]
          id: projects/lab-project/global/firewalls/gce-internal
          borrowed: false
        - resource:
            kind: firewall
            name: gce-tcp22
            settings:
              allowed:
              - IPProtocol: tcp
                ports: ['22']
              creationTimestamp: '2026-12-31T12:56:42.062+00:00'
              description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9
              direction: INGRESS
              disabled: false
              id: '9043404364846104830'
              kind: compute#firewall
              logConfig: {enable: false}
              name: gce-tcp22
              network: projects/lab-project/global/networks/gce-network
              priority: 1000
              selfLink: projects/lab-project/global/firewalls/gce-tcp22
              sourceRanges: [0.0.0.0/0]
              targetTags: [gce-node]
          id: projects/lab-project/global/firewalls/gce-tcp22
          borrowed: false
        - resource:
            kind: firewall
            name: gce-tcp6443
            settings:
              allowed:
              - IPProtocol: tcp
                ports: ['6443']
              creationTimestamp: '2026-12-31T12:56:42.063+00:00'
              description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9
              direction: INGRESS
              disabled: false
              id: '4450237566979575040'
              kind: compute#firewall
              logConfig: {enable: false}
              name: gce-tcp6443
              network: projects/lab-project/global/networks/gce-network
              priority: 1000
              selfLink: projects/lab-project/global/firewalls/gce-tcp6443
              sourceRanges: [0.0.0.0/0]
              targetTags: [gce-node]
          id: projects/lab-project/global/firewalls/gce-tcp6443
          borrowed: false
        - resource: {kind: instanceTemplate, name: gce-apps-c36a1aaf, settings: null}
          id: projects/lab-project/global/instanceTemplates/gce-apps-c36a1aaf
          borrowed: false
        - resource: {kind: instanceTemplate, name: gce-control-369483c6, settings: null}
          id: projects/lab-project/global/instanceTemplates/gce-control-369483c6
          borrowed: false
        - resource:
            kind: address
            name: gce-api
            settings:
              address: 10.213.0.128
              addressType: EXTERNAL
              creationTimestamp: '2026-12-31T12:56:42.851+00:00'
              description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9
              id: '4295213561047150790'
              kind: compute#address
              labelFingerprint: RBNvo1WzZ4o=
              name: gce-api
              networkTier: PREMIUM
              region: projects/lab-project/regions/europe-west1
              selfLink: projects/lab-project/regions/europe-west1/addresses/gce-api
              status: IN_USE
              users: [projects/lab-project/regions/europe-west1/forwardingRules/gce-api]
          id: projects/lab-project/regions/europe-west1/addresses/gce-api
          borrowed: false
        - resource:
            kind: healthCheck
            name: gce-api
            settings:
              checkIntervalSec: 5
              creationTimestamp: '2026-12-31T12:56:43.116+00:00'
              description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9
              healthyThreshold: 2
              id: '9092020264768980599'
              kind: compute#healthCheck
              name: gce-api
              region: projects/lab-project/regions/europe-west1
              selfLink: projects/lab-project/regions/europe-west1/healthChecks/gce-api
              tcpHealthCheck: {port: 6443, proxyHeader: NONE}
              timeoutSec: 5
              type: TCP
              unhealthyThreshold: 2
          id: projects/lab-project/regions/europe-west1/healthChecks/gce-api
          borrowed: false
        - resource:
            kind: backendService
            name: gce-api
            settings:
              backends:
              - {balancingMode: CONNECTION, group: projects/lab-project/zones/europe-west1-b/instanceGroups/gce-control-b}
              connectionDraining: {drainingTimeoutSec: 0}
              creationTimestamp: '2026-12-31T12:56:43.386+00:00'
              description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9
              fingerprint: WdzwhDVSNWw=
              healthChecks: [projects/lab-project/regions/europe-west1/healthChecks/gce-api]
              id: '1520861025699080585'
              kind: compute#backendService
              loadBalancingScheme: EXTERNAL
              name: gce-api
              protocol: TCP
              region: projects/lab-project/regions/europe-west1
              selfLink: projects/lab-project/regions/europe-west1/backendServices/gce-api
              sessionAffinity: NONE
              timeoutSec: 30
          id: projects/lab-project/regions/europe-west1/backendServices/gce-api
          borrowed: false
        - resource:
            kind: loadBalancer
            name: gce-api
            settings:
              IPAddress: 10.213.0.128
              IPProtocol: TCP
              backendService: projects/lab-project/regions/europe-west1/backendServices/gce-api
              creationTimestamp: '2026-12-31T12:56:43.670+00:00'
              description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9
              fingerprint: KDRRcilLW_Q=
              id: '8452209908263224473'
              kind: compute#forwardingRule
              labelFingerprint: RBNvo1WzZ4o=
              loadBalancingScheme: EXTERNAL
              name: gce-api
              networkTier: PREMIUM
              ports: ['6443']
              region: projects/lab-project/regions/europe-west1
              selfLink: projects/lab-project/regions/europe-west1/forwardingRules/gce-api
          id: projects/lab-project/regions/europe-west1/forwardingRules/gce-api
          borrowed: false
        - resource:
            kind: route
            name: gce-apps-1-d318790d
            settings: {creationTimestamp: '2026-12-31T12:57:20.036+00:00', description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9,
              destRange: 10.244.1.0/24, id: '6115896139454125146', kind: compute#route, name: gce-apps-1-d318790d, network: projects/lab-project/global/networks/gce-network,
              nextHopInstance: projects/lab-project/zones/europe-west1-c/instances/gce-apps-1, priority: 1000, selfLink: projects/lab-project/global/routes/gce-apps-1-d318790d}
          id: projects/lab-project/global/routes/gce-apps-1-d318790d
          borrowed: false
        - resource:
            kind: route
            name: gce-control-1-a7745fa0
            settings: {creationTimestamp: '2026-12-31T12:57:20.014+00:00', description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9,
              destRange: 10.244.0.0/24, id: '4832763110750857112', kind: compute#route, name: gce-control-1-a7745fa0,
              network: projects/lab-project/global/networks/gce-network, nextHopInstance: projects/lab-project/zones/europe-west1-b/instances/gce-control-1,
              priority: 1000, selfLink: projects/lab-project/global/routes/gce-control-1-a7745fa0}
          id: projects/lab-project/global/routes/gce-control-1-a7745fa0
          borrowed: false
        - resource:
            kind: instanceGroup
            name: gce-control-b
            settings:
              baseInstanceName: gce-control-b
              creationTimestamp: '2026-12-31T12:56:42.588+00:00'
              currentActions: {abandoning: 0, creating: 0, creatingWithoutRetries: 0, deleting: 0, none: 1, recreating: 0,
                refreshing: 0, restarting: 0, verifying: 0}
              description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9
              fingerprint: lnv_eZHXhJY=
              id: '2869584696273076097'
              instanceGroup: projects/lab-project/zones/europe-west1-b/instanceGroups/gce-control-b
              instanceLifecyclePolicy: {defaultActionOnFailure: DO_NOTHING, forceUpdateOnRepair: 'NO'}
              instanceTemplate: projects/lab-project/global/instanceTemplates/gce-control-369483c6
              kind: compute#instanceGroupManager
              listManagedInstancesResults: PAGELESS
              name: gce-control-b
              selfLink: projects/lab-project/zones/europe-west1-b/instanceGroupManagers/gce-control-b
              standbyPolicy: {initialDelaySec: 0, mode: MANUAL}
              status:
                allInstancesConfig: {effective: true}
                isStable: true
                stateful:
                  hasStatefulConfig: true
                  perInstanceConfigs: {allEffective: true}
                versionTarget: {isReached: true}
              targetSize: 1
              targetStoppedSize: 0
              targetSuspendedSize: 0
              updatePolicy:
                maxSurge: {fixed: 0}
                maxUnavailable: {fixed: 1}
                minimalAction: REPLACE
                replacementMethod: RECREATE
                type: OPPORTUNISTIC
              versions:
              - {instanceTemplate: projects/lab-project/global/instanceTemplates/gce-control-369483c6}
              zone: europe-west1-b
          id: projects/lab-project/zones/europe-west1-b/instanceGroupManagers/gce-control-b
          borrowed: false
        - resource:
            kind: instanceGroup
            name: gce-apps-c
            settings:
              baseInstanceName: gce-apps-c
              creationTimestamp: '2026-12-31T12:56:42.590+00:00'
              currentActions: {abandoning: 0, creating: 0, creatingWithoutRetries: 0, deleting: 0, none: 1, recreating: 0,
                refreshing: 0, restarting: 0, verifying: 0}
              description: kubewright-cluster=7d5b5fa3-0b88-458a-89b3-00b0352863c9
              fingerprint: xdUqjqvfawI=
              id: '3351213428581840859'
              instanceGroup: projects/lab-project/zones/europe-west1-c/instanceGroups/gce-apps-c
              instanceLifecyclePolicy: {defaultActionOnFailure: DO_NOTHING, forceUpdateOnRepair: 'NO'}
              instanceTemplate: projects/lab-project/global/instanceTemplates/gce-apps-c36a1aaf
              kind: compute#instanceGroupManager
              listManagedInstancesResults: PAGELESS
              name: gce-apps-c
              selfLink: projects/lab-project/zones/europe-west1-c/instanceGroupManagers/gce-apps-c
              standbyPolicy: {initialDelaySec: 0, mode: MANUAL}
              status:
                allInstancesConfig: {effective: true}
                isStable: true
                stateful:
                  hasStatefulConfig: true
                  perInstanceConfigs: {allEffective: true}
                versionTarget: {isReached: true}
              targetSize: 1
              targetStoppedSize: 0
              targetSuspendedSize: 0
              updatePolicy:
                maxSurge: {fixed: 0}
                maxUnavailable: {fixed: 1}
                minimalAction: REPLACE
                replacementMethod: RECREATE
                type: OPPORTUNISTIC
              versions:
              - {instanceTemplate: projects/lab-project/global/instanceTemplates/gce-apps-c36a1aaf}
              zone: europe-west1-c
          id: projects/lab-project/zones/europe-west1-c/instanceGroupManagers/gce-apps-c
          borrowed: false
        servers:
          gce-apps-1:
            name: gce-apps-1
            id: '2237361286608748788'
            providerId: gce://lab-project/europe-west1-c/gce-apps-1
            power: running
            machineType: e2-medium
            location: europe-west1-c
            publicAddress: 10.213.0.130
            privateAddress: 10.0.0.3
            firstKey: null
            keys: kubewright:ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPmhyg1qKMu15Ljwk1j3gC6nGojIgkOH1Wk+lAgNf+ZH kubewright
            uses:
            - [instanceGroup, projects/lab-project/zones/europe-west1-c/instanceGroupManagers/gce-apps-c]
            - [instanceTemplate, gce-apps-c36a1aaf]
            - [instanceTemplate, gce-apps-c36a1aaf]
            fault: null
            unmarked: false
          gce-control-1:
            name: gce-control-1
            id: '2744548491849395559'
            providerId: gce://lab-project/europe-west1-b/gce-control-1
            power: running
            machineType: e2-standard-2
            location: europe-west1-b
            publicAddress: 10.213.0.129
            privateAddress: 10.0.0.2
            firstKey: null
            keys: kubewright:ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPmhyg1qKMu15Ljwk1j3gC6nGojIgkOH1Wk+lAgNf+ZH kubewright
            uses:
            - [instanceGroup, projects/lab-project/zones/europe-west1-b/instanceGroupManagers/gce-control-b]
            - [instanceTemplate, gce-control-369483c6]
            - [instanceTemplate, gce-control-369483c6]
            fault: null
            unmarked: false
        apiAddress: 10.213.0.128
        user: null
        leftovers: []
      publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPmhyg1qKMu15Ljwk1j3gC6nGojIgkOH1Wk+lAgNf+ZH
      arrivals: {}
  scope: ''
  configSecrets: ''
