# shellcheck shell=sh disable=SC2154,SC2034
# For k3s and RKE2 alike.
# Given: distribution.
controller_service=k3s worker_service=$distribution-agent
[ "$distribution" = k3s ] || controller_service=rke2-server
runtime=/run/k3s
version_argument=--version
settings=/etc/rancher/$distribution

find_data() {
  cat "$settings/config.yaml" "$settings"/config.yaml.d/*.yaml "/etc/systemd/system/$distribution"*.service \
    "/etc/init.d/$distribution"* 2>/dev/null | grep -v '^[[:space:]]*#' | tr -d '\\"'"'" | tr '\n' ' ' |
    sed -n 's|.*data-dir[:=[:space:]]*\(/[[:alnum:]/_.-]*\).*|\1|p' | grep . || echo "/var/lib/rancher/$distribution"
}

use_data() { # DIRECTORY
  data=$1
  images=$data/agent/images
  controller_sign=$data/server/tls/server-ca.key
  admin=$data/server/tls/client-admin
  api_ca=$data/server/tls/server-ca.crt
}

has_joined() {
  [ -e "$data/agent/kubelet.kubeconfig" ]
}

ca_sum() {
  for path in "$api_ca" "$data/agent/server-ca.crt"; do [ -e "$path" ] && sha256sum <"$path" && break; done
  return 0
}

# It makes `db/etcd` for SQLite too.
has_lone_datastore() {
  [ ! -d "$data/server/db/etcd/member" ] && [ -e "$data/server/db/state.db" ]
}

api_server() {
  echo https://localhost:6443
}

# The usual port is kept for gRPC, except in the oldest releases. curl ends with 7 if nothing listens.
ask_etcd() { # HOST METHOD CURL_ARGUMENT...
  method=$2 keys=$data/server/tls/etcd
  shift 2
  set -- --noproxy '*' --cacert "$keys/server-ca.crt" --cert "$keys/client.crt" --key "$keys/client.key" "$@"
  curl "$@" "https://localhost:2382/v3/$method" || { [ $? = 7 ] && curl "$@" "https://localhost:2379/v3/$method"; }
}

own_certificates() {
  certificate_facts "$data"/server/tls/*.crt "$data"/server/tls/etcd/*.crt "$data"/agent/*.crt
}
