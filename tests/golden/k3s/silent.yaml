# The worker does not answer.
patch:
  - {op: add, path: /observation/hosts/10.213.0.12, value: {Err: {code: unreachable, reason: no route to host}}}
