# Other settings are asked for.
patch:
  - {op: add, path: /spec/config, value: {kubeletConfiguration: {maxPods: 50}, clusterConfiguration: {apiServer: {extraArgs: [{name: v, value: "2"}]}}}}
  - {op: add, path: /spec/endpoint, value: {sans: [api.example]}}
