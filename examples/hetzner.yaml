# k3s with three controllers behind a load balancer. It needs two stored credentials: `hcloud` and the SSH key `deploy`.
apiVersion: kubewright/v1
kind: Cluster
metadata:
  name: demo
spec:
  distribution: k3s
  channel: stable
  ssh:
    credential: deploy
  hetzner:
    credential: hcloud
    location: fsn1
  pools:
    - name: control
      role: controller
      hetzner: {count: 3, type: cx23}
    - name: apps
      role: worker
      hetzner:
        count: 2
        type: cx33
        replaceDead: {after: 10m}
