# shellcheck shell=sh disable=SC2154
# One process holds the whole control plane.
is_vital() { # PATH
  [ -e "$controller_sign" ]
}

traces() {
  [ -z "$(ca_sum)" ] || echo partial
}

own_health() {
  for path in "$runtime/containerd.sock" "$runtime/containerd/containerd.sock"; do
    [ ! -S "$path" ] || try_endpoint containerd --unix-socket "$path" http://localhost &
  done
  try_disks "$data" /var/lib/kubelet /var/log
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
