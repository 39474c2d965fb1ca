# shellcheck shell=sh disable=SC2154
# Brings a node to a version and to the settings.
# Given: version, stamp, moves (to another version), lead, and for a controller config and reconfigure.
take() { # PROGRAM
  [ -n "$moves" ] && [ -e "$state/staged/$1" ] || return 0
  place "$state/staged/$1" "$(path_of "$1")"
  note_version "$(path_of "$1")" "$version"
}

[ -z "$moves" ] || [ "$(cat "$state/staged/version")" = "$version" ] || { echo "$version is not staged" && exit 1; }
trap 'rm -f "$run/kubeadm.yaml"' EXIT
[ -z "$config" ] || put "$run/kubeadm.yaml" 600 "$config"
resumed=
[ ! -e "$state/upgrading" ] || resumed=yes
if [ -z "$resumed" ] && [ -n "$config" ]; then
  [ -e "$state/sealed" ] || check_hand_edits "${moves:+$state/staged/}kubeadm"
  # Each holds a whole copy of etcd.
  rm -rf /etc/kubernetes/tmp/kubeadm-backup-*
fi

: >"$state/upgrading"
sync "$state/upgrading" "$state"
systemctl start containerd kubelet
take kubeadm
take kubectl
if [ -n "$reconfigure" ] || [ -e "$state/publishing" ]; then publish; fi
# The last attempt may have left settings that the kubelet does not take, and kubeadm needs the kubelet.
if [ -n "$resumed" ] && [ -z "$moves" ]; then
  kubeadm upgrade node phase kubelet-config
  systemctl restart kubelet
fi

# The plan has checked the cluster's health, and a container's kernel belongs to the machine underneath.
ignored=CreateJob
[ ! -e /run/systemd/container ] || ignored=$ignored,SystemVerification
skipped=$(phases_to_skip)
set -- --ignore-preflight-errors "$ignored" ${skipped:+--skip-phases "$skipped"}
if [ -n "$lead" ]; then
  kubeadm upgrade apply "$version" --yes --allow-experimental-upgrades "$@"
else
  kubeadm upgrade node "$@"
fi

take kubelet
systemctl restart kubelet
# Its Node stays Ready for a while, even if it does not take its new settings.
process=$(systemctl show -p MainPID --value kubelet)
sleep 5
if [ "$process" = 0 ] || [ "$(systemctl show -p MainPID --value kubelet)" != "$process" ]; then
  refuse "the kubelet does not stay up: $(journalctl -q -o cat -u kubelet | grep '^E' | tail -n 1)"
fi
await_components
seal_node
note release "$version"
note stamp "$stamp"
sync -f "$state" "$bin" /etc/kubernetes /var/lib/kubelet
rm -f "$state"/publishing* "$state/upgrading"
[ -z "$moves" ] || rm -rf "$state/staged"
