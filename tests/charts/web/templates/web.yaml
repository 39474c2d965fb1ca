apiVersion: v1
kind: Secret
metadata: {name: {{ .Release.Name }} }
stringData: {password: {{ .Values.password | quote }} }
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }} }
data:
  greeting: {{ .Values.greeting | quote }}
  {{- if .Values.spin }}
  large: {{ repeat 2000000000 "x" | len | quote }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{ .Release.Name }} }
rules: []
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  labels: {chart: {{ .Chart.Version | quote }} }
  annotations:
spec:
  replicas: 1
  selector:
    matchLabels: {app: {{ .Release.Name }} }
  template:
    metadata:
      labels: {app: {{ .Release.Name }} }
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - name: main
          image: lab.test/busybox:1
          args: [sh, -c, {{ .Values.command | replace "httpd" "busybox httpd" | quote }}]
          readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
          resources: {limits: {cpu: 0.5}, requests: {cpu: 0.01}}
{{- if .Values.volume }}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: {{ .Release.Name }} }
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  hostPath: {path: /srv}
{{- end }}
