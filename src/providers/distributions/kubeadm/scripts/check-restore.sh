# shellcheck shell=sh disable=SC2154
# Does what a restore will do before it starts etcd, beside the running cluster. Given: version, config, ignored_checks.
finish() { # STATUS
  rm -rf "$run/kubeadm.yaml" "$state/restore/data"
  [ "$1" != 0 ] || return 0
  rm -rf "$state/restore"
  refuse "error: the restore would fail on this host, so this job has wiped nothing"
}

trap 'finish $?' EXIT
[ "$(cat "$state/staged/version" 2>/dev/null)" != "$version" ] || PATH=$state/staged:$PATH
put "$run/kubeadm.yaml" 600 "$config"
systemctl start containerd
# The restore itself clears these. Preflight also pulls the images.
ignored=KubeletVersion,DirAvailable--var-lib-etcd${ignored_checks:+,$ignored_checks}
ignored=$ignored,FileContent--proc-sys-net-ipv4-ip_forward,FileContent--proc-sys-net-ipv6-conf-default-forwarding
for port in 2379 2380 6443 10250 10257 10259; do ignored=$ignored,Port-$port; done
for pod in etcd kube-apiserver kube-controller-manager kube-scheduler; do
  ignored=$ignored,FileAvailable--etc-kubernetes-manifests-$pod.yaml
done
kubeadm init phase preflight --config "$run/kubeadm.yaml" --ignore-preflight-errors "$ignored"
unpack_snapshot
