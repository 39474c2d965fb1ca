# shellcheck shell=sh disable=SC2154
# Given: has_resolver, resolver (both from the spec's resolvConf).
has_joined() {
  [ -e /etc/kubernetes/kubelet.conf ]
}

ca_sum() {
  [ ! -e /etc/kubernetes/pki/ca.crt ] || sha256sum </etc/kubernetes/pki/ca.crt
}

# Pods cannot reach systemd-resolved's stub, so they get the servers behind it.
if [ -z "$has_resolver" ]; then
  resolver=/run/systemd/resolve/resolv.conf
  [ -e "$resolver" ] && [ -L /run/systemd/units/invocation:systemd-resolved.service ] || resolver=/etc/resolv.conf
fi

own_address() {
  sed -n 's|.*--advertise-client-urls=https://\([^,]*\):[0-9]*.*|\1|p' /etc/kubernetes/manifests/etcd.yaml 2>/dev/null
}

health_url() { # COMPONENT
  [ "$1" != kube-apiserver ] || { echo "https://$(own_address):6443/readyz" && return; }
  address='' port=10257
  [ "$1" != kube-scheduler ] || port=10259
  [ ! -e "/etc/kubernetes/manifests/$1.yaml" ] || while read -r _ word; do
    case $word in --bind-address=*) address=${word#*=} ;; --secure-port=*) port=${word#*=} ;; esac
  done <"/etc/kubernetes/manifests/$1.yaml"
  case $address in '' | 0.0.0.0 | ::) address=localhost ;; *:*) address=[$address] ;; esac
  echo "https://$address:$port/healthz"
}

ask_etcd() { # HOST METHOD CURL_ARGUMENT...
  url=https://$1:2379/v3/$2 keys=/etc/kubernetes/pki/etcd
  shift 2
  curl -g --noproxy '*' --cacert $keys/ca.crt --cert $keys/healthcheck-client.crt --key $keys/healthcheck-client.key \
    "$@" "$url"
}
