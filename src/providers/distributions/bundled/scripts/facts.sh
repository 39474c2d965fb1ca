# shellcheck shell=sh disable=SC2154
# Given: distribution, health_ports (each as PROGRAM:PORT).
# One process holds the whole control plane.
is_vital() { # PATH
  [ -e "$controller_sign" ]
}

traces() {
  [ -z "$(ca_sum)" ] || echo partial
}

turned_away='not authorized|unauthorized|password rejected|certificate.(has.)?expired|expired certificate'

own_health() {
  for path in "$runtime/containerd.sock" "$runtime/containerd/containerd.sock"; do
    [ ! -S "$path" ] || try_endpoint containerd --unix-socket "$path" http://localhost &
  done
  [ ! -e "$controller_sign" ] || for entry in $health_ports; do
    try_endpoint "${entry%:*}" "https://127.0.0.1:${entry#*:}/healthz" || try_endpoint "${entry%:*}" "https://[::1]:${entry#*:}/healthz" ||
      unhealthy "${entry%:*}" "is not running" &
  done
  try_disks "$data" /var/lib/kubelet /var/log
  # An agent starts its kubelet only once a server has let it in. 2808 is the kubelet's health port, in hex.
  [ "$service" != "$distribution-agent" ] || grep -qsE ':2808 0+:0000 0A' /proc/net/tcp /proc/net/tcp6 ||
    ! log_of "$service" | tail -n 5 | grep -qiE "$turned_away" || unhealthy kubelet "is turned away by the servers"
}

node_facts() {
  [ "$program" != /usr/bin/rke2 ] || echo packaged
  [ ! -x "$program" ] || program_facts "$program" "$version_argument"
  service_facts "$service" kubewright-network
  [ -e "$controller_sign" ] || return 0
  if has_lone_datastore; then echo lone-datastore; else etcd_facts ""; fi
  ! ask_api /readyz >/dev/null || echo api-ready
  own_certificates
}
