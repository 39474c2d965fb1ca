# shellcheck shell=sh disable=SC2154
# Removes every trace of membership.
begin_change
note data-dir "$data"
for name in "$controller_service" "$worker_service"; do
  retire_service "$name"
  ! is_running "$name" 2>/dev/null || { echo "$name cannot be stopped" && exit 1; }
done
kill_containers all
for path in /run/netns/cni-*; do [ ! -e "$path" ] || ip netns delete "${path##*/}" || true; done
empty_directory "$runtime"
remove_node
for name in "$controller_service" "$worker_service"; do
  rm -f "$(unit_of "$name")" "$(extension_of "$name")"
  rmdir "$(unit_of "$name").d" 2>/dev/null || true
done
reload_units

for link in flannel.1 flannel-v6.1 flannel-wg flannel-wg-v6 kube-bridge kube-dummy-if vxlan.calico \
  cilium_host cilium_vxlan; do
  ip link delete "$link" 2>/dev/null || true
done
# Another network plugin's file would be taken for the next cluster's.
[ ! -d /etc/cni/net.d ] || find /etc/cni/net.d -maxdepth 1 -type f -delete
remove_network
for iptables in iptables ip6tables; do
  rules=$("$iptables-save" 2>/dev/null) || continue
  kept=$(echo "$rules" | grep -iv -e flannel -e cali- -e cali: -e CILIUM) || continue
  [ "$kept" = "$rules" ] || echo "$kept" | "$iptables-restore" -w || true
done
# So that a restore downloads nothing while the cluster is down.
if version=$(cat "$state/restore/version" 2>/dev/null) && [ "$(cat "$state/staged/version" 2>/dev/null)" = "$version" ]; then
  [ ! -e "$state/staged/program" ] || install_staged
  rm -rf "$state/staged"
fi
rm -rf /var/lib/cni "$environment_file" "$state/sealed" "$state/stamp" "$state/origin" "$state/backup" "$state/upgrading" \
  "$state/due" "$state/adopted" "$state/previous.tar" "$state/stale" "$state/previous"
end_change
