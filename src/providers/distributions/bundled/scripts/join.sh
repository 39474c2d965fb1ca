# shellcheck shell=sh disable=SC2154,SC2034
# Founds, restores or joins a cluster. Given: verb, controller, wanted_data, stamp, kubelet, write_files.
[ ! -e "$state/unfinished" ] || { echo "an earlier attempt has to be cleared first" && exit 1; }
! has_joined || { echo "already joined" && exit; }
[ "$verb" != restore ] || [ -e "$state/restore/snapshot.db" ] || refuse "the snapshot is no longer on this host: restore again"
use_data "$wanted_data"
if [ -n "$controller" ]; then service=$controller_service; else service=$worker_service; fi
for path in "$data"/*; do
  case ${path##*/} in '*' | lost+found | bin | images | manifests | pki | agent | server | storage | data) continue ;; esac
  # The image store that a wipe has left.
  [ "$path" != "$data/containerd" ] || [ ! -e "$state/data-dir" ] || continue
  refuse "it has $path, which a reset would delete: move it away first"
done
check_settings "$program"

note data-dir "$data"
[ -e "$state/earlier-plugins" ] || note earlier-plugins "$(ls /opt/cni/bin 2>/dev/null || true)"
begin_change
rm -f "$state/adopted"
write_files
sync_network
[ -z "$kubelet" ] || link_images
write_all_settings
admit
[ "$verb" != restore ] || load_snapshot "$state/restore/snapshot.db"
start_node
[ "$verb" != restore ] || after_restore
settle
reload_units
seal_node
note stamp "$stamp"
rm -f "$state/upgrading" "$state/due/afterUpgrade"
sync -f /etc "$state" "$data"
end_change
rm -rf "$state/restore"
