# A newer minor is asked for.
patch:
  - {op: add, path: /spec/version, value: v1.33}
