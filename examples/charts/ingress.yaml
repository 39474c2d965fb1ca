# Traefik on ports 80 and 443 of every worker, for hosts without a load balancer. See docs/charts.md.
apiVersion: kubewright/v1
kind: ClusterTemplate
metadata: {name: ingress}
spec:
  charts:
    - name: traefik
      namespace: traefik
      repository: oci://ghcr.io/traefik/helm
      chart: traefik
      version: 37.1.2
      values:
        deployment: {kind: DaemonSet}
        service: {type: ClusterIP}
        ports:
          web: {hostPort: 80}
          websecure: {hostPort: 443}
        # A second pod could not have the ports.
        updateStrategy:
          rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
