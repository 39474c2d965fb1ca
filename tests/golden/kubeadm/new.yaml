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
record: {}
observation:
  observedAt: '2026-12-31T12:54:30.127188351Z'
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
        claim: null
        epoch: 0
        busy: false
        membership: blank
        caDigest: null
        missingPackages: []
        release: null
        staged: null
        stamp: null
        upgrading: false
        adopted: false
        packaged: false
        errands: []
        hooksDue: []
        onPreviousKey: false
        previousKeyIsAuthorized: false
        programs: {}
        services: {}
        files: {/etc/containerd/config.toml: 6355083d91d4ed68a14819d9bca266dbd16384fac5ebc594e1c3f68c7d3f3c9a}
        modes: {}
        owners: {}
        placed: []
        routes: {}
        altered: []
        networkFaults: []
        controlPlane: null
        fitness:
          systemd: true
          packageManager: true
          cpus: 2
          memoryMib: 24102
          swap: false
          clockSkewSeconds: 0
          listening: [22]
          defaultAddresses: [10.213.0.11]
          otherInstallations: []
          etcdData: false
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
        claim: null
        epoch: 0
        busy: false
        membership: blank
        caDigest: null
        missingPackages: []
        release: null
        staged: null
        stamp: null
        upgrading: false
        adopted: false
        packaged: false
        errands: []
        hooksDue: []
        onPreviousKey: false
        previousKeyIsAuthorized: false
        programs: {}
        services: {}
        files: {/etc/containerd/config.toml: 6355083d91d4ed68a14819d9bca266dbd16384fac5ebc594e1c3f68c7d3f3c9a}
        modes: {}
        owners: {}
        placed: []
        routes: {}
        altered: []
        networkFaults: []
        controlPlane: null
        fitness:
          systemd: true
          packageManager: true
          cpus: 2
          memoryMib: 24102
          swap: false
          clockSkewSeconds: 0
          listening: [22]
          defaultAddresses: [10.213.0.12]
          otherInstallations: []
          etcdData: false
  api:
    Err: {code: apiUnavailable, reason: the cluster has not been created yet}
  scope: ''
  configSecrets: ''
