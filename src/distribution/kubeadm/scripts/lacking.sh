# shellcheck shell=sh
cni_plugins() {
  for plugins in /usr/lib/cni /usr/libexec/cni /opt/cni/bin; do
    [ -x "$plugins/bridge" ] && [ -x "$plugins/loopback" ] && return
  done
  return 1
}

# Prints the packages that a node needs and this host lacks, by their Debian names.
lacking() {
  for program in containerd iptables conntrack curl; do
    command -v "$program" >/dev/null || echo "$program"
  done
  cni_plugins || echo containernetworking-plugins
}
