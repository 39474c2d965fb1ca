# shellcheck shell=sh disable=SC2154
seal_node() {
  seal /var/lib/kubelet/config.yaml /var/lib/kubelet/kubeadm-flags.env /etc/kubernetes/manifests/etcd.yaml \
    /etc/kubernetes/manifests/kube-apiserver.yaml /etc/kubernetes/manifests/kube-controller-manager.yaml \
    /etc/kubernetes/manifests/kube-scheduler.yaml
}

# For what the cluster's stored config cannot say: it has the resolver of the node that wrote it, no empty mapping,
# and nothing for one pool. Given: pool_kubelet, has_resolver, never_evicts.
patches=$run/patches
write_patches() {
  rm -rf "$patches"
  mkdir "$patches"
  [ -n "$has_resolver" ] || put "$patches/kubeletconfiguration+merge.json" 600 "{\"resolvConf\": \"$resolver\"}"
  [ -z "$never_evicts" ] || put "$patches/kubeletconfiguration1+merge.json" 600 '{"evictionHard": {}}'
  [ -z "$pool_kubelet" ] || put "$patches/kubeletconfiguration2+merge.json" 600 "$pool_kubelet"
}

# What a step that was cut off may have left.
clear_container() { # NAME
  ctr -n k8s.io tasks delete -f "$1" >/dev/null 2>&1 || true
  ctr -n k8s.io containers delete "$1" >/dev/null 2>&1 || true
}

in_cluster() {
  kubectl --kubeconfig /etc/kubernetes/admin.conf -n kube-system "$@"
}

kill_pods() {
  ctr -n k8s.io tasks list | while read -r task process status; do
    [ "$status" = RUNNING ] || continue
    [ "$(readlink "/proc/$process/ns/net")" = "$(readlink /proc/1/ns/net)" ] || ctr -n k8s.io tasks kill -s KILL "$task" || true
  done
}

after_release() {
  for name in containerd kubelet; do
    link=/etc/systemd/system/multi-user.target.wants/$name.service
    # It led to a unit of ours. The system may have one of that name too.
    [ ! -L "$link" ] || [ -e "$link" ] || { rm "$link" && systemctl -q enable "$name" 2>/dev/null; } || true
  done
  if systemctl cat containerd >/dev/null 2>&1; then
    systemctl try-restart containerd || true
  else
    systemctl stop containerd 2>/dev/null || true
    [ ! -e "$state/made-containerd-data" ] || empty_directory /var/lib/containerd
  fi
  empty_directory /var/log/pods
  empty_directory /var/log/containers
  for path in /etc/kubernetes /etc/containerd /etc/cni /etc/systemd/system/containerd.service.d /opt/cni /opt/containerd \
    /usr/libexec/kubernetes; do
    find "$path" -xdev -depth -type d -empty -delete 2>/dev/null || true
  done
  rmdir /var/lib/containerd /var/lib/kubelet /var/log/pods /var/log/containers 2>/dev/null || true
}

# An adopted host that joins afresh is set up like any other. Its old pod network names a range that it has lost.
end_adoption() {
  [ -e "$state/adopted" ] || return 0
  [ ! -d /etc/cni/net.d ] || find /etc/cni/net.d -maxdepth 1 -type f -delete
  rm "$state/adopted"
}
