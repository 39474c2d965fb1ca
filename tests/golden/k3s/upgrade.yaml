# A newer version is asked for.
patch:
  - {op: add, path: /spec/version, value: v1.33.4+k3s1}
