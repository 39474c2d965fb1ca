# shellcheck shell=sh
is_vital() { # PATH
  [ "${1%/*}" = /etc/kubernetes/manifests ]
}

traces() {
  for path in /etc/kubernetes/pki/ca.crt /etc/kubernetes/bootstrap-kubelet.conf \
    /etc/kubernetes/manifests/etcd.yaml /etc/kubernetes/manifests/kube-apiserver.yaml; do
    [ ! -e "$path" ] || echo partial
  done
  [ ! -d /var/lib/etcd/member ] || echo etcd-data
}

node_facts() {
  [ ! -e /usr/bin/kubelet ] || echo packaged
  ! command -v kubeadm >/dev/null || program_facts "$(command -v kubeadm)" version -o short
  ! command -v kubelet >/dev/null || program_facts "$(command -v kubelet)" --version
  ! command -v kubectl >/dev/null || program_facts "$(command -v kubectl)" version --client
  service_facts containerd kubelet kubewright-network
  [ -e /etc/kubernetes/manifests/etcd.yaml ] || return 0
  pki=/etc/kubernetes/pki
  own=$(sed -n 's|.*--advertise-client-urls=https://\([^,]*\):[0-9]*.*|\1|p' /etc/kubernetes/manifests/etcd.yaml)
  etcd_facts "$own"
  curl -gfs --noproxy '*' -m 3 --connect-timeout 1 -o /dev/null --cacert $pki/ca.crt "https://$own:6443/readyz" && echo api-ready
  certificate_facts $pki/*.crt $pki/etcd/*.crt $pki/../admin.conf $pki/../controller-manager.conf $pki/../scheduler.conf
}
