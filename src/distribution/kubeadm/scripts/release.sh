# shellcheck shell=sh disable=SC2154
# Follows wipe.sh. Packages and images stay.
for unit in kubelet kubewright-network; do systemctl -q disable "$unit" 2>/dev/null || true; done
systemctl stop kubewright-network 2>/dev/null || true
if [ -e "$state/managed" ]; then
  while IFS= read -r path; do
    [ -n "$path" ] || continue
    rm -f "$path"
    if [ -e "$state/originals$path" ] || [ -L "$state/originals$path" ]; then cp -a "$state/originals$path" "$path"; fi
  done <"$state/managed"
fi
rmdir /etc/kubewright /usr/local/lib/kubewright /etc/kubernetes/manifests /etc/kubernetes 2>/dev/null || true
systemctl daemon-reload
systemctl try-restart containerd 2>/dev/null || true
rm -f "$state/managed"
find "$state" -mindepth 1 -maxdepth 1 ! -name epochs ! -name claim -exec rm -rf {} +
rm "$state/claim"
sync "$state"
