# kubeadm, with the pods' routes in the cloud's network. It needs two stored credentials: `google` and the SSH key `deploy`.
apiVersion: kubewright/v1
kind: Cluster
metadata:
  name: demo
spec:
  distribution: kubeadm
  version: v1.37.2
  ssh:
    credential: deploy
  gce:
    credential: google
    project: lab-project
    region: europe-west1
  pools:
    - name: control
      role: controller
      gce: {count: 1, type: e2-standard-2, zone: europe-west1-b}
    - name: apps
      role: worker
      gce: {count: 2, type: e2-medium, zone: europe-west1-c}
