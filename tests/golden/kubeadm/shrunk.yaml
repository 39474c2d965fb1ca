# The worker has been dropped.
patch:
  - {op: remove, path: /spec/pools/1}
