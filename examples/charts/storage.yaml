# Volumes on an NFS server, as the default storage class. See docs/charts.md.
apiVersion: kubewright/v1
kind: ClusterTemplate
metadata: {name: storage}
spec:
  charts:
    - name: csi-driver-nfs
      namespace: kube-system
      repository: https://raw.githubusercontent.com/kubernetes-csi/csi-driver-nfs/master/charts
      chart: csi-driver-nfs
      version: 4.11.0
  manifests:
    - apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata:
        name: nfs
        annotations: {storageclass.kubernetes.io/is-default-class: "true"}
      provisioner: nfs.csi.k8s.io
      parameters: {server: nfs.example, share: /volumes}
      reclaimPolicy: Retain
