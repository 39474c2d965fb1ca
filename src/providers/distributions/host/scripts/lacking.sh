# shellcheck shell=sh disable=SC2154
# Given: needs (the packages that a node needs, by their Debian names).
cni_plugins() {
  for plugins in /usr/lib/cni /usr/libexec/cni /opt/cni/bin; do
    [ -x "$plugins/bridge" ] && [ -x "$plugins/loopback" ] && return
  done
  return 1
}

lacking() { # [PREFIX]
  for package in $needs; do
    case $package in
      containernetworking-plugins) cni_plugins ;;
      # BusyBox has an `ip` that takes no batch.
      iproute2) ip -V >/dev/null 2>&1 ;;
      # containerd asks for the parser wherever the kernel has AppArmor on, but not in a container.
      apparmor) [ -e /run/systemd/container ] || ! grep -qs Y /sys/module/apparmor/parameters/enabled || command -v apparmor_parser >/dev/null ;;
      nftables) command -v nft >/dev/null ;;
      *) command -v "$package" >/dev/null ;;
    esac || echo "${1:-}$package"
  done
}

# Other network plugins install themselves into /opt/cni/bin, so that is where containerd looks.
link_cni_plugins() {
  cni_plugins
  mkdir -p /opt/cni/bin /etc/cni/net.d
  for plugin in bridge host-local loopback portmap; do
    [ -e "/opt/cni/bin/$plugin" ] || { manage "/opt/cni/bin/$plugin" && ln -sf "$plugins/$plugin" /opt/cni/bin/; }
  done
}

version_of() { # COMMAND...
  "$@" 2>/dev/null | grep -o 'v[0-9]\.[0-9][^ ]*' | head -n 1
}
