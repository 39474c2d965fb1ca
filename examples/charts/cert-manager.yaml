# cert-manager, and an issuer that is applied once the chart has brought its kind. See docs/charts.md.
apiVersion: kubewright/v1
kind: ClusterTemplate
metadata: {name: cert-manager}
spec:
  charts:
    - name: cert-manager
      namespace: cert-manager
      repository: oci://quay.io/jetstack/charts
      chart: cert-manager
      version: v1.18.2
      values:
        crds: {enabled: true}
  manifests:
    - apiVersion: cert-manager.io/v1
      kind: ClusterIssuer
      metadata: {name: self-signed}
      spec: {selfSigned: {}}
