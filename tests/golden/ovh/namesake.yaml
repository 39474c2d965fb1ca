# Someone else has made the pool that the spec names.
patch:
  - {op: add, path: /record/managed/pools, value: []}
