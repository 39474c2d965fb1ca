# Other settings are asked for.
patch:
  - {op: add, path: /spec/config, value: {kubelet-arg: [max-pods=50]}}
  - {op: add, path: /spec/endpoint, value: {sans: [api.example]}}
  - {op: add, path: /spec/pools/1/environment, value: {HTTP_PROXY: "http://proxy.example:3128"}}
