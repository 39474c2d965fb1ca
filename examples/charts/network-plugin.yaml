# Cilium as the pod network, and a policy that it enforces. See docs/charts.md.
apiVersion: kubewright/v1
kind: ClusterTemplate
metadata: {name: network-plugin}
spec:
  network: {cni: none}
  charts:
    - name: cilium
      namespace: kube-system
      repository: https://helm.cilium.io
      chart: cilium
      version: 1.18.2
      networkPlugin: true
      timeout: 10m
      values:
        ipam: {mode: kubernetes}
        operator: {replicas: 1}
  manifests:
    - apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: only-from-this-namespace, namespace: default}
      spec:
        podSelector: {}
        ingress: [{from: [{podSelector: {}}]}]
