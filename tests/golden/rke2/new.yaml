# Recorded from the build of e0e6680.
uid: 9347cc5b-e630-40c6-9258-4af9da334cf0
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
record: {}
observation:
  observedAt: '2026-12-31T13:30:32.970906804Z'
  hosts:
    10.213.0.11:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINNh7NSTuBkEkdZxKA9BEblK6FWVcdqw/T/24hdAOcL3
        bastionKey: null
        hostname: n1
        identifiers: {machine-id: 31f50d3ee23244ff942a3f47f84aa32f}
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
        files: {}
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
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIInHLVV6JLMKGja5PvA9s7Nn2xOvQwDWOWp3JDLxTKI8
        bastionKey: null
        hostname: n2
        identifiers: {machine-id: 94313547ac6c40e891404c08820b0321}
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
        files: {}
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
