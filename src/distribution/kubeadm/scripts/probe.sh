# shellcheck shell=sh disable=SC2154
# Prints a host's facts, one to a line. It writes nothing, except the epoch if `fence` gives one.
# Given: cluster, fence, files (the spec's, one to a line), previous_key, and the managed files as arguments.

# First: once the epoch is raised and no step is running, no older step can start.
[ -z "$fence" ] || raise_epoch "$fence"
[ ! -e "$run/step.lock" ] || flock -ns 7 7<"$run/step.lock" || echo busy
[ ! -e "$run/rebooting" ] || echo busy

say() { # KEY FILE
  value=
  [ ! -r "$2" ] || read -r value <"$2"
  [ -z "$value" ] || printf '%s %s\n' "$1" "$value"
}

tagged() { # KEY
  while read -r line; do printf '%s %s\n' "$1" "$line"; done
}

say hostname /proc/sys/kernel/hostname
say machine-id /etc/machine-id
say epoch "$state/epochs/$cluster"
say release "$state/release"
say staged "$state/staged/version"
say stamp "$state/stamp"
for path in "$state"/errands/*; do [ ! -e "$path" ] || echo "errand ${path##*/}"; done
[ ! -e /usr/bin/kubelet ] || echo packaged
for name in upgrading adopted; do [ ! -e "$state/$name" ] || echo "$name"; done
for path in "$state"/due/*; do [ ! -e "$path" ] || echo "due ${path##*/}"; done
[ -z "$previous_key" ] || ! is_authorized "$previous_key" || echo previous-key
# Containers all show the machine that they run on.
if [ -e /run/systemd/container ]; then echo container; else say product-uuid /sys/class/dmi/id/product_uuid; fi
if [ -r /proc/sys/kernel/arch ]; then say arch /proc/sys/kernel/arch; else echo "arch $(uname -m)"; fi
families=
while read -r _ device family address rest; do
  case $device in
    cni0 | kube-ipvs0 | '') ;;
    *) echo "address $address $device $rest" && families="$families $family " ;;
  esac
done <<END
$(ip -o address show scope global)
END
for package in $(lacking); do echo "lacks $package"; done

claimed=
if [ -s "$state/claim" ]; then
  claimed=yes
  { read -r _ && read -r claim; } <"$state/claim"
  printf 'claim %s\n' "$claim"
fi

if [ -e /etc/kubernetes/kubelet.conf ] && [ ! -e "$state/unfinished" ]; then
  echo joined
  if [ -e "$state/sealed/sums" ]; then
    while read -r sum path; do
      echo "sealed $sum $path"
      set -- "$@" "$path"
    done <"$state/sealed/sums"
  fi
  network_faults
  [ -e "$table" ] || { ip -4 route show && ip -6 route show; } | tagged route
else
  for path in "$state/unfinished" /etc/kubernetes/pki/ca.crt /etc/kubernetes/bootstrap-kubelet.conf \
    /etc/kubernetes/manifests/etcd.yaml /etc/kubernetes/manifests/kube-apiserver.yaml; do
    [ ! -e "$path" ] || echo partial
  done
  [ ! -d /var/lib/etcd/member ] || echo etcd-data
fi
set -- /etc/kubernetes/pki/ca.crt "$@"
for path; do
  shift
  [ ! -f "$path" ] || set -- "$@" "$path"
done
[ $# = 0 ] || sha256sum -- "$@" 2>/dev/null | tagged file
[ -z "$files" ] || printf '%s\n' "$files" | while read -r path; do
  ! grep -qsxF -- "$path" "$state/managed" || printf 'placed %s\n' "$path"
  [ ! -f "$path" ] || { sha256sum -- "$path" | tagged file && stat -L -c 'mode %a %n' -- "$path"; }
done

for program in kubeadm kubelet kubectl; do
  command -v "$program" >/dev/null || continue
  path=$(command -v "$program")
  size='' time='' version=''
  [ ! -s "$state/programs/$program" ] || read -r size time version <"$state/programs/$program"
  if [ "$(stat -c '%s %Y' "$path")" != "$size $time" ]; then
    case $program in
      kubeadm) flags='version -o short' ;;
      kubelet) flags=--version ;;
      kubectl) flags='version --client' ;;
    esac
    # shellcheck disable=SC2086
    version=$(timeout 5 "$path" $flags 2>/dev/null | grep -o 'v[0-9]\.[0-9][^ ]*' | head -n 1)
  fi
  echo "program $program $path $version"
done

if [ -d /run/systemd/system ]; then
  echo systemd
  # Asking systemd costs more than all the rest, so it is asked only about a unit that is neither plainly on nor off.
  set --
  for unit in containerd.service kubelet.service kubewright-network.service; do
    signs=
    [ ! -L "/run/systemd/units/invocation:$unit" ] || signs=running
    [ ! -e "/etc/systemd/system/multi-user.target.wants/$unit" ] || signs=$signs,wanted
    [ ! -L "/etc/systemd/system/$unit" ] || signs=$signs,linked
    case $signs in
      '') ;;
      running,wanted) printf 'unit %s\n' "Id=$unit" ActiveState=active UnitFileState=enabled '' ;;
      *) set -- "$@" "$unit" ;;
    esac
  done
  [ $# = 0 ] || systemctl show -p Id -p ActiveState -p UnitFileState "$@" | tagged unit
  for path in "$state"/restart/*; do [ ! -e "$path" ] || echo "restart-due ${path##*/}"; done
fi

if [ -e /etc/kubernetes/manifests/etcd.yaml ]; then
  pki=/etc/kubernetes/pki
  etcd=$(sed -n 's/.*--advertise-client-urls=\([^,]*\).*/\1/p' /etc/kubernetes/manifests/etcd.yaml)
  # Only a member with a quorum answers this.
  printf 'etcd %s\n' "$(curl -gfs --noproxy '*' -m 3 --cacert $pki/etcd/ca.crt --cert $pki/etcd/healthcheck-client.crt \
    --key $pki/etcd/healthcheck-client.key -d '{"linearizable":true}' "$etcd/v3/cluster/member/list")"
  curl -gfs --noproxy '*' -m 3 --connect-timeout 1 -o /dev/null --cacert $pki/ca.crt "${etcd%:*}:6443/readyz" && echo api-ready
  cat $pki/*.crt $pki/etcd/*.crt $pki/../admin.conf $pki/../controller-manager.conf $pki/../scheduler.conf 2>/dev/null |
    awk '/^-----END CERTIFICATE/ { print "certificate", text; inside = 0 } inside { text = text $1 }
      /^-----BEGIN CERTIFICATE/ { inside = 1; text = "" } $1 == "client-certificate-data:" { print "client-certificate", $2 }'
fi

if [ -z "$claimed" ]; then
  { command -v apt-get || command -v dnf; } >/dev/null && echo package-manager
  echo "cpus $(nproc)"
  echo "clock $(date +%s)"
  while read -r key value _; do
    case $key in
      MemTotal:) echo "memory $value" ;;
      SwapTotal:) echo "swap $value" && break ;;
    esac
  done </proc/meminfo
  awk '$4 == "0A" { sub(/.*:/, "", $2); print "listening", $2 }' /proc/net/tcp /proc/net/tcp6 2>/dev/null
  case $families in *' inet '*) ip -4 route show default | tagged default-route ;; esac
  case $families in *' inet6 '*) ip -6 route show default | tagged default-route ;; esac
  for path in /var/lib/k0s/bin /var/lib/rancher/k3s/agent /var/lib/rancher/rke2/agent /snap/microk8s /usr/bin/kubelet; do
    [ ! -e "$path" ] || echo "other-installation $path"
  done
fi
echo end
