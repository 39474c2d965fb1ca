# An earlier release switched updates off for a pinned version.
patch:
  - {op: add, path: /record/managed/isPinned, value: true}
  - {op: add, path: /observation/managed/Ok/cluster/updatePolicy, value: NEVER_UPDATE}
