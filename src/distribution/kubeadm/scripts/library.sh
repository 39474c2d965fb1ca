# shellcheck shell=sh disable=SC2154
has_joined() {
  [ -e /etc/kubernetes/kubelet.conf ]
}

ca_sum() {
  [ ! -e /etc/kubernetes/pki/ca.crt ] || sha256sum </etc/kubernetes/pki/ca.crt
}

ask_etcd() { # HOST METHOD CURL_ARGUMENT...
  url=https://$1:2379/v3/$2 keys=/etc/kubernetes/pki/etcd
  shift 2
  curl -g --noproxy '*' --cacert $keys/ca.crt --cert $keys/healthcheck-client.crt --key $keys/healthcheck-client.key \
    "$@" "$url"
}
