# Recorded in the lab, on the test server.
uid: 5dd73381-b8e6-4f39-b5a0-582003239702
name: demo
spec:
  distribution: kubeadm
  version: v1.32.3
  defaults: 2
  ssh: {credential: deploy}
  artifacts: {mirror: 'http://10.213.0.1:8080'}
  proxmox:
    credential: proxmox
    nodes: [pve1, pve2, pve3]
    template: debian-13
    network:
      bridge: vmbr0
      addresses: {subnet: 10.213.0.0/24, gateway: 10.213.0.1, first: 10.213.0.50, last: 10.213.0.99}
  pools:
  - name: control
    role: controller
    hosts: []
    proxmox: {count: 1, cores: 2, memoryMb: 4096, diskGb: 20}
  - name: apps
    role: worker
    hosts: []
    proxmox: {count: 1, cores: 4, memoryMb: 8192, diskGb: 50}
record:
  established: true
  founder: 4542e32a-53ec-938c-7991-982f8deee507
  version: {version: v1.32.3, channel: null, resolvedAt: '2027-01-04T13:45:23.166385118Z'}
  settings: {cluster: 829f8110f66cdec5, node: 72856b84b9b179c8, addons: 9c37317a8f4f476c}
  offer: null
  adoption: null
  files: [/etc/kubernetes/pki/kubewright-encryption.json]
  secretFiles: [/etc/kubernetes/pki/kubewright-encryption.json]
  objects: {}
  restoring: null
  milestones: []
  lastBackupAt: null
  caDigest: 59807a446b2e312b9552d20b607b17463417302d84e2266487734b6879dbccd8
  stateId: 2b177636-50c0-48cf-a50e-9f5ac44387a0
  machines:
  - id: 4542e32a-53ec-938c-7991-982f8deee507
    login: {address: 10.213.0.50, port: 22, user: kubewright, credential: deploy, hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJnGMWTu5YbCBOEaKl35iaR6SX/jgeLWZo+c1YeuKctg,
      bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJnGMWTu5YbCBOEaKl35iaR6SX/jgeLWZo+c1YeuKctg
    pool: control
    role: controller
    nodeName: demo-control-1
    nodeAddress: 10.213.0.50
    adopted: false
  - id: 29ca2120-8707-11a6-508e-0fdd65f4ef35
    login: {address: 10.213.0.51, port: 22, user: kubewright, credential: deploy, hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIE5ei+a+NFehUw1bZI/iV4kQJay3KgXvKeUbgcYmOeOG,
      bastion: null}
    hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIE5ei+a+NFehUw1bZI/iV4kQJay3KgXvKeUbgcYmOeOG
    pool: apps
    role: worker
    nodeName: demo-apps-1
    nodeAddress: 10.213.0.51
    adopted: false
  bastionKeys: {}
  unsettled: false
  cloud:
    servers:
    - name: demo-control-1
      pool: control
      controller: true
      shape: {machineType: '2 cores, 4096 MiB, 20 GiB', image: debian-13, location: '', private: false, spread: false, extras: 81782ba6fe6a71b3,
        credential: null}
      group: null
      failureDomain: pve1
      stage: wanted
      id: '101'
      providerId: proxmox://8f293724-6bb0-4847-bf13-6e9073c20636
      publicAddress: 10.213.0.50
      privateAddress: 10.213.0.50
      firstKey: null
      hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJnGMWTu5YbCBOEaKl35iaR6SX/jgeLWZo+c1YeuKctg
      admitted: true
      interface: eth0
    - name: demo-apps-1
      pool: apps
      controller: false
      shape: {machineType: '4 cores, 8192 MiB, 50 GiB', image: debian-13, location: '', private: false, spread: false, extras: 81782ba6fe6a71b3,
        credential: null}
      group: null
      failureDomain: pve1
      stage: wanted
      id: '100'
      providerId: proxmox://3b11a7b4-3cc1-4d48-a309-c8e2c83fde19
      publicAddress: 10.213.0.51
      privateAddress: 10.213.0.51
      firstKey: null
      hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIE5ei+a+NFehUw1bZI/iV4kQJay3KgXvKeUbgcYmOeOG
      admitted: true
      interface: eth0
    serials: {apps: 1, control: 1}
    apiAddress: null
    user: null
    replacements: []
    addons: {}
  encryption:
    keys: [first]
    writesWith: first
    needsRewriting: false
  systemAddons:
    basis: v1.32.3 9c37317a8f4f476c
    objects:
      ClusterRole.rbac.authorization.k8s.io/default/system:coredns:
        metadata: {}
        rules:
        - apiGroups: ['']
          resources: [endpoints, services, pods, namespaces]
          verbs: [list, watch]
        - apiGroups: [discovery.k8s.io]
          resources: [endpointslices]
          verbs: [list, watch]
      ClusterRoleBinding.rbac.authorization.k8s.io/default/kubeadm:node-proxier:
        metadata: {}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'system:node-proxier'}
        subjects:
        - {kind: ServiceAccount, name: kube-proxy, namespace: kube-system}
      ClusterRoleBinding.rbac.authorization.k8s.io/default/system:coredns:
        metadata: {}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'system:coredns'}
        subjects:
        - {kind: ServiceAccount, name: coredns, namespace: kube-system}
      ConfigMap/kube-system/coredns:
        data: {Corefile: ".:53 {\n    errors\n    health {\n       lameduck 5s\n    }\n    ready\n    kubernetes cluster.local in-addr.arpa ip6.arpa\
            \ {\n       pods insecure\n       fallthrough in-addr.arpa ip6.arpa\n       ttl 30\n    }\n    prometheus :9153\n    forward . /etc/resolv.conf\
            \ {\n       max_concurrent 1000\n    }\n    cache 30 {\n       disable success cluster.local\n       disable denial cluster.local\n\
            \    }\n    loop\n    reload\n    loadbalance\n}\n"}
        metadata: {}
      ConfigMap/kube-system/kube-proxy:
        data: {config.conf: "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nbindAddress: 0.0.0.0\nbindAddressHardFail: false\nclientConnection:\n\
            \  acceptContentTypes: \"\"\n  burst: 0\n  contentType: \"\"\n  kubeconfig: /var/lib/kube-proxy/kubeconfig.conf\n  qps: 0\nclusterCIDR:\
            \ 10.244.0.0/16\nconfigSyncPeriod: 0s\nconntrack:\n  maxPerCore: 0\n  min: null\n  tcpBeLiberal: false\n  tcpCloseWaitTimeout: null\n\
            \  tcpEstablishedTimeout: null\n  udpStreamTimeout: 0s\n  udpTimeout: 0s\ndetectLocal:\n  bridgeInterface: \"\"\n  interfaceNamePrefix:\
            \ \"\"\ndetectLocalMode: \"\"\nenableProfiling: false\nhealthzBindAddress: \"\"\nhostnameOverride: \"\"\niptables:\n  localhostNodePorts:\
            \ null\n  masqueradeAll: false\n  masqueradeBit: null\n  minSyncPeriod: 0s\n  syncPeriod: 0s\nipvs:\n  excludeCIDRs: null\n  minSyncPeriod:\
            \ 0s\n  scheduler: \"\"\n  strictARP: false\n  syncPeriod: 0s\n  tcpFinTimeout: 0s\n  tcpTimeout: 0s\n  udpTimeout: 0s\nkind: KubeProxyConfiguration\n\
            logging:\n  flushFrequency: 0\n  options:\n    json:\n      infoBufferSize: \"0\"\n    text:\n      infoBufferSize: \"0\"\n  verbosity:\
            \ 0\nmetricsBindAddress: \"\"\nmode: iptables\nnftables:\n  masqueradeAll: false\n  masqueradeBit: null\n  minSyncPeriod: 0s\n  syncPeriod:\
            \ 0s\nnodePortAddresses: null\noomScoreAdj: null\nportRange: \"\"\nshowHiddenMetricsForVersion: \"\"\nwinkernel:\n  enableDSR: false\n\
            \  forwardHealthCheckVip: false\n  networkName: \"\"\n  rootHnsEndpointName: \"\"\n  sourceVip: \"\"", kubeconfig.conf: "apiVersion:\
            \ v1\nkind: Config\nclusters:\n- cluster:\n    certificate-authority: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt\n    server:\
            \ https://control-plane.kubewright.internal:6443\n  name: default\ncontexts:\n- context:\n    cluster: default\n    namespace: default\n\
            \    user: default\n  name: default\ncurrent-context: default\nusers:\n- name: default\n  user:\n    tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token"}
        metadata:
          labels: {app: kube-proxy}
      DaemonSet.apps/kube-system/kube-proxy:
        metadata:
          labels: {k8s-app: kube-proxy}
        spec:
          revisionHistoryLimit: 10
          selector:
            matchLabels: {k8s-app: kube-proxy}
          template:
            metadata:
              annotations: {}
              labels: {k8s-app: kube-proxy}
            spec:
              containers:
              - command: [/usr/local/bin/kube-proxy, --config=/var/lib/kube-proxy/config.conf, --hostname-override=$(NODE_NAME)]
                env:
                - {name: HTTP2_READ_IDLE_TIMEOUT_SECONDS, value: '5'}
                - {name: HTTP2_PING_TIMEOUT_SECONDS, value: '5'}
                - {name: GODEBUG, value: netdns=go}
                - name: NODE_NAME
                  valueFrom:
                    fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}
                image: registry.k8s.io/kube-proxy:v1.32.3
                imagePullPolicy: IfNotPresent
                name: kube-proxy
                resources: {}
                securityContext: {privileged: true}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
                volumeMounts:
                - {mountPath: /etc/hosts, name: kubewright-hosts, readOnly: true}
                - {mountPath: /var/lib/kube-proxy, name: kube-proxy}
                - {mountPath: /run/xtables.lock, name: xtables-lock}
                - {mountPath: /lib/modules, name: lib-modules, readOnly: true}
              dnsPolicy: ClusterFirst
              hostNetwork: true
              nodeSelector: {kubernetes.io/os: linux}
              priorityClassName: system-node-critical
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              serviceAccount: kube-proxy
              serviceAccountName: kube-proxy
              terminationGracePeriodSeconds: 30
              tolerations:
              - {operator: Exists}
              volumes:
              - hostPath: {path: /etc/hosts, type: File}
                name: kubewright-hosts
              - configMap: {defaultMode: 420, name: kube-proxy}
                name: kube-proxy
              - hostPath: {path: /run/xtables.lock, type: FileOrCreate}
                name: xtables-lock
              - hostPath: {path: /lib/modules, type: ''}
                name: lib-modules
          updateStrategy:
            rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
            type: RollingUpdate
      Deployment.apps/kube-system/coredns:
        metadata:
          labels: {k8s-app: kube-dns}
        spec:
          progressDeadlineSeconds: 600
          revisionHistoryLimit: 10
          selector:
            matchLabels: {k8s-app: kube-dns}
          strategy:
            rollingUpdate: {maxSurge: 25%, maxUnavailable: 1}
            type: RollingUpdate
          template:
            metadata:
              annotations: {}
              labels: {k8s-app: kube-dns}
            spec:
              affinity:
                podAntiAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                  - podAffinityTerm:
                      labelSelector:
                        matchExpressions:
                        - key: k8s-app
                          operator: In
                          values: [kube-dns]
                      topologyKey: kubernetes.io/hostname
                    weight: 100
              containers:
              - args: [-conf, /etc/coredns/Corefile]
                image: registry.k8s.io/coredns/coredns:v1.11.3
                imagePullPolicy: IfNotPresent
                livenessProbe:
                  failureThreshold: 5
                  httpGet: {path: /health, port: 8080, scheme: HTTP}
                  initialDelaySeconds: 60
                  periodSeconds: 10
                  successThreshold: 1
                  timeoutSeconds: 5
                name: coredns
                ports:
                - {containerPort: 53, name: dns, protocol: UDP}
                - {containerPort: 53, name: dns-tcp, protocol: TCP}
                - {containerPort: 9153, name: metrics, protocol: TCP}
                readinessProbe:
                  failureThreshold: 3
                  httpGet: {path: /ready, port: 8181, scheme: HTTP}
                  periodSeconds: 10
                  successThreshold: 1
                  timeoutSeconds: 1
                resources:
                  limits: {memory: 170Mi}
                  requests: {cpu: 100m, memory: 70Mi}
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities:
                    add: [NET_BIND_SERVICE]
                    drop: [ALL]
                  readOnlyRootFilesystem: true
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
                volumeMounts:
                - {mountPath: /etc/coredns, name: config-volume, readOnly: true}
              dnsPolicy: Default
              nodeSelector: {kubernetes.io/os: linux}
              priorityClassName: system-cluster-critical
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              serviceAccount: coredns
              serviceAccountName: coredns
              terminationGracePeriodSeconds: 30
              tolerations:
              - {key: CriticalAddonsOnly, operator: Exists}
              - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
              volumes:
              - configMap:
                  defaultMode: 420
                  items:
                  - {key: Corefile, path: Corefile}
                  name: coredns
                name: config-volume
      Service/kube-system/kube-dns:
        metadata:
          labels: {k8s-app: kube-dns, kubernetes.io/cluster-service: 'true', kubernetes.io/name: CoreDNS}
        spec:
          clusterIP: 10.96.0.10
          clusterIPs: [10.96.0.10]
          internalTrafficPolicy: Cluster
          ipFamilies: [IPv4]
          ipFamilyPolicy: SingleStack
          ports:
          - {name: dns, port: 53, protocol: UDP, targetPort: 53}
          - {name: dns-tcp, port: 53, protocol: TCP, targetPort: 53}
          - {name: metrics, port: 9153, protocol: TCP, targetPort: 9153}
          selector: {k8s-app: kube-dns}
          sessionAffinity: None
          type: ClusterIP
      ServiceAccount/kube-system/coredns:
        metadata: {}
      ServiceAccount/kube-system/kube-proxy:
        metadata: {}
observation:
  observedAt: '2027-01-04T13:46:08.314816149Z'
  hosts:
    10.213.0.50:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJnGMWTu5YbCBOEaKl35iaR6SX/jgeLWZo+c1YeuKctg
        bastionKey: null
        hostname: demo-control-1
        identifiers: {machine-id: d93613cae9544d05b6c6bc690ed79422}
        arch: amd64
        container: true
        openrc: false
        cgroupV1: true
        containerd: 2.1.9
        runtime: {containerd: 2.1.9, runc: 1.3.6, cniPlugins: 1.9.1}
        swap: []
        addresses: [10.213.0.50/24]
        mtus: {10.213.0.50: 1500}
        encapsulation: vxlan
        claim: {cluster: 5dd73381-b8e6-4f39-b5a0-582003239702, clusterName: demo, machine: 4542e32a-53ec-938c-7991-982f8deee507, nodeName: demo-control-1,
          nodeAddress: 10.213.0.50, controller: true, pool: control}
        epoch: 3
        busy: false
        membership: joined
        caDigest: 59807a446b2e312b9552d20b607b17463417302d84e2266487734b6879dbccd8
        missingPackages: []
        release: v1.32.3
        staged: null
        stamp:
          version: v1.32.3
          settings: {cluster: 829f8110f66cdec5, node: 72856b84b9b179c8, addons: 9c37317a8f4f476c}
          runtime: {containerd: 2.1.9, runc: 1.3.6, cniPlugins: 1.9.1}
        upgrading: false
        adopted: false
        packaged: false
        errands: []
        hooksDue: []
        onPreviousKey: false
        previousKeyIsAuthorized: false
        programs: {kubeadm: v1.32.3, kubectl: v1.32.3, kubelet: v1.32.3}
        services:
          containerd: {active: true, enabled: true}
          kubelet: {active: true, enabled: true}
          kubewright-network: {active: true, enabled: true}
        files: {/etc/cni/net.d/10-kubewright.conflist: d8aa069ee01905ce8e13145477fabf8ffa76bde21095352e30d60d611fdb29b7, /etc/containerd/config.toml: 0705c8c40df8d50dddfd3ec8878759a2d926751c84b0ec99cc265e7a1ad11bfe,
          /etc/kubernetes/pki/kubewright-encryption.json: f2c271c0202b5f9576749880e8db546adfced2c59cf43398406bb50926aab2c2, /etc/kubewright/network: e3cf71bcb91b0cbcd4b38d036ed380ec42e2ebabfd9b1d727d9a5380bc5cf94c,
          /etc/sysctl.d/99-zz-kubewright.conf: 49e40332aec2edb774ba4817cf0be831cc2bf50ede6b2320c7ffe12b85e0448f, /etc/systemd/networkd.conf.d/kubewright.conf: 0222ea4f0502accb72e04843512df4613a5b3c9292c6d9ed5fc188a1505a73dc,
          /etc/systemd/system/containerd.service: 8f95218f8c0249e10879ea3433ddd7e1feceea63c8e54ca8d006f6082a3404e4, /etc/systemd/system/kubelet.service: 29ce93fab18355711c0479d98e1476b58e9ff5438cc79c77b4e78f781626d305,
          /etc/systemd/system/kubewright-network.service: fdb5626f94d91da63a31676344d50553e8bf9bac6ff1180983c24517ad23b685, /usr/local/lib/kubewright/network: e8145db4a22c3d5ccf23b15d44417f6d162f430eb97e63faf754f81bf4deab3f}
        modes: {/etc/kubernetes/pki/kubewright-encryption.json: 384}
        owners:
          /etc/kubernetes/pki/kubewright-encryption.json: [root, '0', root, '0']
        placed: [/etc/kubernetes/pki/kubewright-encryption.json]
        routes: {}
        altered: []
        networkFaults: []
        controlPlane:
          apiReady: true
          etcdHealthy: true
          etcdMembers:
          - {id: 5745487729394281121, name: demo-control-1, peerAddress: 10.213.0.50, learner: false}
          etcdVersion: 3.5.16
          loneDatastore: false
          certificatesExpireAt: '2028-01-04T13:45:40Z'
        fitness: null
        traffic:
          service: true
          dns: {10.96.0.10: answer, 10.244.0.2: answer}
          bridgeIsDown: false
    10.213.0.51:
      Ok:
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIE5ei+a+NFehUw1bZI/iV4kQJay3KgXvKeUbgcYmOeOG
        bastionKey: null
        hostname: demo-apps-1
        identifiers: {machine-id: d7cfd301fcfc4cb0a646089e5d545bc8}
        arch: amd64
        container: true
        openrc: false
        cgroupV1: true
        containerd: 2.1.9
        runtime: {containerd: 2.1.9, runc: 1.3.6, cniPlugins: 1.9.1}
        swap: []
        addresses: [10.213.0.51/24]
        mtus: {10.213.0.51: 1500}
        encapsulation: vxlan
        claim: {cluster: 5dd73381-b8e6-4f39-b5a0-582003239702, clusterName: demo, machine: 29ca2120-8707-11a6-508e-0fdd65f4ef35, nodeName: demo-apps-1,
          nodeAddress: 10.213.0.51, controller: false, pool: apps}
        epoch: 3
        busy: false
        membership: joined
        caDigest: 59807a446b2e312b9552d20b607b17463417302d84e2266487734b6879dbccd8
        missingPackages: []
        release: v1.32.3
        staged: null
        stamp:
          version: v1.32.3
          settings: {cluster: 829f8110f66cdec5, node: 72856b84b9b179c8, addons: 9c37317a8f4f476c}
          runtime: {containerd: 2.1.9, runc: 1.3.6, cniPlugins: 1.9.1}
        upgrading: false
        adopted: false
        packaged: false
        errands: []
        hooksDue: []
        onPreviousKey: false
        previousKeyIsAuthorized: false
        programs: {kubeadm: v1.32.3, kubelet: v1.32.3}
        services:
          containerd: {active: true, enabled: true}
          kubelet: {active: true, enabled: true}
          kubewright-network: {active: true, enabled: true}
        files: {/etc/cni/net.d/10-kubewright.conflist: 8af4132f6b49adbe02bebc47c57c8ce633306932854645f187c0752eb3a39cfc, /etc/containerd/config.toml: 0705c8c40df8d50dddfd3ec8878759a2d926751c84b0ec99cc265e7a1ad11bfe,
          /etc/kubewright/network: e3cf71bcb91b0cbcd4b38d036ed380ec42e2ebabfd9b1d727d9a5380bc5cf94c, /etc/sysctl.d/99-zz-kubewright.conf: 49e40332aec2edb774ba4817cf0be831cc2bf50ede6b2320c7ffe12b85e0448f,
          /etc/systemd/networkd.conf.d/kubewright.conf: 0222ea4f0502accb72e04843512df4613a5b3c9292c6d9ed5fc188a1505a73dc, /etc/systemd/system/containerd.service: 8f95218f8c0249e10879ea3433ddd7e1feceea63c8e54ca8d006f6082a3404e4,
          /etc/systemd/system/kubelet.service: 29ce93fab18355711c0479d98e1476b58e9ff5438cc79c77b4e78f781626d305, /etc/systemd/system/kubewright-network.service: fdb5626f94d91da63a31676344d50553e8bf9bac6ff1180983c24517ad23b685,
          /usr/local/lib/kubewright/network: e8145db4a22c3d5ccf23b15d44417f6d162f430eb97e63faf754f81bf4deab3f}
        modes: {}
        owners: {}
        placed: []
        routes: {}
        altered: []
        networkFaults: []
        controlPlane: null
        fitness: null
        traffic:
          service: true
          dns: {10.96.0.10: answer, 10.244.0.2: answer}
          bridgeIsDown: false
  api:
    Ok:
      stateId: 2b177636-50c0-48cf-a50e-9f5ac44387a0
      version: v1.32.3
      nodes:
        demo-apps-1:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: demo-apps-1,
            kubernetes.io/os: linux}
          annotations: {kubeadm.alpha.kubernetes.io/cri-socket: 'unix:///run/containerd/containerd.sock', node.alpha.kubernetes.io/ttl: '0', volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
          taints: []
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3
          address: 10.213.0.51
          podRange: 10.244.1.0/24
        demo-control-1:
          labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: demo-control-1,
            kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: '', node.kubernetes.io/exclude-from-external-load-balancers: ''}
          annotations: {kubeadm.alpha.kubernetes.io/cri-socket: 'unix:///run/containerd/containerd.sock', kubewright.io/owned: '{"labels":["node-role.kubernetes.io/control-plane"],"taints":["node-role.kubernetes.io/control-plane:NoSchedule"]}',
            node.alpha.kubernetes.io/ttl: '0', volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
          taints:
          - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
          finalizers: []
          unschedulable: false
          readiness: ready
          message: ''
          version: v1.32.3
          address: 10.213.0.50
          podRange: 10.244.0.0/24
      adjustments: [accessRoles, proxyFailover, dnsSpread]
      objects: {}
      checks:
        secrets: {demo-control-1: works}
        dns:
          address: 10.96.0.10
          pods:
          - {name: coredns-5fcb66f948-82src, node: demo-apps-1, address: 10.244.1.4, port: 53, trouble: is not ready, isStarting: false}
          - {name: coredns-5fcb66f948-8ldb5, node: demo-control-1, address: 10.244.0.2, port: 53, trouble: null, isStarting: false}
        dnsAsked: {10.244.0.2: demo-control-1}
        hasPolicies: false
        proxyIsParked: false
        kubelets: {}
        storedConfig: {}
        addons:
          ClusterRole.rbac.authorization.k8s.io/default/system:coredns:
            metadata: {}
            rules:
            - apiGroups: ['']
              resources: [endpoints, services, pods, namespaces]
              verbs: [list, watch]
            - apiGroups: [discovery.k8s.io]
              resources: [endpointslices]
              verbs: [list, watch]
          ClusterRoleBinding.rbac.authorization.k8s.io/default/kubeadm:node-proxier:
            metadata: {}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'system:node-proxier'}
            subjects:
            - {kind: ServiceAccount, name: kube-proxy, namespace: kube-system}
          ClusterRoleBinding.rbac.authorization.k8s.io/default/system:coredns:
            metadata: {}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'system:coredns'}
            subjects:
            - {kind: ServiceAccount, name: coredns, namespace: kube-system}
          ConfigMap/kube-system/coredns:
            data: {Corefile: ".:53 {\n    errors\n    health {\n       lameduck 5s\n    }\n    ready\n    kubernetes cluster.local in-addr.arpa\
                \ ip6.arpa {\n       pods insecure\n       fallthrough in-addr.arpa ip6.arpa\n       ttl 30\n    }\n    prometheus :9153\n   \
                \ forward . /etc/resolv.conf {\n       max_concurrent 1000\n    }\n    cache 30 {\n       disable success cluster.local\n    \
                \   disable denial cluster.local\n    }\n    loop\n    reload\n    loadbalance\n}\n"}
            metadata: {}
          ConfigMap/kube-system/kube-proxy:
            data: {config.conf: "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nbindAddress: 0.0.0.0\nbindAddressHardFail: false\nclientConnection:\n\
                \  acceptContentTypes: \"\"\n  burst: 0\n  contentType: \"\"\n  kubeconfig: /var/lib/kube-proxy/kubeconfig.conf\n  qps: 0\nclusterCIDR:\
                \ 10.244.0.0/16\nconfigSyncPeriod: 0s\nconntrack:\n  maxPerCore: 0\n  min: null\n  tcpBeLiberal: false\n  tcpCloseWaitTimeout:\
                \ null\n  tcpEstablishedTimeout: null\n  udpStreamTimeout: 0s\n  udpTimeout: 0s\ndetectLocal:\n  bridgeInterface: \"\"\n  interfaceNamePrefix:\
                \ \"\"\ndetectLocalMode: \"\"\nenableProfiling: false\nhealthzBindAddress: \"\"\nhostnameOverride: \"\"\niptables:\n  localhostNodePorts:\
                \ null\n  masqueradeAll: false\n  masqueradeBit: null\n  minSyncPeriod: 0s\n  syncPeriod: 0s\nipvs:\n  excludeCIDRs: null\n  minSyncPeriod:\
                \ 0s\n  scheduler: \"\"\n  strictARP: false\n  syncPeriod: 0s\n  tcpFinTimeout: 0s\n  tcpTimeout: 0s\n  udpTimeout: 0s\nkind:\
                \ KubeProxyConfiguration\nlogging:\n  flushFrequency: 0\n  options:\n    json:\n      infoBufferSize: \"0\"\n    text:\n     \
                \ infoBufferSize: \"0\"\n  verbosity: 0\nmetricsBindAddress: \"\"\nmode: iptables\nnftables:\n  masqueradeAll: false\n  masqueradeBit:\
                \ null\n  minSyncPeriod: 0s\n  syncPeriod: 0s\nnodePortAddresses: null\noomScoreAdj: null\nportRange: \"\"\nshowHiddenMetricsForVersion:\
                \ \"\"\nwinkernel:\n  enableDSR: false\n  forwardHealthCheckVip: false\n  networkName: \"\"\n  rootHnsEndpointName: \"\"\n  sourceVip:\
                \ \"\"", kubeconfig.conf: "apiVersion: v1\nkind: Config\nclusters:\n- cluster:\n    certificate-authority: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt\n\
                \    server: https://control-plane.kubewright.internal:6443\n  name: default\ncontexts:\n- context:\n    cluster: default\n  \
                \  namespace: default\n    user: default\n  name: default\ncurrent-context: default\nusers:\n- name: default\n  user:\n    tokenFile:\
                \ /var/run/secrets/kubernetes.io/serviceaccount/token"}
            metadata:
              labels: {app: kube-proxy}
          DaemonSet.apps/kube-system/kube-proxy:
            metadata:
              labels: {k8s-app: kube-proxy}
            spec:
              revisionHistoryLimit: 10
              selector:
                matchLabels: {k8s-app: kube-proxy}
              template:
                metadata:
                  annotations: {}
                  labels: {k8s-app: kube-proxy}
                spec:
                  containers:
                  - command: [/usr/local/bin/kube-proxy, --config=/var/lib/kube-proxy/config.conf, --hostname-override=$(NODE_NAME)]
                    env:
                    - {name: HTTP2_READ_IDLE_TIMEOUT_SECONDS, value: '5'}
                    - {name: HTTP2_PING_TIMEOUT_SECONDS, value: '5'}
                    - {name: GODEBUG, value: netdns=go}
                    - name: NODE_NAME
                      valueFrom:
                        fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}
                    image: registry.k8s.io/kube-proxy:v1.32.3
                    imagePullPolicy: IfNotPresent
                    name: kube-proxy
                    resources: {}
                    securityContext: {privileged: true}
                    terminationMessagePath: /dev/termination-log
                    terminationMessagePolicy: File
                    volumeMounts:
                    - {mountPath: /etc/hosts, name: kubewright-hosts, readOnly: true}
                    - {mountPath: /var/lib/kube-proxy, name: kube-proxy}
                    - {mountPath: /run/xtables.lock, name: xtables-lock}
                    - {mountPath: /lib/modules, name: lib-modules, readOnly: true}
                  dnsPolicy: ClusterFirst
                  hostNetwork: true
                  nodeSelector: {kubernetes.io/os: linux}
                  priorityClassName: system-node-critical
                  restartPolicy: Always
                  schedulerName: default-scheduler
                  securityContext: {}
                  serviceAccount: kube-proxy
                  serviceAccountName: kube-proxy
                  terminationGracePeriodSeconds: 30
                  tolerations:
                  - {operator: Exists}
                  volumes:
                  - hostPath: {path: /etc/hosts, type: File}
                    name: kubewright-hosts
                  - configMap: {defaultMode: 420, name: kube-proxy}
                    name: kube-proxy
                  - hostPath: {path: /run/xtables.lock, type: FileOrCreate}
                    name: xtables-lock
                  - hostPath: {path: /lib/modules, type: ''}
                    name: lib-modules
              updateStrategy:
                rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
                type: RollingUpdate
          Deployment.apps/kube-system/coredns:
            metadata:
              labels: {k8s-app: kube-dns}
            spec:
              progressDeadlineSeconds: 600
              revisionHistoryLimit: 10
              selector:
                matchLabels: {k8s-app: kube-dns}
              strategy:
                rollingUpdate: {maxSurge: 25%, maxUnavailable: 1}
                type: RollingUpdate
              template:
                metadata:
                  annotations: {}
                  labels: {k8s-app: kube-dns}
                spec:
                  affinity:
                    podAntiAffinity:
                      preferredDuringSchedulingIgnoredDuringExecution:
                      - podAffinityTerm:
                          labelSelector:
                            matchExpressions:
                            - key: k8s-app
                              operator: In
                              values: [kube-dns]
                          topologyKey: kubernetes.io/hostname
                        weight: 100
                  containers:
                  - args: [-conf, /etc/coredns/Corefile]
                    image: registry.k8s.io/coredns/coredns:v1.11.3
                    imagePullPolicy: IfNotPresent
                    livenessProbe:
                      failureThreshold: 5
                      httpGet: {path: /health, port: 8080, scheme: HTTP}
                      initialDelaySeconds: 60
                      periodSeconds: 10
                      successThreshold: 1
                      timeoutSeconds: 5
                    name: coredns
                    ports:
                    - {containerPort: 53, name: dns, protocol: UDP}
                    - {containerPort: 53, name: dns-tcp, protocol: TCP}
                    - {containerPort: 9153, name: metrics, protocol: TCP}
                    readinessProbe:
                      failureThreshold: 3
                      httpGet: {path: /ready, port: 8181, scheme: HTTP}
                      periodSeconds: 10
                      successThreshold: 1
                      timeoutSeconds: 1
                    resources:
                      limits: {memory: 170Mi}
                      requests: {cpu: 100m, memory: 70Mi}
                    securityContext:
                      allowPrivilegeEscalation: false
                      capabilities:
                        add: [NET_BIND_SERVICE]
                        drop: [ALL]
                      readOnlyRootFilesystem: true
                    terminationMessagePath: /dev/termination-log
                    terminationMessagePolicy: File
                    volumeMounts:
                    - {mountPath: /etc/coredns, name: config-volume, readOnly: true}
                  dnsPolicy: Default
                  nodeSelector: {kubernetes.io/os: linux}
                  priorityClassName: system-cluster-critical
                  restartPolicy: Always
                  schedulerName: default-scheduler
                  securityContext: {}
                  serviceAccount: coredns
                  serviceAccountName: coredns
                  terminationGracePeriodSeconds: 30
                  tolerations:
                  - {key: CriticalAddonsOnly, operator: Exists}
                  - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
                  volumes:
                  - configMap:
                      defaultMode: 420
                      items:
                      - {key: Corefile, path: Corefile}
                      name: coredns
                    name: config-volume
          Service/kube-system/kube-dns:
            metadata:
              labels: {k8s-app: kube-dns, kubernetes.io/cluster-service: 'true', kubernetes.io/name: CoreDNS}
            spec:
              clusterIP: 10.96.0.10
              clusterIPs: [10.96.0.10]
              internalTrafficPolicy: Cluster
              ipFamilies: [IPv4]
              ipFamilyPolicy: SingleStack
              ports:
              - {name: dns, port: 53, protocol: UDP, targetPort: 53}
              - {name: dns-tcp, port: 53, protocol: TCP, targetPort: 53}
              - {name: metrics, port: 9153, protocol: TCP, targetPort: 9153}
              selector: {k8s-app: kube-dns}
              sessionAffinity: None
              type: ClusterIP
          ServiceAccount/kube-system/coredns:
            metadata: {}
          ServiceAccount/kube-system/kube-proxy:
            metadata: {}
  cloud:
    Ok:
      inventory:
        resources: []
        servers:
          demo-apps-1:
            name: demo-apps-1
            id: '100'
            providerId: proxmox://3b11a7b4-3cc1-4d48-a309-c8e2c83fde19
            power: running
            machineType: 4 cores, 8192 MiB, 50 GiB
            location: pve1
            publicAddress: 10.213.0.51
            privateAddress: 10.213.0.51
            firstKey: null
            keys: null
            uses: []
            fault: null
            unmarked: false
          demo-control-1:
            name: demo-control-1
            id: '101'
            providerId: proxmox://8f293724-6bb0-4847-bf13-6e9073c20636
            power: running
            machineType: 2 cores, 4096 MiB, 20 GiB
            location: pve1
            publicAddress: 10.213.0.50
            privateAddress: 10.213.0.50
            firstKey: null
            keys: null
            uses: []
            fault: null
            unmarked: false
        apiAddress: null
        user: null
        leftovers: []
      publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEqAjBJNzYjXOYd2C4ZKxPZOPCyseHZ4G7RG02E4b4FI
      arrivals: {}
  scope: fa9ae3f1c742f90a07cbadda237c0c4dace63ec62acd09f60900131d4651d805 runtime
  configSecrets: ''
