# The upgrade has begun, and both hosts have the release at hand.
patch:
  - {op: add, path: /spec/version, value: v1.33.4}
  - {op: add, path: /record/version/version, value: v1.33.4}
  - {op: add, path: /observation/hosts/10.213.0.11/Ok/staged, value: v1.33.4}
  - {op: add, path: /observation/hosts/10.213.0.12/Ok/staged, value: v1.33.4}
