# The agents of a cluster that Rancher owns. It needs the stored credential `rancher`.
apiVersion: kubewright/v1
kind: Cluster
metadata:
  name: demo
spec:
  distribution: attached
  rancher:
    credential: rancher
    clusterId: c-m-abcd1234
    clusterAgent:
      appendTolerations: [{key: dedicated, value: infra, effect: NoSchedule}]
      overrideResourceRequirements: {requests: {cpu: 0.5, memory: 1024Mi}}
    fleetAgent:
      overrideAffinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: tier, operator: In, values: [infra]}]}]
