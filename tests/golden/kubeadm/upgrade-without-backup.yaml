# A newer version is asked for, in a cluster that takes no backups.
patch:
  - {op: add, path: /spec/version, value: v1.33.4}
  - {op: remove, path: /spec/backup}
