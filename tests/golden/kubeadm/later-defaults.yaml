# It takes the second revision of the defaults, and with it VXLAN.
patch:
  - {op: add, path: /spec/defaults, value: 2}
  - {op: add, path: /observation/hosts/10.213.0.11/Ok/encapsulation, value: none}
  - {op: add, path: /observation/hosts/10.213.0.12/Ok/encapsulation, value: none}
  - {op: add, path: /observation/hosts/10.213.0.12/Ok/mtus, value: {10.213.0.12: 9001}}
  - {op: add, path: /observation/scope, value: ' runtime'}
