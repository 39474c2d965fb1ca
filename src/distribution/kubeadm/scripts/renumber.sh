# shellcheck shell=sh
# A Node that was deleted comes back with another pod range, and nothing routes to its pods' old addresses.
config=/etc/cni/net.d/10-kubewright.conflist
old=$({ ip -4 route show dev cni0 proto kernel && ip -6 route show dev cni0 proto kernel; } 2>/dev/null |
  awk '$1 !~ /^fe80/ { print $1; exit }')
if [ -n "$old" ] && [ -e "$config" ] && ! grep -qF "\"$old\"" "$config"; then
  ctr -n k8s.io tasks list | while read -r task process state; do
    [ "$state" = RUNNING ] || continue
    [ "$(readlink "/proc/$process/ns/net")" = "$(readlink /proc/1/ns/net)" ] || ctr -n k8s.io tasks kill -s KILL "$task" || true
  done
  ip link delete cni0
  echo "restarted the pods that had addresses in $old"
fi
