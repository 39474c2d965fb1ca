# The service's API does not answer.
patch:
  - {op: add, path: /observation/managed, value: {Err: {code: cloudUnavailable, reason: no answer}}}
