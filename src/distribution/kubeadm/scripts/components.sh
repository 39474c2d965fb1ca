# shellcheck shell=sh
# Neither kubeadm nor the probe would notice that one of these two keeps crashing.
await_components() {
  for component in kube-controller-manager:10257 kube-scheduler:10259; do
    manifest=/etc/kubernetes/manifests/${component%:*}.yaml
    [ -e "$manifest" ] || continue
    address=$(sed -n 's/.*--bind-address=//p' "$manifest" | tail -n 1)
    port=$(sed -n 's/.*--secure-port=//p' "$manifest" | tail -n 1)
    case $address in '' | 0.0.0.0 | ::) address=localhost ;; *:*) address=[$address] ;; esac
    tries=0
    until curl -gfsk --noproxy '*' -m 3 -o /dev/null "https://$address:${port:-${component#*:}}/healthz"; do
      [ $((tries += 1)) -lt 90 ] || { echo "error: ${component%:*} does not become healthy" && exit 1; }
      sleep 2
    done
  done
}
