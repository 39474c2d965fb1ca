# shellcheck shell=sh disable=SC2154
# Removes every trace of membership.
# Given: distribution.
begin_change
note data-dir "$data"
for name in "$controller_service" "$worker_service"; do
  retire_service "$name"
  ! is_running "$name" 2>/dev/null || { echo "$name cannot be stopped" && exit 1; }
done
kill_containers all
for path in /run/netns/cni-*; do [ ! -e "$path" ] || ip netns delete "${path##*/}" || true; done
empty_directory "$runtime"

# k0s and k3s need no iptables on the host, so the rules go while their own is still there.
PATH=$PATH:$data/bin:$data/data/current/bin:$data/data/current/bin/aux
dns_addresses=$(ip -o address show dev nodelocaldns 2>/dev/null | awk '{ print " " $4 " " }')
for link in flannel.1 flannel.4096 flannel-v6.1 flannel-v6.4096 flannel-wg flannel-wg-v6 kube-bridge kube-dummy-if \
  vxlan.calico vxlan-v6.calico cilium_host cilium_vxlan cilium_wg0 nodelocaldns; do
  ip link delete "$link" 2>/dev/null || true
done
# Another network plugin's file would be taken for the next cluster's.
[ ! -d /etc/cni/net.d ] || find /etc/cni/net.d -maxdepth 1 -type f -delete
remove_network
for iptables in iptables ip6tables; do
  rules=$("$iptables-save" 2>/dev/null) || continue
  kept=$(echo "$rules" | grep -ivF -e flannel -e cali- -e cali: -e CILIUM ${dns_addresses:+-e "$dns_addresses"}) || continue
  [ "$kept" = "$rules" ] || echo "$kept" | "$iptables-restore" -w || true
done

# What a member has run needs no download to run again, also if a package or a Plan has brought it.
! has_joined || note release "$(version_of "$program" "$version_argument")"
remove_node
for name in "$controller_service" "$worker_service"; do
  # RKE2's units are part of its release.
  [ "$distribution" = rke2 ] || rm -f "$(unit_of "$name")"
  rm -f "$(extension_of "$name")"
  rmdir "$(unit_of "$name").d" 2>/dev/null || true
done
reload_units
# So that a restore downloads nothing while the cluster is down.
if version=$(cat "$state/restore/version" 2>/dev/null) && [ "$(cat "$state/staged/version" 2>/dev/null)" = "$version" ]; then
  [ ! -e "$state/staged/program" ] || install_staged
  rm -rf "$state/staged"
fi
rm -rf /var/lib/cni "$environment_file" "$state/sealed" "$state/stamp" "$state/origin" "$state/backup" "$state/upgrading" \
  "$state/due" "$state/adopted" "$state/previous.tar" "$state/stale" "$state/previous"
end_change

after_release() {
  remove_remains
  for path in /var/log/pods /var/log/containers /var/log/calico; do empty_directory "$path" && { rmdir "$path" 2>/dev/null || true; }; done
  [ -e "$state/earlier-plugins" ] || return 0
  for path in /opt/cni/bin/*; do [ ! -f "$path" ] || grep -qxF -- "${path##*/}" "$state/earlier-plugins" || rm "$path"; done
}
