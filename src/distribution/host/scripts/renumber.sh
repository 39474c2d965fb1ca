# shellcheck shell=sh
# A Node that was deleted comes back with another pod range, and nothing routes to its pods' old addresses.
config=/etc/cni/net.d/10-kubewright.conflist
old=$({ ip -4 route show dev cni0 proto kernel && ip -6 route show dev cni0 proto kernel; } 2>/dev/null |
  awk '$1 !~ /^fe80/ { print $1; exit }')
if [ -n "$old" ] && [ -e "$config" ] && ! grep -qF "\"$old\"" "$config"; then
  kill_pods
  ip link delete cni0
  echo "restarted the pods that had addresses in $old"
fi
