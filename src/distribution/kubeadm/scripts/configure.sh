# shellcheck shell=sh disable=SC2154
# Given: write_files, adopted.
write_files

if [ -z "$adopted" ]; then
  # Other network plugins install themselves into /opt/cni/bin, so that is where containerd looks.
  cni_plugins
  mkdir -p /opt/cni/bin /etc/cni/net.d /etc/kubernetes/manifests
  for plugin in bridge host-local loopback portmap; do
    [ -e "/opt/cni/bin/$plugin" ] || { manage "/opt/cni/bin/$plugin" && ln -sf "$plugins/$plugin" /opt/cni/bin/; }
  done
fi

set -- containerd kubelet
[ ! -e /etc/systemd/system/kubewright-network.service ] || set -- "$@" kubewright-network
systemctl -q --no-reload unmask "$@"
systemctl -q --no-reload enable "$@"
systemctl daemon-reload
services=containerd
[ ! -e /etc/kubernetes/kubelet.conf ] || services="$services kubelet"
for service in $services; do
  if [ -e "$state/restart/$service" ]; then systemctl restart "$service"; else systemctl start "$service"; fi
done
rm -rf "$state/restart"
