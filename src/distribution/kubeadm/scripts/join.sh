# shellcheck shell=sh disable=SC2154
# Runs `kubeadm init` or `kubeadm join`. Given: verb, config, write_files.
[ ! -e "$state/unfinished" ] || { echo "an earlier attempt has to be cleared first" && exit 1; }
[ ! -e /etc/kubernetes/kubelet.conf ] || { echo "already joined" && exit; }

begin_change
write_files
apply_network
put "$run/kubeadm.yaml" 600 "$config"
trap 'rm -f "$run/kubeadm.yaml" "$run/discovery.yaml"' EXIT
if [ "$verb" = init ]; then
  kubeadm init --config "$run/kubeadm.yaml" --skip-token-print --skip-phases show-join-command
else
  kubeadm join --config "$run/kubeadm.yaml"
fi
seal
find /etc/kubernetes /etc/kubewright /var/lib/kubelet/pki /var/lib/kubelet/config.yaml "$state/sealed" -type f -exec sync {} +
end_change
