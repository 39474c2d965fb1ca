# shellcheck shell=sh disable=SC2154
# Brings a node to a version and to the settings.
# Given: version, stamp, moves (to another version), lead, try_files, pool_kubelet, ignored_checks,
# config (for a controller), reconfigure (likewise).
take() { # PROGRAM
  [ -n "$moves" ] && [ -e "$state/staged/$1" ] || return 0
  place "$state/staged/$1" "$(path_of "$1")"
  note_version "$(path_of "$1")" "$version"
}

# Settings are taken back. A version is not, since etcd may have moved its data on.
give_up() { # CAUSE
  [ -z "$moves" ] || refuse "error: $1"
  put_back
  systemctl restart kubelet
  # shellcheck disable=SC2034 # await_component reads it
  taken_back=yes restarted=kubelet
  { restart_stale && await_components && unpublish; } || refuse "error: $1. Its old settings are back, and it has yet to come up"
  end_trial
  rm -f "$state"/publishing* "$state/upgrading"
  refuse "error: its new settings were taken back, because $1"
}

# kubeadm has put back what it changed, or has changed nothing, so the upgrade can still be withdrawn.
end_unmoved() {
  [ -e "$state/sealed/sums" ] && sha256sum -c "$state/sealed/sums" >/dev/null 2>&1 || return 0
  [ ! -e "$previous" ] && [ ! -e "$state/publishing" ] || return 0
  rm "$state/upgrading"
}

[ -z "$moves" ] || [ "$(cat "$state/staged/version")" = "$version" ] || { echo "$version is not staged" && exit 1; }
[ -z "$moves" ] || PATH=$state/staged:$PATH
trap 'rm -f "$run/kubeadm.yaml"' EXIT
[ -z "$config" ] || put "$run/kubeadm.yaml" 600 "$config"
resumed=
[ ! -e "$state/upgrading" ] || resumed=yes
if [ -z "$resumed" ] && [ -n "$config" ]; then
  [ -e "$state/sealed" ] || check_hand_edits
  # Each holds a whole copy of etcd.
  rm -rf /etc/kubernetes/tmp/kubeadm-backup-*
fi

: >"$state/upgrading"
sync "$state/upgrading" "$state"
systemctl start containerd kubelet
if [ -z "$moves" ]; then
  keep /var/lib/kubelet/config.yaml /var/lib/kubelet/kubeadm-flags.env
  [ -z "$config" ] || keep /etc/kubernetes/pki/apiserver.key /etc/kubernetes/pki/apiserver.crt
  [ -z "$config" ] || for component in $components; do keep "/etc/kubernetes/manifests/$component.yaml"; done
fi
try_files
write_patches
containers=$(for component in $components; do echo "$component $(container_of "$component")"; done)
if [ -n "$reconfigure" ] || [ -e "$state/publishing" ]; then
  publish
  cause=$(await_proxy) || give_up "$cause"
fi
# The last attempt may have left settings that the kubelet does not take, and kubeadm needs the kubelet.
if [ -n "$resumed" ] && [ -z "$moves" ]; then
  kubeadm upgrade node phase kubelet-config --patches "$patches"
  cause=$(restart_service kubelet) || give_up "$cause"
fi

# The plan has checked the cluster's health, and a container's kernel belongs to the machine underneath.
ignored=CreateJob${ignored_checks:+,$ignored_checks}
[ ! -e /run/systemd/container ] || ignored=$ignored,SystemVerification
skipped=$(phases_to_skip)
set -- --patches "$patches" --ignore-preflight-errors "$ignored" ${skipped:+--skip-phases "$skipped"}
if [ -n "$lead" ]; then set -- apply "$version" --yes --allow-experimental-upgrades "$@"; else set -- node "$@"; fi
if [ -z "$config" ]; then
  kubeadm upgrade "$@"
elif [ -z "$moves" ]; then
  if ! watched 150 kubeadm upgrade "$@"; then
    # With the control plane up, another try may do.
    if [ -z "$cause" ] && cause=$(await_components); then exit 1; fi
    give_up "$cause"
  fi
elif ! kubeadm upgrade "$@"; then
  end_unmoved
  cause=$(crash) || exit 1
  give_up "$cause"
fi

for program in kubeadm kubectl kubelet; do take $program; done
# Its Node stays Ready for a while, even if it does not take its new settings.
cause=$(restart_service kubelet && await_components) || give_up "$cause"
# It only warns of a misspelt field, and kubeadm does not judge a patch.
if [ -z "$moves" ] && [ -n "$pool_kubelet" ]; then
  said=$(journalctl -q -o cat "_SYSTEMD_INVOCATION_ID=$(systemctl show -P InvocationID kubelet)" | grep -m 1 -o 'strict decoding error.*' | tr -d '\\"')
  [ -z "$said" ] || give_up "the kubelet does not know one of them: $said"
fi
# shellcheck disable=SC2034 # restart_stale reads it
restarted="kubelet $(echo "$containers" | while read -r name old; do
  [ -z "$old" ] || ! now=$(container_of "$name") || [ "$now" = "$old" ] || printf '%s ' "$name"
done)"
cause=$(restart_stale) || give_up "$cause"
seal_node
note release "$version"
note stamp "$stamp"
sync -f "$state" "$bin" /etc/kubernetes /var/lib/kubelet
end_trial
rm -f "$state"/publishing* "$state/upgrading"
[ -z "$moves" ] || rm -rf "$state/staged"
