# shellcheck shell=sh disable=SC2154
# Runs `kubeadm init` or `kubeadm join`. Given: verb, config, stamp, ignored_checks, write_files. A restore follows snapshot.sh.
[ ! -e "$state/unfinished" ] || { echo "an earlier attempt has to be cleared first" && exit 1; }
[ ! -e /etc/kubernetes/kubelet.conf ] || { echo "already joined" && exit; }

begin_change
end_adoption
write_files
write_patches
sync_network
put "$run/kubeadm.yaml" 600 "$config"
trap 'rm -f "$run/kubeadm.yaml" "$run/discovery.yaml"' EXIT
set -- --config "$run/kubeadm.yaml" ${ignored_checks:+--ignore-preflight-errors "$ignored_checks"}
# kubeadm takes a disk's lost+found for etcd's data.
[ -e /var/lib/etcd/member ] || set -- "$@" --ignore-preflight-errors DirAvailable--var-lib-etcd
case $verb in
  init)
    watched 720 kubeadm init "$@" --skip-token-print --skip-phases show-join-command ||
      if [ -n "$cause" ]; then refuse "$cause"; else exit 1; fi
    ;;
  join) kubeadm join "$@" ;;
  restore)
    kubeadm init phase preflight "$@"
    load_snapshot
    # The add-ons are in the snapshot.
    kubeadm init --config "$run/kubeadm.yaml" --skip-token-print --skip-phases preflight,addon,show-join-command
    # Skipping them has marked them as disabled, and no upgrade would touch them again.
    kubeadm init phase upload-config kubeadm --config "$run/kubeadm.yaml"
    ;;
esac
seal_node
note stamp "$stamp"
rm -f "$state/upgrading" "$state"/publishing* "$state/due/afterUpgrade"
find /etc/kubernetes /etc/kubewright /var/lib/kubelet/pki /var/lib/kubelet/config.yaml "$state/sealed" "$state/stamp" \
  -type f -exec sync {} +
end_change
rm -rf "$state/restore"
