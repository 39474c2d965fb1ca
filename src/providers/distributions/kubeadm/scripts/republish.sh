# shellcheck shell=sh disable=SC2154
# Stores the settings in the cluster again, and installs add-ons anew. Its arguments are the add-ons. Given: config.
put "$run/kubeadm.yaml" 600 "$config"
trap 'rm -f "$run/kubeadm.yaml"' EXIT
kubeadm init phase upload-config all --config "$run/kubeadm.yaml"
for addon; do
  kubeadm init phase addon "$addon" --config "$run/kubeadm.yaml"
  [ "$addon" != kube-proxy ] || in_cluster rollout restart daemonset/kube-proxy
done
