# Proxmox's API does not answer.
patch:
  - {op: add, path: /observation/cloud, value: {Err: {code: cloudUnavailable, reason: no answer}}}
