# The release that is asked for has etcd 3.6.
patch:
  - {op: add, path: /spec/version, value: v1.33.11+rke2r1}
  - {op: add, path: /observation/hosts/10.213.0.11/Ok/controlPlane/etcdVersion, value: 3.5.21}
