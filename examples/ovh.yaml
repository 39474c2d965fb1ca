# OVHcloud Managed Kubernetes. It needs the stored credential `ovh`.
apiVersion: kubewright/v1
kind: Cluster
metadata:
  name: demo
spec:
  distribution: ovh
  ovh: {credential: ovh, project: 0123456789abcdef0123456789abcdef, region: GRA11}
  pools:
    - name: apps
      role: worker
      ovh: {flavor: b3-8, desired: 2}
      template: {labels: {tier: web}}
