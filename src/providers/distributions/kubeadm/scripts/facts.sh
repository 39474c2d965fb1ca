# shellcheck shell=sh disable=SC2154
# Given: installs_runtime.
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

own_health() {
  try_endpoint containerd --unix-socket /run/containerd/containerd.sock http://localhost || unhealthy containerd "takes no connections" &
  [ ! -e /etc/kubernetes/pki/etcd ] || for name in kube-controller-manager kube-scheduler; do
    try_endpoint "$name" "$(health_url "$name")" || unhealthy "$name" "is not running" &
  done
  try_disks /var/lib/etcd /var/lib/kubelet /var/lib/containerd /var/log
}

api_facts() { # ADDRESS
  said=$(curl -gs --noproxy '*' -m 3 --connect-timeout 2 --cacert /etc/kubernetes/pki/ca.crt "https://$1:6443/readyz")
  case $?,$said in
    0,ok) echo api-ready ;;
    0,*'[-]'*) unhealthy kube-apiserver "fails its checks $(echo "$said" | sed -n 's/^\[-\]\([^ ]*\).*/\1/p' | head -n 5 | xargs)" ;;
    7,*) unhealthy kube-apiserver "is not running" ;;
    28,*) unhealthy kube-apiserver "does not answer" ;;
    60,*) unhealthy kube-apiserver "serves a certificate that is not valid" ;;
  esac
}

resolver_facts() {
  printf 'resolver %s\n' "$resolver"
  [ -r "$resolver" ] || { echo no-resolver && return; }
  while read -r key address _ || [ -n "$key" ]; do [ "$key" != nameserver ] || echo "name-server $address"; done <"$resolver"
}

# containerd is slow to tell its version, so it is asked only where that is not known and can matter.
runtime_facts() {
  say staged-runtime "$state/staged-runtime/versions"
  if [ -s "$state/runtime" ]; then
    { read -r versions && while read -r line; do set -- "$@" "$line"; done; } <"$state/runtime"
    echo "runtime $versions"
    paths='' is_intact=yes
    for line; do paths="$paths ${line#* }"; done
    # shellcheck disable=SC2086
    now=$(stat -c '%s,%Y,%a %n' $paths 2>/dev/null)
    for line; do case $now in *"$line"*) ;; *) echo "altered-runtime ${line#* }" && is_intact= ;; esac; done
    [ -z "$is_intact" ] || return 0
  fi
  [ -n "$installs_runtime" ] && [ -z "$claimed$joined" ] || ! command -v containerd >/dev/null || containerd --version 2>/dev/null
}

node_facts() {
  [ -n "$claimed" ] || [ -z "$resolver" ] || resolver_facts
  runtime_facts
  [ -e /var/lib/kubelet/pki/kubelet-server-current.pem ] || [ -z "$joined" ] ||
    ! grep -qsx 'serverTLSBootstrap: true' /var/lib/kubelet/config.yaml || echo awaits-certificate
  [ ! -e /usr/bin/kubelet ] || echo packaged
  ! command -v kubeadm >/dev/null || program_facts "$(command -v kubeadm)" version -o short
  ! command -v kubelet >/dev/null || program_facts "$(command -v kubelet)" --version
  ! command -v kubectl >/dev/null || program_facts "$(command -v kubectl)" version --client
  service_facts containerd kubelet kubewright-network
  [ -e /etc/kubernetes/manifests/etcd.yaml ] || return 0
  pki=/etc/kubernetes/pki
  own=$(own_address)
  etcd_facts "$own"
  api_facts "$own"
  certificate_facts $pki/*.crt $pki/etcd/*.crt $pki/../admin.conf $pki/../controller-manager.conf $pki/../scheduler.conf
}
