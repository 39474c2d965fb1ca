# An agent is to tolerate nothing more.
patch:
  - {op: remove, path: /spec/rancher/clusterAgent/appendTolerations}
