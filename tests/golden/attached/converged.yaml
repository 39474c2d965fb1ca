# Recorded from the build of e0e6680.
uid: e109ce1b-5c20-495a-aea8-6f434fc9a214
name: attached
spec:
  distribution: attached
  rancher:
    credential: rancher
    clusterId: c-m-q27lmfkr
    clusterAgent:
      appendTolerations:
      - {key: dedicated, value: infra, effect: NoSchedule}
      overrideResourceRequirements:
        requests: {cpu: '0.5', memory: 1024Mi}
    fleetAgent:
      overrideAffinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: tier
                operator: In
                values: [infra]
  pools: []
record:
  established: false
  founder: null
  version: null
  settings: null
  offer: null
  adoption: null
  files: []
  objects: {}
  restoring: null
  milestones: []
  lastBackupAt: null
  caDigest: null
  stateId: null
  machines: []
  bastionKeys: {}
  unsettled: false
  rancher:
    credential: rancher
    clusterId: c-m-q27lmfkr
    agents: [cluster, fleet]
    installed: null
observation:
  observedAt: '2026-12-31T12:57:55.682795814Z'
  hosts: {}
  api:
    Err: {code: apiUnavailable, reason: the cluster has not been created yet}
  rancher:
    Ok:
      entry:
        owner: /apis/provisioning.cattle.io/v1/namespaces/fleet-default/clusters/planted-k3s
        id: c-m-q27lmfkr
        isForeign: false
        isDeleting: false
        trouble: null
        version: null
        mayUpgrade: true
        customizations:
          cluster:
            tolerations:
            - {effect: NoSchedule, key: dedicated, value: infra}
            affinity: null
            resources:
              requests: {cpu: 500m, memory: 1Gi}
          fleet:
            tolerations: []
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                  - matchExpressions:
                    - key: tier
                      operator: In
                      values: [infra]
            resources: null
        isApplied: true
      workloads:
        Ok:
          cluster:
            tolerations:
            - {effect: NoSchedule, key: dedicated, value: infra}
            - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}
            - {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, value: 'true'}
            affinity:
              nodeAffinity:
                preferredDuringSchedulingIgnoredDuringExecution:
                - preference:
                    matchExpressions:
                    - key: node-role.kubernetes.io/controlplane
                      operator: In
                      values: ['true']
                  weight: 100
                - preference:
                    matchExpressions:
                    - key: node-role.kubernetes.io/control-plane
                      operator: In
                      values: ['true']
                  weight: 100
                - preference:
                    matchExpressions:
                    - key: cattle.io/cluster-agent
                      operator: In
                      values: ['true']
                  weight: 1
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                  - matchExpressions:
                    - key: kubernetes.io/os
                      operator: NotIn
                      values: [windows]
              podAntiAffinity:
                preferredDuringSchedulingIgnoredDuringExecution:
                - podAffinityTerm:
                    labelSelector:
                      matchExpressions:
                      - key: app
                        operator: In
                        values: [cattle-cluster-agent]
                    topologyKey: kubernetes.io/hostname
                  weight: 100
            resources:
              requests: {cpu: 500m, memory: 1Gi}
          fleet:
            tolerations:
            - {effect: NoSchedule, key: cattle.io/os, value: linux}
            - {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: 'true'}
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                  - matchExpressions:
                    - key: tier
                      operator: In
                      values: [infra]
            resources: null
  scope: ' rancher c-m-q27lmfkr'
  configSecrets: ''
