apiVersion: apps/v1
kind: DaemonSet
metadata: {name: bridge}
spec:
  selector:
    matchLabels: {app: bridge}
  template:
    metadata:
      labels: {app: bridge}
    spec:
      hostNetwork: true
      tolerations: [{operator: Exists}]
      volumes: [{name: cni, hostPath: {path: /etc/cni/net.d}}]
      containers:
        - name: main
          image: lab.test/busybox:1
          volumeMounts: [{name: cni, mountPath: /cni}]
          args: [sh, -c, 'echo "$CONFIG" >/cni/10-bridge.conflist; exec busybox sleep 99999']
          env:
            - name: CONFIG
              value: >-
                {"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "cni0", "isDefaultGateway": true,
                "ipam": {"type": "host-local", "subnet": "10.244.0.0/24"} }]}
