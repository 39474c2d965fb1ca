# Recorded from the build of e0e6680.
uid: 1951085a-4653-4f75-b62b-e08788a93807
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
record: {}
observation:
  observedAt: '2026-12-31T13:29:44.792079759Z'
  hosts:
    10.213.0.11:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDNzz2z0rbHnIxFU3QhITc/9Xsm3uUCXzZ508DQmoXJC
        bastionKey: null
        hostname: n1
        identifiers: {machine-id: 88b26083a1b34d37a4b0fd1bee5c99d2}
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
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKZW3diM26f7IZCCcdcmminyet4VUZJtle7jLHk1HD7G
        bastionKey: null
        hostname: n2
        identifiers: {machine-id: 79e8a18555784df4b44474c71e784058}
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
