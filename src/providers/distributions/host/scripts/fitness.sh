# shellcheck shell=sh disable=SC2154
# What decides whether a host can be a node. Given: distribution, all_disk_facts (calls `disk_facts`).

is_masked() { # UNIT
  [ -L "/etc/systemd/system/$1" ] && [ -c "/etc/systemd/system/$1" ]
}

# What is in use, and what the next boot would turn on.
swap_facts() {
  [ ! -r /proc/swaps ] || { read -r _ && while read -r device _; do echo "swap $device is in use"; done; } </proc/swaps
  has_systemd && ! is_masked swap.target || return 0
  [ ! -r /etc/fstab ] || while read -r device _ type options _ || [ -n "$device" ]; do
    [ "$type" = swap ] || continue
    case $device,$options, in
      \#* | *,noauto,*) continue ;;
      UUID=* | LABEL=* | PARTUUID=* | PARTLABEL=*)
        device=/dev/disk/by-$(echo "${device%%=*}" | tr '[:upper:]' '[:lower:]')/$(echo "${device#*=}" | tr -d '"')
        ;;
    esac
    [ ! -e "$device" ] || is_masked "$(systemd-escape -p --suffix=swap "$device")" || echo "swap /etc/fstab names $device"
  done </etc/fstab
  for path in /etc/systemd/system/*.wants/*.swap /run/systemd/generator*/swap.target.wants/*.swap; do
    [ ! -e "$path" ] || grep -qx SourcePath=/etc/fstab "$path" || is_masked "${path##*/}" ||
      printf 'swap the unit %s is enabled\n' "${path##*/}"
  done
}

# For each, the nearest directory that exists.
disk_facts() { # DIRECTORY...
  for path; do
    shift
    nearest=$path
    until cd -P "$nearest/" 2>/dev/null; do nearest=${nearest%/*}; done
    printf 'directory %s %s\n' "$path" "$PWD"
    set -- "$@" "$PWD"
  done
  cd / || return
  stat -f -c 'space %a,%S,%d,%c %n' -- "$@"
  sed 's/^/mount /' /proc/mounts
}

# A container cannot load any, and a kernel without a directory of modules has its own built in.
module_facts() { # MODULE...
  read -r kernel </proc/sys/kernel/osrelease
  [ ! -e /run/systemd/container ] && [ -e "/lib/modules/$kernel/modules.dep" ] || return 0
  # BusyBox's modprobe has no dry run.
  case $(modprobe -V 2>/dev/null) in kmod*) ;; *) return 0 ;; esac
  for module; do
    [ ! -d "/sys/module/$module" ] || continue
    # Hardening guides turn a module off by having it installed with `true` or `false`.
    case $(modprobe -nv "$module" 2>/dev/null || echo /false) in */false* | */true*) echo "no-module $module" ;; esac
  done
}

# What an earlier cluster, or Docker, has left.
leftover_facts() {
  for sign in kubeadm:/etc/kubernetes/kubelet.conf k0s:/var/lib/k0s/bin k3s:/var/lib/rancher/k3s/agent/containerd \
    rke2:/var/lib/rancher/rke2/agent/containerd other:/snap/microk8s other:/usr/bin/kubelet; do
    [ "${sign%:*}" = "$distribution" ] || [ ! -e "${sign#*:}" ] || echo "other-installation ${sign#*:}"
  done
  for path in /run/containerd/io.containerd.runtime.v2.task/*/*; do
    namespace=${path%/*}
    [ ! -e "$path" ] || [ "${namespace##*/}" = k8s.io ] || echo "other-containers ${namespace##*/}"
  done
  for path in /etc/cni/net.d/*.conf /etc/cni/net.d/*.conflist /etc/cni/net.d/*.json; do
    [ ! -e "$path" ] || printf 'pod-network %s\n' "${path##*/}"
  done
  [ ! -e /proc/sys/net/ipv4/conf/cni0 ] || echo pod-bridge
}

fitness_facts() {
  { command -v apt-get || command -v dnf || command -v zypper || command -v apk; } >/dev/null && echo package-manager
  echo "cpus $(nproc)"
  echo "clock $(date +%s)"
  read -r _ memory _ </proc/meminfo
  echo "memory $memory"
  awk '$4 == "0A" { sub(/.*:/, "", $2); print "listening", $2 }' /proc/net/tcp /proc/net/tcp6 2>/dev/null
  case $families in *' inet '*) ip -4 route show default | tagged default-route ;; esac
  case $families in *' inet6 '*) ip -6 route show default | tagged default-route ;; esac
  all_disk_facts
  module_facts overlay br_netfilter vxlan xt_conntrack
  leftover_facts
  case $distribution,$(getenforce 2>/dev/null) in
    k3s,Enforcing | rke2,Enforcing) semodule -l 2>/dev/null | grep -q "^$distribution\($\|[[:space:]]\)" || echo no-selinux-policy ;;
  esac
  [ "$distribution" = kubeadm ] || case $(grep -hs ^DefaultEnvironment= /etc/systemd/system.conf /etc/systemd/system.conf.d/*.conf) in
    *NO_PROXY=* | *no_proxy=*) ;;
    *HTTPS_PROXY=* | *https_proxy=*) echo proxies-everything ;;
  esac
}
