# Recorded from the build of e0e6680.
uid: 5877e6c3-136d-4cea-bfda-6d8d5b8382ac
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
record: {}
observation:
  observedAt: '2026-12-31T13:30:09.930059518Z'
  hosts:
    10.213.0.11:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOZ9U3F/dUNj00b0Urn17TcnlMqoJFFgI6tJp6w849qA
        bastionKey: null
        hostname: n1
        identifiers: {machine-id: c4f105f034d34e36af6d023d93d4d1f7}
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
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMKdoe3fC8FRK2C1oSv2eZRT6aYgrtc4ys6992E+lpQK
        bastionKey: null
        hostname: n2
        identifiers: {machine-id: b3e63aa7300f45aaa03f8726c2966d33}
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
