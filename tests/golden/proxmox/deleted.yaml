# The cluster is being deleted.
patch:
  - {op: add, path: /delete, value: true}
