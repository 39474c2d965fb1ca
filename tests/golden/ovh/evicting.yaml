# The pool has a new taint, which evicts pods.
patch:
  - {op: add, path: /spec/pools/0/template/taints, value: [{key: dedicated, value: db, effect: NoExecute}]}
